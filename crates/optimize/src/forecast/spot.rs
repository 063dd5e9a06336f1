//! Tasks as the model of short runs sees them, and how wrong it may be about them.
//!
//! The constants here were chosen in replay of Autoscale's sets.

use bdl_model::{Normal, dot};

use super::{Axes, Runtime, axes::squared_distance};

/// Beyond the data, time grows at least as this power of the task's bulk. A fitted curve may well
/// turn down out there, but a planner does not.
const LEAST_POWER: f64 = 1.5;

/// A fitted curve may also run away. Levels above both the data and the cut-off are flattened over
/// about this range.
const FLATTENING: f64 = 8.0;

/// For the same reason, the model's own doubt is not taken to exceed this.
const MOST_MODEL_DOUBT: f64 = 2.0;

// A task's exposure to error is its level above the data, counted from a little below their top,
// and so much for each unit of distance to the nearest solved task. It saturates.
const ONSET: f64 = 1.5;
const EXPOSURE_BY_DISTANCE: f64 = 2.5;
const MOST_EXPOSURE: f64 = 5.0;

// The prior deviations of the error. The first two are per unit of exposure: one is shared by all
// tasks, and one by those within a region. The third is regional too, but there among the data.
const SHARED_ERROR: f64 = 0.3;
const REGIONAL_ERROR: f64 = 0.7;
const MISFIT: f64 = 0.3;
const REGION: f64 = 0.5;

/// The model's noise takes in its misfit, by up to about this deviation. The rest comes from the
/// seeds: it blurs a probe, and lets luck solve a task whose median is far beyond the limit.
const NOISE_FROM_MISFIT: f64 = 0.4;
const LEAST_NOISE_SHARE: f64 = 0.4;
const LEAST_NOISE: f64 = 0.2;

/// One task, before the probes at the frontier.
#[derive(Clone)]
pub(crate) struct Spot {
    pub coordinates: Vec<f64>,
    /// The median level.
    pub level: f64,
    /// The deviation from seed to seed.
    pub noise: f64,
    /// By how many levels memory runs out before time does.
    pub gap: Normal,
    /// How far the forecast reaches beyond the data.
    pub exposure: f64,
    /// The loadings of the model's own doubt about the level.
    loadings: Vec<f64>,
}

impl Spot {
    /// The spots of a sequence. `gap` gives that field from a task's coordinates.
    pub(crate) fn along(
        sequence: impl Iterator<Item = Vec<f64>>,
        axes: &Axes,
        runtime: &Runtime,
        gap: impl Fn(&[f64]) -> Normal,
    ) -> Vec<Self> {
        let mut before: Option<(f64, f64)> = None;
        let spot = |coordinates: Vec<f64>| {
            let features = runtime.basis.features(&coordinates);
            let prediction = runtime.predict(&features);
            let above = (prediction.median.mean - runtime.top.max(0.0)).max(0.0);
            let mut level =
                prediction.median.mean - above + FLATTENING * (above / FLATTENING).ln_1p();
            let bulk = axes.bulk(&coordinates);
            if let Some((last, last_bulk)) = before.filter(|&(last, _)| last > runtime.top) {
                level = level.max(last + LEAST_POWER * (bulk - last_bulk).max(0.0));
            }
            before = Some((level, bulk));

            let exposure = (level - runtime.top + ONSET).max(0.0)
                + EXPOSURE_BY_DISTANCE * runtime.distance_to_solved(&coordinates);
            // Near a recorded run at the full limit, the model is not extrapolating.
            let novelty = (runtime.distance_to_long_run(&coordinates) / REGION).min(1.0);
            let mut loadings = runtime.fit.trend.loadings(&features.trend);
            let excess = (prediction.median.deviation / MOST_MODEL_DOUBT).hypot(1.0);
            loadings.iter_mut().for_each(|loading| *loading /= excess);
            Self {
                level,
                noise: prediction.noise,
                gap: gap(&coordinates),
                exposure: novelty * MOST_EXPOSURE * (exposure / MOST_EXPOSURE).tanh(),
                loadings,
                coordinates,
            }
        };
        sequence.map(spot).collect()
    }

    /// The prior covariance of the errors at two tasks.
    pub(crate) fn covariance(&self, other: &Self) -> f64 {
        let distance = squared_distance(&self.coordinates, &other.coordinates).sqrt() / REGION;
        let likeness = (1.0 + distance) * (-distance).exp();
        let per_exposure = SHARED_ERROR.powi(2) + REGIONAL_ERROR.powi(2) * likeness;
        dot(&self.loadings, &other.loadings)
            + self.exposure * other.exposure * per_exposure
            + MISFIT.powi(2) * likeness
    }

    /// The deviation of a probe about the smooth level.
    pub(crate) fn blur(&self) -> f64 {
        let from_seeds = (self.noise.powi(2) - NOISE_FROM_MISFIT.powi(2)).max(0.0).sqrt();
        from_seeds.max(LEAST_NOISE_SHARE * self.noise).hypot(LEAST_NOISE)
    }
}
