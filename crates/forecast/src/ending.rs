//! What a run says about its task.

use serde::{Deserialize, Serialize};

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
    /// A planner may be stopped a little before its limit, but not before this share of it.
    pub const NEARLY: f64 = 0.9;

    /// The ending that stands for several planners on one task: the fastest plan, or else the
    /// longest search.
    pub fn best(endings: impl IntoIterator<Item = Self>) -> Option<Self> {
        let key =
            |it: &Self| (it.solved_in().unwrap_or(f64::INFINITY), -it.seconds().unwrap_or(0.0));
        endings.into_iter().reduce(|best, next| if key(&next) < key(&best) { next } else { best })
    }

    /// The time taken, or the time that did not suffice.
    pub fn seconds(self) -> Option<f64> {
        match self {
            Self::Solved { seconds, .. }
            | Self::OutOfTime { seconds, .. }
            | Self::OutOfMemory { seconds }
            | Self::Unsolved { limit: seconds } => Some(seconds),
            Self::Failed => None,
        }
    }

    /// Whether the same run with this limit would end in the same way.
    pub fn settles(self, limit: f64) -> bool {
        match self {
            Self::OutOfTime { seconds, .. } | Self::Unsolved { limit: seconds } => {
                seconds >= Self::NEARLY * limit
            }
            Self::Solved { .. } | Self::OutOfMemory { .. } | Self::Failed => true,
        }
    }

    /// Whether the task was solved too far below the floor to say much of the times that the penalty judges.
    pub fn is_quick(self, floor: f64) -> bool {
        self.solved_in().is_some_and(|seconds| seconds < 0.5 * floor)
    }

    /// The peak memory, if it was measured.
    pub fn memory(self) -> Option<u64> {
        match self {
            Self::Solved { memory, .. } | Self::OutOfTime { memory, .. } => memory,
            _ => None,
        }
    }

    /// The time taken, if the task was solved.
    pub fn solved_in(self) -> Option<f64> {
        match self {
            Self::Solved { seconds, .. } => Some(seconds),
            _ => None,
        }
    }
}
