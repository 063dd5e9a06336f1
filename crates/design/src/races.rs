//! A role's result on a task: its planners run in turn, each capped at the best time so far.

use std::collections::{BTreeMap, VecDeque};

use bdl_runs::Outcome;
use bdl_scaling::{PerRole, Role, TimeScale};

use crate::{
    calibration::Calibration,
    probe::{Observation, Probe},
    standings::Standings,
};

/// The races that are under way, on tasks that a `T` names.
pub(crate) struct Races<T> {
    scale: TimeScale,
    standings: PerRole<Standings>,
    /// After so many losses in a row a planner is left out, if ever.
    losses_forgiven: Option<u32>,
    waiting: VecDeque<Race<T>>,
    running: BTreeMap<u64, Race<T>>,
}

/// One role on one task.
pub(crate) struct Race<T> {
    pub id: u64,
    pub role: Role,
    pub task: T,
    limit: f64,
    line_up: Vec<usize>,
    /// Those of the first planners in the line-up.
    runs: Vec<Observation>,
}

impl<T: Clone> Races<T> {
    pub(crate) fn new(calibration: &Calibration, losses_forgiven: Option<u32>) -> Self {
        Self {
            scale: calibration.scale,
            standings: PerRole::from_fn(|role| Standings::new(&calibration.panel.roles[role])),
            losses_forgiven,
            waiting: VecDeque::new(),
            running: BTreeMap::new(),
        }
    }

    /// Begins a race of the role's planners, or of `only` one. No other that is under way may have
    /// this id.
    pub(crate) fn start(
        &mut self,
        id: u64,
        (role, only): (Role, Option<usize>),
        task: T,
        limit: f64,
    ) {
        let line_up = only.map_or_else(|| self.standings[role].line_up(), |planner| vec![planner]);
        self.waiting.push_back(Race { id, role, task, limit, line_up, runs: Vec::new() });
    }

    /// How many new races it takes to have `max` runs to hand out.
    pub(crate) fn room(&self, max: usize) -> usize {
        max.saturating_sub(self.waiting.len())
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.running.is_empty()
    }

    /// The next run of up to `max` races.
    pub(crate) fn hand_out(&mut self, max: usize) -> Vec<Probe<T>> {
        let probe = |race: Race<T>| {
            let (planner, limit) = (race.line_up[race.runs.len()], race.next_limit());
            let probe =
                Probe { id: race.id, role: race.role, planner, task: race.task.clone(), limit };
            self.running.insert(race.id, race);
            probe
        };
        self.waiting.drain(..max.min(self.waiting.len())).map(probe).collect()
    }

    /// Takes in a run, and returns its race if that is over.
    ///
    /// A race comes with its limit's worth of planner time. Before a planner might take it past
    /// that, `afford` is asked for the seconds that are lacking.
    pub(crate) fn tell(
        &mut self,
        id: u64,
        run: Observation,
        afford: impl FnOnce(f64) -> bool,
    ) -> Option<Race<T>> {
        let mut race = self.running.remove(&id).expect("the run is awaited");
        let unused = race.next_limit() - run.charge;
        race.runs.push(run);
        let is_open = !matches!(run.outcome, Outcome::Unsolvable | Outcome::GeneratorFailed);
        let lacking = (race.next_limit() - unused).max(0.0);
        if is_open && race.runs.len() < race.line_up.len() && afford(lacking) {
            self.waiting.push_front(race);
            return None;
        }
        // Below the floor, a win says more about start-up than about the domain.
        let (winner, best) = race.decisive();
        let is_telling =
            best.outcome == Outcome::Solved && best.seconds >= self.scale.floor(race.role);
        if is_telling {
            let runners = &race.line_up[..race.runs.len()];
            self.standings[race.role].record(winner, runners, self.losses_forgiven);
        }
        Some(race)
    }
}

impl<T> Race<T> {
    /// The planner and the run that stand for the role.
    pub(crate) fn decisive(&self) -> (usize, Observation) {
        let at = Observation::decisive(self.runs.iter().copied()).expect("a race has a run");
        (self.line_up[at], self.runs[at])
    }

    /// The planner time of all its runs.
    pub(crate) fn charge(&self) -> f64 {
        self.runs.iter().map(|run| run.charge).sum()
    }

    fn next_limit(&self) -> f64 {
        let solved = self.runs.iter().filter(|run| run.outcome == Outcome::Solved);
        solved.map(|run| run.seconds).fold(self.limit, f64::min)
    }
}
