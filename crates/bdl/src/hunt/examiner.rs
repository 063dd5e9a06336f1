//! Running the planner on one task, and looking for proof that it is wrong there.

use std::{sync::Arc, time::Duration};

use bdl_exec::{Job, Planner, Run, Runner};
use bdl_observe::units::seconds;
use bdl_pddl::{Verdict, validate};
use bdl_runs::Outcome;
use bdl_source::Source;

use super::fault::{Evidence, Fault};
use crate::{
    Error, Result,
    domain::TaskText,
    experiment::{Settings, next_answer},
};

/// Our own planners get at most so many seconds. A task that takes them longer is no small one.
const REFERENCE_LIMIT: f64 = 1.0;
/// Shorter times are mostly noise, so a rival's counts as at least this, beyond its start-up.
pub(super) const NOISE: f64 = 0.02;
/// A slow run counts only if so many more are slow too.
const CONFIRMATIONS: u32 = 2;

pub(super) struct Examiner<'a> {
    settings: &'a Settings,
    runner: Runner,
    planner: Arc<Planner>,
    /// With how many times as long the planner must take.
    rival: Option<(Arc<Planner>, f64)>,
    /// For classical tasks and for numeric ones: an optimal planner, and a quick one.
    references: [[Arc<Planner>; 2]; 2],
    /// The seconds that the planner and its rival take to start.
    pub(super) start_up: [f64; 2],
    budget: f64,
    /// Saved runs are charged as new ones are, so that a hunt that is repeated takes the same course.
    pub(super) spent: f64,
    /// Of the planner under test.
    pub(super) runs: usize,
}

pub(super) struct Examination {
    pub(super) outcome: Outcome,
    /// Whether any planner has reached its limit.
    pub(super) is_too_hard: bool,
    pub(super) evidence: Option<Evidence>,
    /// The seconds of the planner and its rival, beyond their start-up, if each solved it or ran out of time.
    pub(super) race: Option<[f64; 2]>,
}

impl<'a> Examiner<'a> {
    pub(super) fn new(
        settings: &'a Settings,
        runner: Runner,
        planner: Arc<Planner>,
        rival: Option<(Arc<Planner>, f64)>,
        budget: f64,
    ) -> Result<Self> {
        let pair = |[optimal, quick]: [&str; 2]| {
            Result::<_>::Ok([settings.planner(optimal)?, settings.planner(quick)?])
        };
        let references = [pair(["scp", "lama"])?, pair(["hmax", "numeric"])?];
        let mut this = Self {
            settings,
            runner,
            planner,
            rival,
            references,
            start_up: [0.0; 2],
            budget,
            spent: 0.0,
            runs: 0,
        };
        let contestants = [Some(this.planner.clone()), this.rival.clone().map(|it| it.0)];
        for (at, planner) in contestants.iter().flatten().enumerate() {
            this.start_up[at] =
                this.run(planner, &TaskText::tiny(), this.longest(), 0)?.cpu_seconds;
        }
        Ok(this)
    }

    /// The seconds that the budget has left.
    pub(super) fn left(&self) -> f64 {
        self.budget - self.spent
    }

    /// The most seconds for one run.
    pub(super) fn longest(&self) -> f64 {
        self.settings.time_limit.as_secs_f64()
    }

    /// Makes the planner's runs on some tasks side by side, so that examining each finds its run saved.
    pub(super) fn prefetch(&mut self, tasks: &[(&TaskText, f64)]) -> Result<()> {
        if tasks.iter().map(|(_, limit)| limit).sum::<f64>() <= self.left() {
            for &(task, limit) in tasks {
                self.runner.submit(self.job(&self.planner, task, limit, 0))?;
            }
            while next_answer(&mut self.runner)?.is_some() {}
        }
        Ok(())
    }

    pub(super) fn examine(&mut self, task: &TaskText, limit: f64) -> Result<Examination> {
        let run = self.run(&self.planner.clone(), task, limit, 0)?;
        if run.site.is_none() {
            return Ok(Examination {
                outcome: run.outcome,
                is_too_hard: true,
                evidence: None,
                race: None,
            });
        }
        self.runs += 1;
        let output = self.runner.cache().store().output(run.id)?;
        let log = String::from_utf8_lossy(&output.log).into_owned();
        let cause = run.cause.as_deref().unwrap_or_default();
        let (mut is_too_hard, mut race, mut proof) = (run.outcome.hit_a_limit(), None, None);
        let mut found = match (run.outcome, run.cost()) {
            (Outcome::Crashed, _) => Fault::of_crash(&run, &log)
                .map(|it| (it, format!("It {}.", cause.lines().next().unwrap_or_default()))),
            (Outcome::InvalidPlan | Outcome::Solved, _)
                if cause.starts_with("wrote a wrong plan") =>
            {
                let verdict = output.plan.as_deref().and_then(|plan| check(task, plan));
                Some((Fault::of_plan(verdict), format!("It {}.", cause.replace('\n', ": "))))
            }
            (Outcome::Unsolvable, _) => {
                proof = self.cheaper_plan(task, f64::INFINITY, &mut is_too_hard)?;
                proof.as_ref().map(|(_, cost)| {
                    (
                        Fault::Unsolvable,
                        format!("It says that there is no plan, but ours costs {cost}."),
                    )
                })
            }
            (_, Some(theirs)) if self.planner.optimal == Some(true) => {
                proof = self.cheaper_plan(task, theirs, &mut is_too_hard)?;
                proof.as_ref().map(|(_, ours)| {
                    (Fault::Suboptimal, format!("Its plan costs {theirs}, and ours {ours}."))
                })
            }
            _ => None,
        };
        if let Some((rival, factor)) = self.rival.clone().filter(|_| found.is_none()) {
            let other = self.run(&rival, task, limit, 0)?;
            is_too_hard |= other.outcome.hit_a_limit();
            race = self.race([&run, &other]);
            let is_slower = |race: Option<[f64; 2]>| {
                race.is_some_and(|[own, other]| own >= factor * other.max(NOISE))
            };
            let mut is_confirmed = is_slower(race);
            for repetition in 1..=CONFIRMATIONS {
                if is_confirmed {
                    let [own, other] = [self.planner.clone(), rival.clone()]
                        .map(|it| self.run(&it, task, limit, repetition));
                    is_confirmed = is_slower(self.race([&own?, &other?]));
                }
            }
            if is_confirmed {
                let bound = if run.outcome == Outcome::Solved { "" } else { "more than " };
                let [own, theirs] = [&run, &other].map(|it| seconds(it.seconds()));
                found = Some((
                    Fault::Slower,
                    format!("It takes {bound}{own}, and {} takes {theirs}.", rival.name),
                ));
                proof = self.runner.cache().store().output(other.id)?.plan.zip(other.cost());
            }
        }
        let evidence = found.map(|(fault, account)| {
            let task = TaskText { witness: proof.map(|(plan, _)| plan), ..task.clone() };
            Evidence { fault, task, account, log, plan: output.plan }
        });
        Ok(Examination { outcome: run.outcome, is_too_hard, evidence, race })
    }

    /// The evidence if the task shows the same fault. A task for which we have no plan cannot show
    /// some, and then the planner is not run.
    pub(super) fn reproduce(
        &mut self,
        fault: &Fault,
        task: TaskText,
        limit: f64,
    ) -> Result<Option<Evidence>> {
        let mut task = task;
        if matches!(fault, Fault::Unsolvable | Fault::Suboptimal | Fault::Slower) {
            let Some((plan, _)) = self.cheaper_plan(&task, f64::INFINITY, &mut false)? else {
                return Ok(None);
            };
            task.witness = Some(plan);
        }
        Ok(self.examine(&task, limit)?.evidence.filter(|evidence| evidence.fault == *fault))
    }

    /// A valid plan that costs less than `bound`, with its cost: the witness, or else one of our planners'.
    fn cheaper_plan(
        &mut self,
        task: &TaskText,
        bound: f64,
        is_too_hard: &mut bool,
    ) -> Result<Option<(String, f64)>> {
        /// Fractional costs can add up differently in another order.
        const ROUNDING: f64 = 1e-6;
        let is_cheaper = |(_, cost): &(String, f64)| *cost < bound - ROUNDING;
        let Some((domain, problem)) = task.read() else { return Ok(None) };
        if let Some(plan) = &task.witness
            && let Verdict::Valid { cost, .. } =
                validate(&domain, &problem, &Source::new("the plan", plan))
            && let Some(proof) = Some((plan.clone(), cost)).filter(is_cheaper)
        {
            return Ok(Some(proof));
        }
        for reference in self.references[usize::from(problem.is_numeric)].clone() {
            let run = self.run(&reference, task, REFERENCE_LIMIT, 0)?;
            if matches!(run.outcome, Outcome::Solved | Outcome::Unsolvable) {
                return Ok(self
                    .runner
                    .cache()
                    .store()
                    .output(run.id)?
                    .plan
                    .zip(run.cost())
                    .filter(is_cheaper));
            }
            *is_too_hard |= run.outcome.hit_a_limit();
        }
        Ok(None)
    }

    fn race(&self, runs: [&Run; 2]) -> Option<[f64; 2]> {
        let is_timed =
            runs.iter().all(|run| matches!(run.outcome, Outcome::Solved | Outcome::OutOfTime));
        let has_winner = runs.iter().any(|run| run.outcome == Outcome::Solved);
        (is_timed && has_winner)
            .then(|| [0, 1].map(|at| (runs[at].seconds() - self.start_up[at]).max(0.0)))
    }

    /// A run for which the budget does not suffice gets what is left.
    fn run(
        &mut self,
        planner: &Arc<Planner>,
        task: &TaskText,
        limit: f64,
        repetition: u32,
    ) -> Result<Run> {
        const SHORTEST: f64 = 0.001;
        let limit = limit.min(self.left());
        if limit < SHORTEST {
            let mut run = Run::missing(self.settings.limits(), None);
            run.outcome = Outcome::OutOfTime;
            return Ok(run);
        }
        self.runner.submit(self.job(planner, task, limit, repetition))?;
        let run = next_answer(&mut self.runner)?
            .ok_or_else(|| Error::internal("a run was not made"))?
            .run;
        self.spent += run.cpu_seconds.max(SHORTEST);
        Ok(run)
    }

    fn job(&self, planner: &Arc<Planner>, task: &TaskText, limit: f64, repetition: u32) -> Job {
        Job {
            planner: planner.clone(),
            task: task.content(),
            limits: self.settings.limits_at(Duration::from_secs_f64(limit)),
            repetition,
        }
    }
}

fn check(task: &TaskText, plan: &str) -> Option<Verdict> {
    task.read().map(|(domain, problem)| validate(&domain, &problem, &Source::new("the plan", plan)))
}
