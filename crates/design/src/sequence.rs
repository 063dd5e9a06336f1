//! Sequences of tasks with their forecasts, as an objective sees them.

use std::fmt;

use bdl_scaling::{Estimate, PerRole};

/// Names a sequence by its place in the ranking that tuning ends with. It displays as `S1`, `S2`
/// and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SequenceId(pub usize);

impl fmt::Display for SequenceId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "S{}", self.0 + 1)
    }
}

/// Growing tasks, of which a set may take one subsequence: some that follow one another.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    /// Its name.
    pub id: SequenceId,
    /// Its bases, slopes and choices, or its group in a pool.
    pub description: String,
    /// How unevenly its runtimes are expected to grow.
    pub penalty: f64,
    /// What it costs for switching off parts of the domain, in the unit of the penalty.
    pub corner_cost: f64,
    /// Its tasks, in order.
    pub steps: Vec<Step>,
}

/// One task of a sequence.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Its position in the shortlist's table of parameters, or in the pool. Sequences may share tasks.
    pub task: usize,
    /// What each role is expected to need.
    pub estimates: PerRole<Estimate>,
    /// The planner of the state of the art that is expected to be fastest, if they are told apart.
    pub fastest: Option<usize>,
    /// For each of the spec's quotas, whether the task counts toward it.
    pub quotas: Vec<bool>,
}
