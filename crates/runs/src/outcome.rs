//! The ways in which a run can end.

use std::{fmt, str::FromStr};

use serde::{
    Deserialize, Serialize,
    de::{IntoDeserializer, value},
};

/// How one planner's run on one task ended. The serialised names are part of stored formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The planner wrote a plan, and it is valid.
    Solved,
    /// The planner reached the CPU limit.
    OutOfTime,
    /// The planner reached the wall-clock limit first: it hung, or the machine was overloaded.
    OutOfWallTime,
    /// The planner reached the memory limit.
    OutOfMemory,
    /// The planner claims that no plan exists.
    Unsolvable,
    /// The planner ended without a plan and without claiming that none exists.
    GaveUp,
    /// The planner says that it cannot handle a feature of the task.
    Unsupported,
    /// The planner wrote a plan, and it is wrong.
    InvalidPlan,
    /// The planner wrote a plan that we could not check.
    UncheckedPlan,
    /// The planner failed.
    Crashed,
    /// There was no task to run on.
    GeneratorFailed,
    /// Recorded results say "not solved" and give no cause.
    Unsolved,
    /// The run has not been made, which says nothing about the planner.
    Missing,
}

impl Outcome {
    /// Whether a limit ended the run. Only then is failing a sign that the task is hard.
    pub fn hit_a_limit(self) -> bool {
        matches!(self, Self::OutOfTime | Self::OutOfWallTime | Self::OutOfMemory)
    }

    /// Whether the planner had its chance. If not, the run counts neither for nor against it.
    pub fn was_run(self) -> bool {
        !matches!(self, Self::Missing | Self::GeneratorFailed)
    }
}

/// The serialised name, such as `out-of-time`.
impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl FromStr for Outcome {
    type Err = value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}
