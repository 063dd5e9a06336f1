//! The ways in which a planner's time may grow towards its frontier.

use std::sync::LazyLock;

use bdl_model::{Normal, Shape};
use itertools::iproduct;

/// A run's limit is the experiment's, divided by a power of this. With few limits, a later command
/// finds the runs of an earlier one in the store.
pub(crate) const LIMIT_STEP: f64 = 3.0;
pub(crate) const LIMITS: usize = 6;

/// A domain's tasks are spread over so many places, in order of difficulty.
pub(crate) const PLACES: usize = 30;
/// A frontier may lie so far outside them.
pub(crate) const MARGIN: usize = 6;
pub(crate) const FRONTIERS: usize = PLACES + 2 * MARGIN + 1;

/// The natural logarithm of the factor by which the time grows from one place to the next.
const GROWTHS: [f64; 5] = [0.2, 0.4, 0.8, 1.6, 3.2];
/// The places by which a task's difficulty differs from planner to planner.
const DISORDERS: [f64; 3] = [0.5, 1.5, 4.0];
/// Each step by which a limit lies below a planner's start-up multiplies its chance by this.
const EXCEPTIONS: f64 = 0.1;
const NOISE: Shape = Shape { outliers: 0.1, width: 3.0 };

/// The chance that a run finds a plan within each of the limits.
pub(crate) type Chances = [f64; LIMITS];

/// For each distance from the frontier.
pub(crate) struct Curve(Vec<Chances>);

pub(crate) static CURVES: LazyLock<Vec<Curve>> = LazyLock::new(|| {
    iproduct!(GROWTHS, DISORDERS, 0..LIMITS)
        .map(|(growth, disorder, first)| Curve::new(growth, disorder, first))
        .collect()
});

/// One of the limits, in time limits. The last is 1.
pub(crate) fn limit(position: usize) -> f64 {
    LIMIT_STEP.powi(position as i32 + 1 - LIMITS as i32)
}

impl Curve {
    /// The planner starts too slowly for the limits before the `first`.
    fn new(growth: f64, disorder: f64, first: usize) -> Self {
        let chances = |offset: usize| {
            let level = Normal::new(growth * (offset as f64 + 0.5 - (PLACES + MARGIN) as f64), 0.0);
            std::array::from_fn(|at| {
                let within =
                    NOISE.chance_below(limit(at).ln(), level, (growth * disorder).hypot(0.5));
                EXCEPTIONS.powi(first.saturating_sub(at) as i32) * within
            })
        };
        Self((0..PLACES + FRONTIERS).map(chances).collect())
    }

    #[inline]
    pub(crate) fn at(&self, place: usize, frontier: usize) -> &Chances {
        &self.0[place + FRONTIERS - 1 - frontier]
    }
}
