//! What the optimiser asks, and what it is told.

use bdl_scaling::Role;
use bdl_spec::Parameters;
use serde::{Deserialize, Serialize};

/// A planner may be stopped a little before its limit.
pub(crate) const NEARLY: f64 = 0.9;

/// A request to generate one task and to run one role's planners on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// Names the probe when it is answered. Probes are numbered from 0 as they are handed out.
    pub id: u64,
    /// Whose time is wanted.
    pub role: Role,
    /// The task.
    pub parameters: Parameters,
    /// The generator's seed, below [`TUNING_SEEDS`](crate::TUNING_SEEDS).
    pub seed: u64,
    /// The time limit in seconds.
    pub limit: f64,
}

/// The answer to a [`Probe`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    /// The planner seconds to take from the budget, over all planners that ran.
    pub charge: f64,
    /// How the best of them did.
    pub ending: Ending,
}

/// How a run ended. Times include the planner's start-up, and memory is the peak in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// A valid plan was found.
    Solved {
        /// The time that it took.
        seconds: f64,
        /// The memory that it took, if known.
        memory: Option<u64>,
    },
    /// The run was stopped at its time limit.
    OutOfTime {
        /// The time that it had run.
        seconds: f64,
        /// The memory that it had taken by then, if known.
        memory: Option<u64>,
    },
    /// The run reached the build's memory limit.
    OutOfMemory {
        /// The time that it had run.
        seconds: f64,
    },
    /// A recorded run found no plan, and the record does not say which limit was to blame.
    Unsolved {
        /// The time limit of the run.
        limit: f64,
    },
    /// The generator or the planner failed, or the task has no plan. That is no sign of hardness.
    Failed,
}

impl Ending {
    /// The time taken, or the time that did not suffice.
    pub(crate) fn seconds(self) -> Option<f64> {
        match self {
            Self::Solved { seconds, .. }
            | Self::OutOfTime { seconds, .. }
            | Self::OutOfMemory { seconds }
            | Self::Unsolved { limit: seconds } => Some(seconds),
            Self::Failed => None,
        }
    }

    /// Whether the same run with this limit would end in the same way.
    pub(crate) fn settles(self, limit: f64) -> bool {
        match self {
            Self::OutOfTime { seconds, .. } | Self::Unsolved { limit: seconds } => {
                seconds >= NEARLY * limit
            }
            Self::Solved { .. } | Self::OutOfMemory { .. } | Self::Failed => true,
        }
    }

    /// Whether the task was solved too far below the floor to say much about the window.
    pub(crate) fn is_quick(self, floor: f64) -> bool {
        self.solved_in().is_some_and(|seconds| seconds < 0.5 * floor)
    }

    /// The peak memory, if it was measured.
    pub(crate) fn memory(self) -> Option<u64> {
        match self {
            Self::Solved { memory, .. } | Self::OutOfTime { memory, .. } => memory,
            _ => None,
        }
    }

    /// The time taken, if the task was solved.
    pub(crate) fn solved_in(self) -> Option<f64> {
        match self {
            Self::Solved { seconds, .. } => Some(seconds),
            _ => None,
        }
    }
}
