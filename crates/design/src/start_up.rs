//! The first runs of a build: does each planner work here, and how long does it take to start?

use bdl_runs::Outcome;
use bdl_scaling::{Panel, PerRole, Role, TimeScale};
use itertools::Itertools;

use crate::{
    brief::Brief,
    explanation::seconds,
    probe::{Observation, Probe, Prober},
    records::Records,
};

/// A domain's smallest task may need real search, so its time counts as start-up only up to this
/// many times that of a task with one action.
const MOST_TINY_TASKS: f64 = 2.0;

/// A run ends a moment after its limit, and the budget must hold all the same.
const USABLE_BUDGET: f64 = 0.99;

/// Runs each planner on a task with one action, and then on the domain's smallest task.
pub struct StartUp<'a> {
    brief: &'a Brief,
    /// One for each planner.
    trials: Vec<Trial>,
}

/// The tasks of [`StartUp`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartUpTask {
    /// Any task with one action.
    Tiny,
    /// The smallest task of the domain.
    Smallest,
}

/// What is known before tuning begins.
#[derive(Clone, Debug)]
pub struct Calibration {
    /// The thresholds for these planners.
    pub scale: TimeScale,
    /// The planners that can handle the domain.
    pub panel: Panel,
    /// The planner time that is left for probes.
    pub budget: f64,
}

/// A planner that fails on the smallest task, so that no set can rest on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FailingPlanner(pub usize);

struct Trial {
    role: Role,
    /// On the tiny task, and then on the smallest.
    runs: Vec<Observation>,
    is_running: bool,
}

impl<'a> StartUp<'a> {
    /// The start-up of the brief's planners.
    pub fn new(brief: &'a Brief) -> Self {
        let trial = |planner| {
            let is_baseline = brief.roles.baseline.contains(&planner);
            let role = if is_baseline { Role::Baseline } else { Role::StateOfTheArt };
            Trial { role, runs: Vec::new(), is_running: false }
        };
        Self { brief, trials: (0..brief.planners.len()).map(trial).collect() }
    }

    /// What the runs have shown. A planner that does not support the domain is left out, if another
    /// of its role does.
    pub fn finish(self) -> Result<Calibration, FailingPlanner> {
        let outcome = |planner: usize| self.trials[planner].runs[1].outcome;
        let mut panel =
            Panel { start_ups: vec![0.0; self.trials.len()], roles: self.brief.roles.clone() };
        for role in Role::ALL {
            if panel.roles[role].iter().any(|&it| outcome(it) == Outcome::Solved) {
                panel.roles[role].retain(|&it| outcome(it) != Outcome::Unsupported);
            }
            for &planner in &panel.roles[role] {
                let runs = &self.trials[planner].runs;
                panel.start_ups[planner] =
                    start_up_time(runs[0], runs[1]).ok_or(FailingPlanner(planner))?;
            }
        }
        let spent: f64 = self.trials.iter().flat_map(|it| &it.runs).map(|run| run.charge).sum();
        let budget = (USABLE_BUDGET * self.brief.budget - spent).max(0.0);
        Ok(Calibration { scale: panel.scale(self.brief.time_limit), panel, budget })
    }
}

impl Prober for StartUp<'_> {
    type Task = StartUpTask;

    fn ask(&mut self, max: usize) -> Vec<Probe<StartUpTask>> {
        let &Brief { time_limit, budget, .. } = self.brief;
        let longest = time_limit.min(budget / (2 * self.trials.len()) as f64);
        let cut_off = TimeScale::new(time_limit, PerRole::default()).cut_off();
        let probe = |(id, trial): (u64, &mut Trial)| {
            let (task, limit) = match trial.runs[..] {
                _ if trial.is_running => return None,
                [] => (StartUpTask::Tiny, longest),
                [tiny] => (StartUpTask::Smallest, cut_off + MOST_TINY_TASKS * tiny.seconds),
                _ => return None,
            };
            trial.is_running = true;
            Some(Probe {
                id,
                role: trial.role,
                planner: id as usize,
                task,
                limit: limit.min(longest),
            })
        };
        (0..).zip(&mut self.trials).filter_map(probe).take(max).collect()
    }

    /// These runs stand for no role, so this returns `None`.
    fn tell(&mut self, id: u64, observation: Observation) -> Option<usize> {
        let trial = &mut self.trials[id as usize];
        assert!(std::mem::take(&mut trial.is_running), "the run is awaited");
        trial.runs.push(observation);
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

impl Calibration {
    /// For a build that may run no planner. Those take part that have records, of which each role
    /// needs one, and the shortest recorded time stands in for the start-up.
    pub fn without_runs(brief: &Brief, records: &Records) -> Self {
        let shortest =
            |planner| records.of(planner).filter_map(|it| it.solved_in()).reduce(f64::min);
        let start_ups = (0..brief.planners.len()).map(|it| shortest(it).unwrap_or(0.0)).collect();
        let mut panel = Panel { start_ups, roles: brief.roles.clone() };
        for role in Role::ALL {
            panel.roles[role].retain(|&planner| records.of(planner).next().is_some());
        }
        Self { scale: panel.scale(brief.time_limit), panel, budget: 0.0 }
    }

    /// What the reader of the set should know about its planners.
    pub fn notes(&self, brief: &Brief) -> Vec<String> {
        let reason =
            if brief.budget > 0.0 { "cannot handle this domain" } else { "has no recorded runs" };
        let names = brief.planners.iter().enumerate();
        let left_out = names.filter(|&(planner, _)| self.panel.roles_of(planner).next().is_none());
        let mut notes = left_out.map(|(_, name)| format!("`{name}` {reason}.")).collect_vec();
        if !self.scale.is_sensible() {
            let start_up =
                Role::ALL.map(|role| self.scale.start_up(role)).into_iter().fold(0.0, f64::max);
            notes.push(format!(
                "The time limit is so short that the {} which a planner needs to start blur the \
                 times of easy tasks. The smallest sensible time limit is {:.0}s.",
                seconds(start_up),
                self.scale.smallest_sensible_limit().ceil()
            ));
        }
        notes
    }

    /// What follows from the start-up times, for the user.
    pub fn explanation(&self) -> String {
        let of_role = |role| {
            let [start_up, floor] =
                [self.scale.start_up(role), self.scale.floor(role)].map(seconds);
            format!("The {role} takes {start_up} to start, so its times count from {floor} on.")
        };
        format!(
            "{}\nA sequence is smooth if those times grow by a factor of 1.5 to 2 from task to \
             task, up to {}. Its penalty says how far it is from that, and 0 is ideal.",
            Role::ALL.map(of_role).join("\n"),
            seconds(self.scale.cut_off()),
        )
    }
}
