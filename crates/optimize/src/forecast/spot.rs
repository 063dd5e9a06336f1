//! Tasks as the model of short runs sees them, and how wrong it may be about them.
//!
//! The constants here were chosen in replay, on every second one of Autoscale's domains.

use bdl_model::{Normal, dot};

use super::{Axes, Runtime, axes::squared_distance};

/// A fitted curve may well turn down beyond the data, but a planner does not. There, time grows at
/// least as a power of the task's bulk: this share of the power within the data, or the second figure.
const POWER_KEPT: f64 = 0.5;
const LEAST_POWER: f64 = 1.5;

/// A fitted curve may also run away. Levels above the data are flattened over about this range.
const FLATTENING: f64 = 16.0;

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

/// The model's noise takes in its misfit and is itself extrapolated. Only this share of it is taken
/// to blur a probe, and never less than the second figure.
const NOISE_SHARE: f64 = 0.7;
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
        let mut growth = Growth::Below;
        let spot = |coordinates: Vec<f64>| {
            let features = runtime.basis.features(&coordinates);
            let prediction = runtime.predict(&features);
            let above = (prediction.median.mean - runtime.top).max(0.0);
            let level = prediction.median.mean - above + FLATTENING * (above / FLATTENING).ln_1p();
            let level = growth.next(Step { level, bulk: axes.bulk(&coordinates) }, runtime);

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
        (NOISE_SHARE * self.noise).hypot(LEAST_NOISE)
    }
}

/// Where a walk along a sequence is, in relation to the levels that were measured.
enum Growth {
    Below,
    Within { first: Step },
    Beyond { power: f64, last: Step },
}

#[derive(Clone, Copy)]
struct Step {
    level: f64,
    bulk: f64,
}

impl Growth {
    /// Goes one step on, and returns the level that it must at least have.
    fn next(&mut self, mut step: Step, runtime: &Runtime) -> f64 {
        match *self {
            Self::Beyond { power, last } => {
                step.level = step.level.max(last.level + power * (step.bulk - last.bulk).max(0.0));
                *self = Self::Beyond { power, last: step };
            }
            Self::Within { first } if step.level > runtime.top && step.bulk > first.bulk => {
                let power = POWER_KEPT * (step.level - first.level) / (step.bulk - first.bulk);
                *self = Self::Beyond { power: power.max(LEAST_POWER), last: step };
            }
            Self::Below if step.level > runtime.top => {
                *self = Self::Beyond { power: LEAST_POWER, last: step };
            }
            Self::Below if step.level > runtime.resolution => *self = Self::Within { first: step },
            Self::Below | Self::Within { .. } => {}
        }
        step.level
    }
}
