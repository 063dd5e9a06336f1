//! What the runs so far say of a task, without a model.

use bdl_scaling::{PerRole, Role};
use bdl_spec::Parameters;

use crate::{
    Ending,
    forecast::{Axes, Record},
};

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
    records: PerRole<Record>,
    /// The coordinates of unsolved tasks, each with the time that did not suffice.
    unsolved: PerRole<Vec<(Vec<f64>, f64)>>,
}

impl Cache {
    pub(crate) fn new(axes: Axes) -> Self {
        Self { axes, records: PerRole::default(), unsolved: PerRole::default() }
    }

    pub(crate) fn add(&mut self, role: Role, task: Parameters, ending: Ending) {
        if let Some(seconds) = too_little(ending) {
            self.unsolved[role].push((self.axes.coordinates(&task), seconds));
        }
        self.records[role].add(task, ending);
    }

    /// A task that was never run counts as unsolved if one that is nowhere larger is.
    pub(crate) fn answer(&self, role: Role, task: &Parameters, limit: f64) -> Answer {
        // A planner may be stopped a little before its limit.
        let settles = |seconds: f64| seconds >= 0.9 * limit;
        let endings = self.records[role].endings(task);
        let times: Vec<f64> = endings.iter().filter_map(|ending| ending.solved_in()).collect();
        let unsolved = endings.iter().filter_map(|&it| too_little(it)).filter(|&it| settles(it));
        let failures = endings.iter().filter(|&&ending| ending == Ending::Failed).count();
        let mean = times.iter().sum::<f64>() / times.len() as f64;
        match unsolved.count() {
            unsolved if unsolved > times.len() || mean > limit => Answer::Unsolved,
            _ if !times.is_empty() => Answer::Solved(mean),
            _ if failures >= MOST_FAILURES => Answer::Failed,
            _ => {
                let own = self.axes.coordinates(task);
                let mut others =
                    self.unsolved[role].iter().filter(|(_, seconds)| settles(*seconds));
                let is_hopeless = others.any(|(other, _)| self.axes.dominates(&own, other));
                if is_hopeless { Answer::Unsolved } else { Answer::Unknown }
            }
        }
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
