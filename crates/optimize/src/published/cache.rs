//! What the runs so far say of a task, without a model.

use std::collections::BTreeMap;

use bdl_forecast::{Axes, Ending, Record};
use bdl_scaling::{PerRole, Role};
use bdl_spec::{Parameters, Value};

use crate::space::Space;

/// A task that fails on so many seeds, and never does anything else, is given up.
const MOST_FAILURES: usize = 2;

/// Whether a role solves a task within some limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Answer {
    Solved(f64),
    Unsolved,
    Failed,
    Unknown,
}

pub(crate) struct Cache {
    axes: Axes,
    growing: Vec<bool>,
    is_deterministic: bool,
    records: PerRole<Record>,
    /// By their choices, the coordinates of unsolved tasks with the time that did not suffice.
    unsolved: PerRole<BTreeMap<Vec<Value>, Vec<Setback>>>,
}

struct Setback {
    coordinates: Vec<f64>,
    seconds: f64,
}

impl Cache {
    pub(crate) fn new(space: &Space) -> Self {
        let (growing, (records, unsolved)) = (space.growing(), Default::default());
        let axes = Axes::new(&growing, &space.example_tasks());
        Self { axes, growing, is_deterministic: space.spec.is_deterministic(), records, unsolved }
    }

    pub(crate) fn add(&mut self, role: Role, task: Parameters, ending: Ending) {
        self.records[role].add(task.clone(), ending);
        let Some(seconds) = too_little(ending) else { return };
        // One unlucky seed does not rule out all larger tasks.
        let is_sure = self.is_deterministic || self.runs(role, &task) > 1;
        if is_sure
            && self.answer(role, &task, seconds) == Answer::Unsolved
            && !self.is_hopeless(role, &task, seconds)
        {
            let (choices, coordinates) = (self.choices(&task), self.axes.coordinates(&task));
            self.unsolved[role].entry(choices).or_default().push(Setback { coordinates, seconds });
        }
    }

    /// How often the role has run a task.
    pub(crate) fn runs(&self, role: Role, task: &Parameters) -> usize {
        self.records[role].endings(task).len()
    }

    /// A task that was never run counts as unsolved if one that is nowhere larger is.
    pub(crate) fn answer(&self, role: Role, task: &Parameters, limit: f64) -> Answer {
        let endings = self.records[role].endings(task);
        let times: Vec<f64> = endings.iter().filter_map(|ending| ending.solved_in()).collect();
        let unsolved = endings.iter().filter(|&&it| too_little(it).is_some() && it.settles(limit));
        let failures = endings.iter().filter(|&&ending| ending == Ending::Failed).count();
        let mean = times.iter().sum::<f64>() / times.len() as f64;
        match unsolved.count() {
            unsolved if unsolved > times.len() || mean > limit => Answer::Unsolved,
            _ if !times.is_empty() => Answer::Solved(mean),
            _ if failures >= MOST_FAILURES => Answer::Failed,
            _ if self.is_hopeless(role, task, Ending::NEARLY * limit) => Answer::Unsolved,
            _ => Answer::Unknown,
        }
    }

    /// Whether a task with the same choices that is nowhere larger was not solved in this time.
    fn is_hopeless(&self, role: Role, task: &Parameters, seconds: f64) -> bool {
        let own = self.axes.coordinates(task);
        let mut setbacks = self.unsolved[role].get(&self.choices(task)).into_iter().flatten();
        setbacks.any(|it| it.seconds >= seconds && self.axes.dominates(&own, &it.coordinates))
    }

    fn choices(&self, task: &Parameters) -> Vec<Value> {
        let fixed = task.iter().zip(&self.growing).filter(|&(_, &grows)| !grows);
        fixed.map(|(value, _)| value.clone()).collect()
    }
}

/// The time that is known not to suffice. Once memory has run out, none does.
fn too_little(ending: Ending) -> Option<f64> {
    match ending {
        Ending::OutOfTime { seconds, .. } | Ending::Unsolved { limit: seconds } => Some(seconds),
        Ending::OutOfMemory { .. } => Some(f64::INFINITY),
        Ending::Solved { .. } | Ending::Failed => None,
    }
}
