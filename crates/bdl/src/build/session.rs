//! One build under way: it makes the runs that the designer asks for, and keeps their books.

use std::{collections::BTreeMap, path::PathBuf};

use bdl_design::{Probe, Prober};
use bdl_formats::set::{self, NamedValues};
use bdl_observe::{Observer, units};
use bdl_runs::Outcome;

use super::{
    recorder::{Attempt, Order, Recorder},
    run_task::RunTask,
    setup::Setup,
};
use crate::{Result, domain::Domain};

pub(super) struct Session<'a> {
    pub(super) setup: &'a Setup,
    pub(super) domain: &'a Domain,
    pub(super) recorder: Recorder<'a>,
    pub(super) observer: &'a dyn Observer,
    /// The planner time that the set rests on.
    pub(super) spent: f64,
    /// What the satisficing planner may still spend, outside the budget.
    proving_left: f64,
    pub(super) probes: Vec<set::Probe>,
    pub(super) notes: Vec<String>,
    /// How often each planner's probes ended in a way that says nothing of hardness.
    mishaps: BTreeMap<(String, Outcome), usize>,
}

/// A run that a prober asked for.
pub(super) struct Answered<T> {
    pub(super) probe: Probe<T>,
    pub(super) attempt: Attempt,
    /// Whether it stands for its role on its task.
    pub(super) is_decisive: bool,
}

/// What a prober's runs count toward.
#[derive(Clone, Copy)]
pub(super) enum Account {
    /// The budget, and the planner time that the set rests on.
    Budget,
    /// Nothing. They are to give so many results.
    Verification(usize),
}

impl<'a> Session<'a> {
    pub(super) fn new(
        setup: &'a Setup,
        domain: &'a Domain,
        recorder: Recorder<'a>,
        proving: f64,
        observer: &'a dyn Observer,
    ) -> Self {
        let (probes, notes, mishaps) = Default::default();
        Self {
            setup,
            domain,
            recorder,
            observer,
            spent: 0.0,
            proving_left: proving,
            probes,
            notes,
            mishaps,
        }
    }

    /// Makes the runs that `prober` asks for, until it asks for no more. Returns them in the order
    /// in which they ended.
    pub(super) fn serve<P: Prober>(
        &mut self,
        prober: &mut P,
        account: Account,
        task: impl Fn(&P::Task) -> RunTask<'a>,
    ) -> Result<Vec<Answered<P::Task>>> {
        let (mut awaited, mut answered, mut results) = (BTreeMap::new(), Vec::new(), 0);
        loop {
            for probe in prober.ask(self.recorder.room()) {
                let planner = self.setup.planners[probe.planner].clone();
                self.recorder.order(Order {
                    id: probe.id,
                    planner,
                    task: task(&probe.task),
                    limit: probe.limit,
                });
                awaited.insert(probe.id, probe);
            }
            prober.explanations().iter().for_each(|text| self.observer.explain(text));
            let Some((id, attempt)) = self.recorder.next()? else { return Ok(answered) };
            let (probe, charge) = (awaited.remove(&id).expect("it was ordered"), attempt.charge);
            let winner = prober.tell(id, attempt.observation());
            answered.push(Answered { probe, attempt, is_decisive: false });
            if let Some(planner) = winner {
                let is_winner =
                    |it: &&mut Answered<_>| (it.probe.id, it.probe.planner) == (id, planner);
                answered.iter_mut().rfind(is_winner).expect("the winner has run").is_decisive =
                    true;
                results += 1;
            }
            match account {
                Account::Budget => {
                    self.spent += charge;
                    let (spent, budget) = (self.spent, self.setup.request.budget);
                    let status =
                        format!("probing: {} of {}", units::seconds(spent), units::seconds(budget));
                    self.report(spent, budget, status)?;
                }
                Account::Verification(all) => {
                    self.report(
                        results as f64,
                        all as f64,
                        format!("verifying: {results} of {all} runs"),
                    )?;
                }
            }
        }
    }

    /// Keeps probes for the set's record, each with its parameters or its file in the pool.
    pub(super) fn book<T>(
        &mut self,
        probes: &[Answered<T>],
        origin: impl Fn(&T) -> (NamedValues, Option<PathBuf>),
    ) {
        for Answered { probe, attempt, is_decisive } in probes {
            if attempt.observation().ending().seconds().is_none() {
                *self.mishaps.entry((attempt.planner.clone(), attempt.outcome)).or_default() += 1;
            }
            if *is_decisive && attempt.outcome != Outcome::GeneratorFailed {
                let (seed, size, run) =
                    (attempt.task.seed, attempt.task.size, attempt.record(probe.role));
                let (parameters, pool_file) = origin(&probe.task);
                self.probes.push(set::Probe { parameters, pool_file, seed, size, run });
            }
        }
    }

    /// Gives each task to a satisficing planner, briefly. Returns for each how that ended, and the
    /// cost of the plan.
    pub(super) fn try_to_solve(
        &mut self,
        tasks: &[RunTask<'a>],
    ) -> Result<Vec<(Outcome, Option<f64>)>> {
        let (mut results, limit) =
            (vec![(Outcome::Missing, None); tasks.len()], self.setup.proving_limit());
        let affordable = (self.proving_left / limit).round() as u64;
        for (id, task) in (0..affordable).zip(tasks) {
            let (planner, task) = (self.setup.prover.clone(), task.clone());
            self.recorder.order(Order { id, planner, task, limit });
        }
        let (mut done, all) = (0, tasks.len());
        while let Some((id, attempt)) = self.recorder.next()? {
            results[id as usize] = (attempt.outcome, attempt.plan_cost);
            self.spent += attempt.charge;
            self.proving_left -= attempt.charge;
            done += 1;
            self.report(
                f64::from(done),
                all as f64,
                format!("looking for plans: {done} of {all} tasks"),
            )?;
        }
        Ok(results)
    }

    /// A sentence on each kind of probe that was of no use.
    pub(super) fn mishaps(&self) -> impl Iterator<Item = String> {
        self.mishaps.iter().map(|((planner, outcome), count)| {
            format!(
                "{count} of the probes for `{planner}` ended as `{outcome}`; none counts as hard."
            )
        })
    }

    fn report(&mut self, done: f64, total: f64, status: String) -> Result<()> {
        self.recorder.journal().set_progress(done as u64, total.ceil() as u64)?;
        Ok(self.observer.advance(done, total, status)?)
    }
}
