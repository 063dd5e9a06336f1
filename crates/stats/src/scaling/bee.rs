//! Bootstrapped exponential estimates (BEE), after Hill, Wissow and Ruml.
//!
//! They refit a line to data drawn around it with normal noise. The slope of such a refit is itself
//! normal, so what endless resampling would give is computed here directly.
//!
//! BEE sees only solved runs, one planner at a time, so time-outs, start-up time and shared
//! difficulty all mislead it. It is reported for reference and gives no verdict.

use itertools::Itertools;
use serde::Serialize;

use super::{line::Line, observation::Observation};
use crate::{
    Estimate,
    estimate::{moments, normal_cdf},
};

/// Fits without any residual differ by rounding, which is a tie.
const LEAST_ERROR: f64 = 1e-9;

/// Two planners' fits of `m * 2^(k * size)`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bee {
    /// A's `m` and B's.
    pub m: [f64; 2],
    /// A's `k` and B's, with the intervals of their bootstrap distributions.
    pub k: [Estimate; 2],
    /// The share of all pairs of resamples in which A's `k` is smaller.
    pub probability_a_scales_better: f64,
}

impl Bee {
    /// Needs three solved runs of each planner, not all of one size.
    pub fn fit(tasks: &[Observation]) -> Option<Self> {
        let fits @ [(a, error_a), (b, error_b)] = [fit(tasks, 0)?, fit(tasks, 1)?];
        let error = error_a.hypot(error_b).max(LEAST_ERROR);
        Some(Self {
            m: fits.map(|(line, _)| line.intercept.exp2()),
            k: fits.map(|(line, error)| Estimate::normal(line.slope, error)),
            probability_a_scales_better: normal_cdf((b.slope - a.slope) / error),
        })
    }
}

/// The fit to one planner's times, and the standard deviation of its refits' slopes.
fn fit(tasks: &[Observation], planner: usize) -> Option<(Line, f64)> {
    let points = tasks
        .iter()
        .filter_map(|task| Some((task.size, task.times[planner].measured()?.log2())))
        .collect_vec();
    let sizes = points.iter().map(|point| point.0).collect_vec();
    if points.len() < 3 || sizes.iter().all_equal() {
        return None;
    }
    let (line, count) = (Line::fit(points.iter().copied()), points.len() as f64);
    let squares: f64 = points.iter().map(|&(size, y)| (y - line.at(size)).powi(2)).sum();
    let spread = (count - 1.0) * moments(&sizes).1;
    Some((line, (squares / (count - 2.0) / spread).sqrt()))
}
