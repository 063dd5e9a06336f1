//! One build under way: its runs, what they have cost, and what it has to tell.

use std::collections::BTreeMap;

use bdl_formats::set::{self, NamedValues};
use bdl_runs::Outcome;
use bdl_scaling::{PerRole, Role, TimeScale};
use bdl_select::Wishes;

use super::{
    Build, Progress, Stage,
    races::{Field, Race, Races},
    recorder::{Order, Recorder},
    start_up::{self, StartUp},
    subject::Subject,
};
use crate::{Result, domain::Domain};

/// A run ends a moment after its limit, and the budget must hold all the same.
const USABLE_BUDGET: f64 = 0.99;

pub(super) struct Session<'a> {
    pub(super) build: &'a Build,
    pub(super) domain: &'a Domain,
    pub(super) races: Races<'a>,
    /// The planner time that the set rests on.
    pub(super) spent: f64,
    /// What the satisficing planner may still spend, outside the budget.
    proving_left: f64,
    pub(super) probes: Vec<set::Probe>,
    pub(super) notes: Vec<String>,
    /// How often each planner's probes ended in a way that says nothing of hardness.
    mishaps: BTreeMap<(String, Outcome), usize>,
    progress: &'a dyn Fn(Progress),
}

impl<'a> Session<'a> {
    /// Takes the build's journal and finds the time scale. Without a budget no planner runs, and
    /// the start-up times are the `recorded` ones.
    pub(super) fn open(
        build: &'a Build,
        domain: &'a Domain,
        smallest: &Subject<'a>,
        recorded: PerRole<f64>,
        progress: &'a dyn Fn(Progress),
    ) -> Result<Self> {
        let limit = build.request.time_limit;
        let mut recorder = Recorder::new(&build.settings, build.journal(domain)?)?;
        let StartUp { seconds, planners, mut notes, charge } = if build.may_run_planners() {
            start_up::measure(&mut recorder, &build.planners, smallest, &build.request)?
        } else {
            let planners = build.planners.clone();
            StartUp { seconds: recorded, planners, notes: Vec::new(), charge: 0.0 }
        };
        let scale = TimeScale::new(limit, seconds);
        if !scale.is_sensible() {
            notes.push(format!(
                "These planners take so long to start that the times of easy tasks say little. \
                 The smallest sensible time limit is {:.0}s.",
                scale.smallest_sensible_limit().ceil()
            ));
        }
        let races = Races::new(recorder, scale, &planners);
        let (probes, mishaps) = Default::default();
        let proving_left = build.most_proving(domain)?;
        Ok(Self {
            build,
            domain,
            races,
            spent: charge,
            proving_left,
            probes,
            notes,
            mishaps,
            progress,
        })
    }

    pub(super) fn scale(&self) -> TimeScale {
        self.races.scale
    }

    /// The planner time that may still go into probes.
    pub(super) fn budget_left(&self) -> f64 {
        (USABLE_BUDGET * self.build.request.budget - self.spent).max(0.0)
    }

    /// What the selector should aim for.
    pub(super) fn wishes(&self) -> Wishes {
        let spec = self.domain.spec();
        Wishes {
            tasks: self.build.options.tasks,
            scale: self.scale(),
            quotas: spec.quotas().iter().map(|quota| quota.count).collect(),
            may_repeat: !spec.is_deterministic(),
            must_end_hard: true,
            is_draft: false,
        }
    }

    /// Pays for a probe and keeps its result.
    pub(super) fn book(&mut self, race: &Race<'_>, stage: Stage) -> Result<()> {
        self.spent += race.charge();
        for attempt in
            race.attempts.iter().filter(|it| !it.is_solved() && !it.outcome.hit_a_limit())
        {
            *self.mishaps.entry((attempt.planner.clone(), attempt.outcome)).or_default() += 1;
        }
        let decisive = race.decisive();
        if decisive.outcome != Outcome::GeneratorFailed {
            let parameters = match &race.subject {
                Subject::Probe { parameters, .. } => self.domain.spec().to_json(parameters),
                Subject::Ready { .. } => NamedValues::new(),
            };
            let (seed, size) = (decisive.task.seed, decisive.task.size);
            self.probes.push(set::Probe { parameters, seed, size, run: race.record() });
        }
        self.report(stage, self.spent, self.build.request.budget)
    }

    /// Gives each task to a satisficing planner, briefly. Returns for each how that ended, and the
    /// cost of the plan.
    pub(super) fn try_to_solve(
        &mut self,
        tasks: &[Subject<'a>],
    ) -> Result<Vec<(Outcome, Option<f64>)>> {
        let mut results = vec![(Outcome::Missing, None); tasks.len()];
        let limit = self.scale().cut_off();
        let affordable = (self.proving_left / limit).round() as u64;
        for (id, subject) in (0..affordable).zip(tasks) {
            let (planner, subject) = (self.build.prover.clone(), subject.clone());
            self.races.recorder.order(Order { id, planner, subject, limit });
        }
        let mut done = 0.0;
        while let Some((id, attempt)) = self.races.recorder.next()? {
            results[id as usize] = (attempt.outcome, attempt.plan_cost);
            self.spent += attempt.charge;
            self.proving_left -= attempt.charge;
            done += 1.0;
            self.report(Stage::Proving, done, tasks.len() as f64)?;
        }
        Ok(results)
    }

    /// Runs both roles on each task at the full limits. The set does not rest on these runs.
    pub(super) fn verify(&mut self, tasks: &[Subject<'a>]) -> Result<Vec<Vec<set::Run>>> {
        let (roles, limit) = (Role::ALL.len(), self.scale().limit());
        let pairs = tasks.iter().flat_map(|subject| Role::ALL.map(|role| (role, subject.clone())));
        for (id, (role, subject)) in (0..).zip(pairs) {
            self.races.start(id, role, subject, limit, Field::Everyone);
        }
        let mut runs = BTreeMap::new();
        while let Some(race) = self.races.next(|_, _| true)? {
            runs.insert(race.id, race.record());
            self.report(Stage::Verifying, runs.len() as f64, (roles * tasks.len()) as f64)?;
        }
        let runs: Vec<_> = runs.into_values().collect();
        Ok(runs.chunks(roles).map(<[_]>::to_vec).collect())
    }

    /// A sentence on each kind of probe that was of no use.
    pub(super) fn mishaps(&self) -> impl Iterator<Item = String> {
        self.mishaps.iter().map(|((planner, outcome), count)| {
            format!(
                "{count} of the probes for `{planner}` ended as `{outcome}`; none counts as hard."
            )
        })
    }

    fn report(&mut self, stage: Stage, done: f64, total: f64) -> Result<()> {
        (self.progress)(Progress { stage, done, total });
        Ok(self.races.recorder.journal().set_progress(done as u64, total.ceil() as u64)?)
    }
}
