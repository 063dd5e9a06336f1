//! A role's result on a task: its planners run in turn, each capped at the best time so far.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use bdl_exec::Planner;
use bdl_formats::set;
use bdl_optimize::Ending;
use bdl_runs::Outcome;
use bdl_scaling::{PerRole, Role, TimeScale};

use super::{
    recorder::{Attempt, Order, Recorder},
    roster::Roster,
    subject::Subject,
};
use crate::Result;

/// A win says which planner suits the domain only if the task took this many floors.
const TELLING_FLOORS: f64 = 2.0;

/// The races of one build.
pub(super) struct Races<'a> {
    pub(super) recorder: Recorder<'a>,
    pub(super) scale: TimeScale,
    rosters: PerRole<Roster>,
    under_way: BTreeMap<u64, Race<'a>>,
}

/// One role on one task.
pub(super) struct Race<'a> {
    pub(super) id: u64,
    pub(super) role: Role,
    pub(super) subject: Subject<'a>,
    limit: f64,
    to_run: VecDeque<Arc<Planner>>,
    pub(super) attempts: Vec<Attempt>,
}

/// Which of a role's planners take part.
#[derive(Clone, Copy)]
pub(super) enum Field {
    /// Those that have lately had a chance of winning.
    Contenders,
    Everyone,
}

impl<'a> Races<'a> {
    pub(super) fn new(
        recorder: Recorder<'a>,
        scale: TimeScale,
        planners: &PerRole<Vec<Arc<Planner>>>,
    ) -> Self {
        let rosters = PerRole::from_fn(|role| Roster::new(&planners[role]));
        Self { recorder, scale, rosters, under_way: BTreeMap::new() }
    }

    /// Begins a race. No other under way may have this id.
    pub(super) fn start(
        &mut self,
        id: u64,
        role: Role,
        subject: Subject<'a>,
        limit: f64,
        field: Field,
    ) {
        let to_run = match field {
            Field::Contenders => self.rosters[role].line_up(),
            Field::Everyone => self.rosters[role].everyone(),
        };
        self.advance(Race { id, role, subject, limit, to_run, attempts: Vec::new() });
    }

    /// The next race to end, or `None` if none is under way.
    ///
    /// A race comes with its limit's worth of planner time. Before a planner might take it past
    /// that, `afford` is asked for the race's id and the seconds that are lacking.
    pub(super) fn next(
        &mut self,
        mut afford: impl FnMut(u64, f64) -> bool,
    ) -> Result<Option<Race<'a>>> {
        while let Some((id, attempt)) = self.recorder.next()? {
            let mut race = self.under_way.remove(&id).expect("each order is for a race");
            let unused = race.next_limit() - attempt.charge;
            let is_settled =
                matches!(attempt.outcome, Outcome::Unsolvable | Outcome::GeneratorFailed);
            race.attempts.push(attempt);
            let lacking = (race.next_limit() - unused).max(0.0);
            if !is_settled && !race.to_run.is_empty() && afford(id, lacking) {
                self.advance(race);
                continue;
            }
            let best = race.decisive();
            if best.is_solved() && best.seconds >= TELLING_FLOORS * self.scale.floor(race.role) {
                let runners = race.attempts.iter().map(|attempt| attempt.planner.as_str());
                self.rosters[race.role].record(&best.planner, runners);
            }
            return Ok(Some(race));
        }
        Ok(None)
    }

    fn advance(&mut self, mut race: Race<'a>) {
        let planner = race.to_run.pop_front().expect("a planner is left");
        let (id, subject, limit) = (race.id, race.subject.clone(), race.next_limit());
        self.recorder.order(Order { id, planner, subject, limit });
        self.under_way.insert(id, race);
    }
}

impl Race<'_> {
    /// The run that stands for the role.
    pub(super) fn decisive(&self) -> &Attempt {
        let attempts = self.attempts.iter();
        let best = attempts.min_by(|a, b| compare((a.outcome, a.seconds), (b.outcome, b.seconds)));
        best.expect("a race that has ended has a run")
    }

    /// The planner time of all its runs.
    pub(super) fn charge(&self) -> f64 {
        self.attempts.iter().map(|attempt| attempt.charge).sum()
    }

    /// The result, as a model may learn from it.
    pub(super) fn ending(&self) -> Ending {
        let Attempt { outcome, seconds, memory, .. } = *self.decisive();
        ending(outcome, seconds, Some(memory))
    }

    /// The result, as a set records it.
    pub(super) fn record(&self) -> set::Run {
        let Attempt { ref planner, outcome, seconds, memory, .. } = *self.decisive();
        set::Run { role: self.role, planner: planner.clone(), outcome, seconds, memory }
    }

    fn next_limit(&self) -> f64 {
        let solved = self.attempts.iter().filter(|attempt| attempt.is_solved());
        solved.map(|attempt| attempt.seconds).fold(self.limit, f64::min)
    }
}

/// What a run that used so much says about its task. Only a limit is a sign of hardness.
pub(super) fn ending(outcome: Outcome, seconds: f64, memory: Option<u64>) -> Ending {
    match outcome {
        Outcome::Solved => Ending::Solved { seconds, memory },
        Outcome::OutOfTime | Outcome::OutOfWallTime => Ending::OutOfTime { seconds, memory },
        Outcome::OutOfMemory => Ending::OutOfMemory { seconds },
        Outcome::Unsolved => Ending::Unsolved { limit: seconds },
        _ => Ending::Failed,
    }
}

/// Orders runs on one task by how well they stand for their role: first the fastest plan, then a
/// proof that there is none, then the longest search.
pub(super) fn compare(a: (Outcome, f64), b: (Outcome, f64)) -> Ordering {
    let rank = |(outcome, seconds): (Outcome, f64)| match outcome {
        Outcome::Solved => (0, seconds),
        Outcome::Unsolvable => (1, 0.0),
        _ if outcome.hit_a_limit() || outcome == Outcome::Unsolved => (2, -seconds),
        _ => (3, 0.0),
    };
    rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal)
}
