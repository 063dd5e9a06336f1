//! What the forecasts assume before the first run.

use serde::{Deserialize, Serialize};

/// The priors of all models. `cargo xtask bench ablation` measures what each is worth.
///
/// A *level* is the natural logarithm of a time, less the planner's start-up, over the cut-off. So
/// one level is a factor of 2.7. A task's *coordinates* are the logarithms of its parameters, and
/// *distance* is measured between those.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Priors {
    /// Time is expected to grow as this power of a task's size, give or take as much. It is also
    /// the deviation of the level of a typical task.
    pub steepness: f64,
    /// The deviation of the term that bends a power law into an exponential.
    pub bend: f64,
    /// The deviation of the terms by which parameters interact, and of all random waves together.
    pub interaction: f64,
    /// So many random waves give the trend the bends that other terms lack, and doubt far from the
    /// data.
    pub waves: usize,
    /// A time under this share of the floor is only known to be so. The trend is wanted above the
    /// floor, and must not be bent to fit what happens far below it.
    pub resolution: f64,

    /// The usual deviation of the level from seed to seed.
    pub noise: f64,
    /// The noise stays within this factor of the usual one.
    pub noise_range: f64,
    /// The deviation of the change in the noise's logarithm across the data, and from there to the
    /// frontier.
    pub noise_slope: f64,
    /// The share of the runs that are very lucky or lost.
    pub outliers: f64,
    /// By what factor these scatter more than others.
    pub outlier_width: f64,

    /// The model of short runs is trusted up to the level that this share of the solved runs stay
    /// under, less the `onset`.
    pub trusted_share: f64,
    /// So many levels below the top of the data, extrapolation begins.
    pub onset: f64,
    /// The deviation of the error for each level of extrapolation.
    pub error_per_level: f64,
    /// The same for each unit of distance from the nearest solved task.
    pub error_per_distance: f64,
    /// Tasks within about this distance have like errors.
    pub region: f64,
    /// A fitted curve runs away far from the data, so its own deviation is held under this.
    pub most_deviation: f64,

    /// Memory grows as time to about this power.
    pub memory_power: f64,
    /// Where records do not say why runs failed, memory is taken to run out so many levels before
    /// time does, give or take as much. It ended three quarters of the best planners' failures on
    /// Autoscale's tasks.
    pub suspected_gap: f64,
}

impl Default for Priors {
    fn default() -> Self {
        Self {
            steepness: 8.0,
            bend: 1.0,
            interaction: 0.35,
            waves: 12,
            resolution: 0.2,
            noise: 0.3,
            noise_range: 10.0,
            noise_slope: 0.5,
            outliers: 0.25,
            outlier_width: 3.0,
            trusted_share: 0.95,
            onset: 1.5,
            error_per_level: 0.4,
            error_per_distance: 1.0,
            region: 1.0,
            most_deviation: 1.0,
            memory_power: 0.85,
            suspected_gap: 0.8,
        }
    }
}
