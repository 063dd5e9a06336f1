//! Bootstrapped exponential estimates (BEE), as published by Hill, Wissow and Ruml.
//!
//! It sees only solved runs, one planner at a time, so time-outs, start-up time and shared
//! difficulty all mislead it. It is reported for reference and gives no verdict.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use serde::Serialize;

use super::{Observation, Random, line::Line};
use crate::{Estimate, sorted};

const RESAMPLES: usize = 1000;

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
    pub fn fit(tasks: &[Observation], seed: u64) -> Option<Self> {
        let mut random = Random::seed_from_u64(seed);
        let (a, slopes_a) = bootstrap(tasks, 0, &mut random)?;
        let (b, slopes_b) = bootstrap(tasks, 1, &mut random)?;
        // Fits without any residual can tie, and a tie counts half.
        let halves = slopes_b.iter().map(|&k| {
            slopes_a.partition_point(|&of_a| of_a < k - 1e-12)
                + slopes_a.partition_point(|&of_a| of_a <= k + 1e-12)
        });
        Some(Self {
            probability_a_scales_better: halves.sum::<usize>() as f64
                / (2 * RESAMPLES.pow(2)) as f64,
            m: [a, b].map(|line| line.intercept.exp2()),
            k: [(a, slopes_a), (b, slopes_b)]
                .map(|(line, slopes)| Estimate { value: line.slope, ..Estimate::of_draws(slopes) }),
        })
    }
}

/// The fit to one planner's times, and the sorted slopes of fits to data made up around it.
fn bootstrap(
    tasks: &[Observation],
    planner: usize,
    random: &mut Random,
) -> Option<(Line, Vec<f64>)> {
    let points = tasks
        .iter()
        .filter_map(|task| Some((task.size, task.times[planner].measured()?.log2())))
        .collect_vec();
    if points.len() < 3 || points.iter().map(|point| point.0).all_equal() {
        return None;
    }
    let line = Line::fit(points.iter().copied());
    let squares: f64 = points.iter().map(|&(size, y)| (y - line.at(size)).powi(2)).sum();
    let deviation = (squares / (points.len() - 2) as f64).sqrt();
    let mut made_up = |size| line.at(size) + deviation * random.sample::<f64, _>(StandardNormal);
    let refit = |_| Line::fit(points.iter().map(|&(size, _)| (size, made_up(size)))).slope;
    Some((line, sorted((0..RESAMPLES).map(refit))))
}
