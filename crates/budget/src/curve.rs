//! The ways in which a planner's time may grow towards its frontier.

use std::sync::LazyLock;

use bdl_model::{Normal, Shape};
use itertools::iproduct;

pub(crate) fn x(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |it| it.parse().unwrap())
} //X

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
/// The limits that a planner's memory may last for, as positions among the limits.
const LAST_LIMITS: [usize; 3] = [LIMITS - 3, LIMITS - 2, LIMITS - 1];
/// The share of the runs that get past a planner's start-up, or its memory, all the same.
const EXCEPTIONS: f64 = 0.1;
const NOISE: Shape = Shape { outliers: 0.1, width: 3.0 };

/// The chance that a run finds a plan within each of the limits.
pub(crate) type Chances = [f64; LIMITS];

/// For each distance from the frontier.
pub(crate) struct Curve(Vec<Chances>);

pub(crate) static CURVES: LazyLock<Vec<Curve>> = LazyLock::new(|| {
    let all = iproduct!(GROWTHS, DISORDERS, 0..LIMITS, LAST_LIMITS)
        .filter(|&(.., first, last)| first <= last);
    all.map(|(growth, disorder, first, last)| Curve::new(growth, disorder, first, last)).collect()
});

/// One of the limits, in time limits. The last is 1.
pub(crate) fn limit(position: usize) -> f64 {
    LIMIT_STEP.powi(position as i32 + 1 - LIMITS as i32)
}

impl Curve {
    /// The planner starts too slowly for the limits before the `first`, and its memory is full after the `last`.
    fn new(growth: f64, disorder: f64, first: usize, last: usize) -> Self {
        let (exceptions, noise) =
            (x("EXC", EXCEPTIONS), Shape { outliers: x("OUT", NOISE.outliers), ..NOISE });
        let chances = |offset: usize| {
            let level = Normal::new(growth * (offset as f64 + 0.5 - (PLACES + MARGIN) as f64), 0.0);
            let within = |at: usize| {
                noise.chance_below(
                    (limit(at) / limit(last)).ln(),
                    level,
                    (growth * disorder).hypot(0.5),
                )
            };
            std::array::from_fn(|at| match at {
                _ if at < first => exceptions.powi((first - at) as i32) * within(at),
                _ if at > last => within(last) + exceptions * (within(at) - within(last)),
                _ => within(at),
            })
        };
        Self((0..PLACES + FRONTIERS).map(chances).collect())
    }

    #[inline]
    pub(crate) fn at(&self, place: usize, frontier: usize) -> &Chances {
        &self.0[place + FRONTIERS - 1 - frontier]
    }
}
