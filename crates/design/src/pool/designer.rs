//! Measuring a pool with growing limits, so that easy tasks are found before hard ones cost much.

use std::collections::VecDeque;

use bdl_forecast::estimates_by_size;
use bdl_runs::Outcome;
use bdl_scaling::{PerRole, Role, TimeScale};
use bdl_spec::Spec;
use itertools::Itertools;

use super::sequences::{PoolEntry, PoolSequences};
use crate::{
    brief::Brief,
    calibration::Calibration,
    choice::Choice,
    explanation::seconds,
    objective::{Unmet, Wishes},
    probe::{Observation, Probe, Prober},
    races::Races,
};

/// A planner that has lost so many races in a row sits out ever more of the next ones.
const LOSSES_FORGIVEN: u32 = 3;

/// Spends a budget on a pool's tasks, which it names by their positions.
pub struct PoolDesigner<'a> {
    brief: &'a Brief,
    scale: TimeScale,
    entries: &'a [PoolEntry],
    races: Races<usize>,
    /// Who runs under which limit, in the rounds that have not ended.
    rounds: VecDeque<(Role, f64)>,
    /// The tasks that the first of those has yet to run.
    open: VecDeque<usize>,
    /// What the later rounds share.
    saved: f64,
    /// What this round has left if all that is in flight runs to its limit.
    free: f64,
    reserved: Vec<f64>,
    /// For each role and task, the run with the highest limit, if there was one.
    results: PerRole<Vec<Option<Observation>>>,
    explanations: Vec<String>,
}

impl<'a> PoolDesigner<'a> {
    /// Of a larger pool, this many tasks for each place in the set are enough to choose from.
    pub const MEASURED_PER_PLACE: usize = 8;

    /// A designer for tasks that are in order of their size.
    pub fn new(entries: &'a [PoolEntry], brief: &'a Brief, calibration: &Calibration) -> Self {
        let (scale, best) = (calibration.scale, Role::StateOfTheArt);
        // The baseline only has to show which tasks are trivial.
        let rounds = [
            (best, scale.trivial()),
            (Role::Baseline, scale.trivial()),
            (best, scale.cut_off()),
            (best, scale.limit()),
        ];
        let mut designer = Self {
            brief,
            scale,
            entries,
            races: Races::new(calibration, Some(LOSSES_FORGIVEN)),
            rounds: rounds
                .map(|(role, limit)| (role, (limit + scale.floor(role)).min(scale.limit())))
                .into(),
            open: VecDeque::new(),
            saved: calibration.budget,
            free: 0.0,
            reserved: vec![0.0; entries.len()],
            results: PerRole::from_fn(|_| vec![None; entries.len()]),
            explanations: Vec::new(),
        };
        designer.begin_round();
        designer
    }

    /// The best set of the `usable` tasks, of which there must be enough, with notes for its reader.
    pub fn finish(self, spec: &Spec, usable: &[usize]) -> Result<(Choice, Vec<String>), Unmet> {
        let Self { brief, scale, entries, results, .. } = self;
        let mut estimates = PerRole::from_fn(|role| {
            let runs = entries.iter().zip(&results[role]);
            let runs = runs
                .map(|(entry, run)| (entry.bytes as f64, run.map(|it| it.ending())))
                .collect_vec();
            estimates_by_size(&runs, scale, role, &brief.constants.priors)
        });
        // The baseline has had only short runs. If it belongs to the state of the art, that bounds it.
        if brief.roles.state_of_the_art.contains(&brief.roles.baseline[0]) {
            let PerRole { baseline, state_of_the_art } = &mut estimates;
            for (own, &best) in baseline.iter_mut().zip(&*state_of_the_art) {
                *own = if own.effort < best.effort { best } else { *own };
            }
        }
        let wishes =
            Wishes { may_repeat: false, must_end_hard: false, ..brief.wishes(spec, scale) };
        let sequences = PoolSequences { entries, estimates: &estimates, usable, wishes: &wishes };
        let choose = |sequences: Vec<_>| Choice::among(&sequences, &*brief.objective, &wishes);
        let (choice, note) = match choose(sequences.by_name()) {
            Ok(choice) => {
                (choice, "Which tasks of each group were taken depends on the planners used.")
            }
            Err(_) => (
                choose(sequences.by_difficulty())?,
                "The tasks were chosen and ordered by their measured difficulty, so this set \
                 depends on the planners used.",
            ),
        };
        let mut notes = vec![note.to_owned()];
        if choice.steps().iter().all(|(_, it)| it.estimates[choice.scaled_to].chance_solved > 0.5) {
            notes.push("The pool has no usable task that is out of reach.".into());
        }
        Ok((choice, notes))
    }

    /// Each round gets an equal share of what the earlier ones have left.
    fn begin_round(&mut self) {
        let Some(&(role, limit)) = self.rounds.front() else { return };
        let is_open = |run: &Option<Observation>| {
            run.is_none_or(|it| matches!(it.outcome, Outcome::OutOfTime | Outcome::OutOfWallTime))
        };
        self.open = self.results[role].iter().positions(is_open).collect();
        let left = self.saved + self.free;
        self.free = left / self.rounds.len() as f64;
        self.saved = left - self.free;
        self.explanations.push(format!(
            "The {role} tries the {} tasks that are open, smallest first, for {} each and {} in all.",
            self.open.len(),
            seconds(limit),
            seconds(self.free),
        ));
    }
}

impl Prober for PoolDesigner<'_> {
    type Task = usize;

    fn ask(&mut self, max: usize) -> Vec<Probe<usize>> {
        while let Some(&(role, limit)) = self.rounds.front() {
            while self.free >= limit
                && self.races.room(max) > 0
                && let Some(task) = self.open.pop_front()
            {
                self.free -= limit;
                self.reserved[task] = limit;
                self.races.start(task as u64, (role, None), task, limit);
            }
            if max == 0 || !self.races.is_idle() {
                break;
            }
            self.rounds.pop_front();
            self.begin_round();
        }
        self.races.hand_out(max)
    }

    fn tell(&mut self, id: u64, observation: Observation) -> Option<usize> {
        let afford = |lacking: f64| {
            let is_affordable = lacking <= self.free;
            if is_affordable {
                self.free -= lacking;
                self.reserved[id as usize] += lacking;
            }
            is_affordable
        };
        let race = self.races.tell(id, observation, afford)?;
        let (planner, run) = race.decisive();
        self.free += self.reserved[race.task] - race.charge();
        self.results[race.role][race.task] = Some(run);
        Some(planner)
    }

    fn explanations(&mut self) -> Vec<String> {
        std::mem::take(&mut self.explanations)
    }
}
