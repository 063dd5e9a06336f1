//! What earlier work has found out about a domain.

use bdl_forecast::Ending;
use bdl_scaling::{PerRole, Role};
use bdl_spec::{Configuration, Parameters};

/// What a designer may learn without paying for it.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// Runs on the domain's tasks.
    pub runs: Vec<RecordedRun>,
    /// Sequences that an earlier search tried.
    pub sequences: Vec<Configuration>,
}

/// A role's result on a task.
#[derive(Clone, Debug)]
pub struct RecordedRun {
    /// Whose result it is.
    pub role: Role,
    /// The task.
    pub parameters: Parameters,
    /// How the best of the role's planners did.
    pub ending: Ending,
}

impl Records {
    /// The shortest recorded time of each role, which can stand in for its start-up time.
    pub fn fastest(&self) -> PerRole<f64> {
        PerRole::from_fn(|role| {
            let own = self.runs.iter().filter(|run| run.role == role);
            own.filter_map(|run| run.ending.solved_in()).reduce(f64::min).unwrap_or(0.0)
        })
    }
}
