//! Tasks as the model of short runs sees them, and how wrong it may be about them.

use bdl_model::{Normal, dot};

use crate::{axes::distance, priors::Priors, runtime::Runtime};

/// What is expected of one task before any run at the full limit.
#[derive(Clone)]
pub(crate) struct Extrapolation {
    pub coordinates: Vec<f64>,
    /// The median level.
    pub level: f64,
    /// The scale of the seeds' noise.
    pub noise: f64,
    /// By how many levels memory runs out before time does.
    pub gap: Normal,
    /// The deviation of the error that comes from reaching beyond the data.
    error: f64,
    /// The loadings of the model's own doubt about the level.
    loadings: Vec<f64>,
}

impl Extrapolation {
    pub(crate) fn new(
        coordinates: Vec<f64>,
        gap: Normal,
        runtime: &Runtime,
        priors: &Priors,
    ) -> Self {
        let features = runtime.features(&coordinates);
        let level = dot(runtime.fit.trend.mean(), &features.trend) + features.lift;
        let error = priors.error_per_level * (level - runtime.top + priors.onset).max(0.0)
            + priors.error_per_distance * nearest(&runtime.solved, &coordinates);
        // Near a recorded run at the full limit, the model is not extrapolating.
        let error = error * (nearest(&runtime.long, &coordinates) / priors.region).min(1.0);
        let mut loadings = runtime.fit.trend.loadings(&features.trend);
        let excess = (dot(&loadings, &loadings).sqrt() / priors.most_deviation).hypot(1.0);
        loadings.iter_mut().for_each(|loading| *loading /= excess);
        Self { noise: runtime.fit.scale(&features.noise), coordinates, level, gap, error, loadings }
    }

    /// The prior covariance of the errors at two tasks, by a Matérn kernel of this range.
    pub(crate) fn covariance(&self, other: &Self, region: f64) -> f64 {
        let distance = distance(&self.coordinates, &other.coordinates) / region;
        let likeness = (1.0 + distance) * (-distance).exp();
        dot(&self.loadings, &other.loadings) + self.error * other.error * likeness
    }
}

/// The distance to the nearest of the `points`, up to one at which tasks have nothing in common.
fn nearest(points: &[Vec<f64>], coordinates: &[f64]) -> f64 {
    points.iter().map(|point| distance(point, coordinates)).fold(2.0, f64::min)
}
