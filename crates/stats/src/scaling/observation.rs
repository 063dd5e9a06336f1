//! What the models of scaling are fitted to.

use crate::Time;

/// A task's size, and the times of planners A and B on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Observation {
    /// Any measure that does not come from the runs.
    pub size: f64,
    /// They must be positive.
    pub times: [Time; 2],
}
