//! What every textbook test answers with.

use serde::Serialize;

/// A test's p-value for each alternative.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PValues {
    /// Twice the smaller of the other two, and at most 1.
    pub two_sided: f64,
    /// Against the alternative that `a` is smaller.
    pub less: f64,
    /// Against the alternative that `a` is larger.
    pub greater: f64,
}

impl PValues {
    pub(super) fn new(less: f64, greater: f64) -> Self {
        Self { two_sided: (2.0 * less.min(greater)).min(1.0), less, greater }
    }
}
