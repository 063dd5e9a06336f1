//! The first runs of a build: does each planner work here, and how long does it take to start?

use bdl_runs::Outcome;
use bdl_scaling::{Panel, PerRole, Role, TimeScale};

use crate::{
    brief::Brief,
    calibration::Calibration,
    probe::{Observation, Probe, Prober},
};

/// A domain's smallest task may need real search, so its time counts as start-up only up to this
/// many times that of a task with one action.
const MOST_TINY_TASKS: f64 = 2.0;

/// A run ends a moment after its limit, and the budget must hold all the same.
const USABLE_BUDGET: f64 = 0.99;

/// Runs each planner on a task with one action, and then on the domain's smallest task.
pub struct StartUp<'a> {
    brief: &'a Brief,
    planners: Vec<StartUpRuns>,
}

/// The tasks of [`StartUp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartUpTask {
    /// Any task with one action.
    Tiny,
    /// The smallest task of the domain.
    Smallest,
}

/// A planner that fails on the smallest task, so that no set can rest on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FailingPlanner(pub usize);

struct StartUpRuns {
    role: Role,
    /// On the tiny task, and then on the smallest.
    runs: Vec<Observation>,
    is_running: bool,
}

impl<'a> StartUp<'a> {
    /// The start-up of the brief's planners.
    pub fn new(brief: &'a Brief) -> Self {
        let own = |planner| {
            let is_baseline = brief.roles.baseline.contains(&planner);
            let role = if is_baseline { Role::Baseline } else { Role::StateOfTheArt };
            StartUpRuns { role, runs: Vec::new(), is_running: false }
        };
        Self { brief, planners: (0..brief.planners.len()).map(own).collect() }
    }

    /// What the runs have shown. A planner that does not support the domain is left out, if another
    /// of its role does.
    pub fn finish(self) -> Result<Calibration, FailingPlanner> {
        let outcome = |planner: usize| self.planners[planner].runs[1].outcome;
        let mut panel =
            Panel { start_ups: vec![0.0; self.planners.len()], roles: self.brief.roles.clone() };
        for role in Role::ALL {
            if panel.roles[role].iter().any(|&it| outcome(it) == Outcome::Solved) {
                panel.roles[role].retain(|&it| outcome(it) != Outcome::Unsupported);
            }
            for &planner in &panel.roles[role] {
                let runs = &self.planners[planner].runs;
                panel.start_ups[planner] =
                    start_up_time(runs[0], runs[1]).ok_or(FailingPlanner(planner))?;
            }
        }
        let spent: f64 = self.planners.iter().flat_map(|it| &it.runs).map(|run| run.charge).sum();
        let budget = (USABLE_BUDGET * self.brief.budget - spent).max(0.0);
        Ok(Calibration { scale: panel.scale(self.brief.time_limit), panel, budget })
    }
}

impl Prober for StartUp<'_> {
    type Task = StartUpTask;

    fn ask(&mut self, max: usize) -> Vec<Probe<StartUpTask>> {
        let &Brief { time_limit, budget, .. } = self.brief;
        let longest = time_limit.min(budget / (2 * self.planners.len()) as f64);
        let cut_off = TimeScale::new(time_limit, PerRole::default()).cut_off();
        let probe = |(id, own): (u64, &mut StartUpRuns)| {
            let (task, limit) = match own.runs[..] {
                _ if own.is_running => return None,
                [] => (StartUpTask::Tiny, longest),
                [tiny] => (StartUpTask::Smallest, cut_off + MOST_TINY_TASKS * tiny.seconds),
                _ => return None,
            };
            own.is_running = true;
            Some(Probe {
                id,
                role: own.role,
                planner: id as usize,
                task,
                limit: limit.min(longest),
            })
        };
        (0..).zip(&mut self.planners).filter_map(probe).take(max).collect()
    }

    /// These runs stand for no role, so this returns `None`.
    fn tell(&mut self, id: u64, observation: Observation) -> Option<usize> {
        let own = &mut self.planners[id as usize];
        assert!(std::mem::take(&mut own.is_running), "the run is awaited");
        own.runs.push(observation);
        None
    }
}

fn start_up_time(tiny: Observation, smallest: Observation) -> Option<f64> {
    let is_excused = smallest.outcome.hit_a_limit()
        || matches!(smallest.outcome, Outcome::Unsolvable | Outcome::GaveUp);
    match [tiny, smallest].map(|run| run.outcome == Outcome::Solved) {
        [true, true] => Some(smallest.seconds.min(MOST_TINY_TASKS * tiny.seconds)),
        [false, true] => Some(smallest.seconds),
        [true, false] if is_excused => Some(tiny.seconds),
        _ => None,
    }
}
