//! The shape of the noise, and what one measurement says under it.

use statrs::{
    distribution::ContinuousCDF,
    statistics::{Max, Min},
};

use crate::{
    Measurement, Normal,
    normal::{ln_density, lower_tail},
};

/// The distribution of the noise at scale 1: standard normal, but for some outliers.
///
/// Search is now and then very lucky, or lost. A mixture of two normal distributions can say so,
/// and still has all its integrals in closed form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// The share of the values that are outliers.
    pub outliers: f64,
    /// Their standard deviation.
    pub width: f64,
}

/// The log-likelihood of one measurement, as a function of what is believed of its trend.
#[derive(Default)]
pub(crate) struct Evidence {
    /// The derivative by the trend's mean.
    pub slope: f64,
    /// The negated second derivative, raised where it is not safely positive.
    pub curvature: f64,
    /// The derivative by the logarithm of the noise's scale.
    pub scale_slope: f64,
    pub chance_outlier: f64,
}

impl Shape {
    /// Without outliers.
    pub const NORMAL: Self = Self { outliers: 0.0, width: 1.0 };

    /// The value that the noise stays under with this chance.
    pub fn quantile(&self, chance: f64) -> f64 {
        self.inverse_cdf(chance)
    }

    /// The chance that `trend` plus noise of this `scale` is under `bound`.
    pub fn chance_below(&self, bound: f64, trend: Normal, scale: f64) -> f64 {
        let chance = |(share, width): (f64, f64)| {
            share
                * Normal::new(trend.mean, trend.deviation.hypot(scale * width)).chance_below(bound)
        };
        self.components().map(chance).iter().sum()
    }

    /// What `measurement` says, if the trend is believed to be `trend` and the noise has `scale`.
    pub(crate) fn evidence(&self, measurement: Measurement, trend: Normal, scale: f64) -> Evidence {
        let [usual, outlier] = self.components().map(|(share, width)| {
            let noise = (scale * width).powi(2);
            let variance = trend.deviation.powi(2) + noise;
            let (ln_chance, derivatives) = ln_likelihood(measurement, trend.mean, variance);
            (share.ln() + ln_chance, derivatives, noise)
        });
        let chance_outlier = 1.0 / (1.0 + (usual.0 - outlier.0).exp());
        let (mut evidence, mut squared_slope) =
            (Evidence { chance_outlier, ..Evidence::default() }, 0.0);
        for (chance, (_, (first, second), noise)) in
            [(1.0 - chance_outlier, usual), (chance_outlier, outlier)]
        {
            evidence.slope += chance * first;
            squared_slope += chance * first * first;
            evidence.curvature += chance * second;
            evidence.scale_slope += chance * (first * first - second) * noise;
        }
        // Where the components disagree the likelihood is convex, which no Gaussian can follow.
        let disagreement = squared_slope - evidence.slope.powi(2);
        evidence.curvature -= disagreement.min(0.5 * evidence.curvature);
        evidence
    }

    /// The share and the deviation of each.
    fn components(&self) -> [(f64, f64); 2] {
        [(1.0 - self.outliers, 1.0), (self.outliers, self.width)]
    }
}

impl ContinuousCDF<f64, f64> for Shape {
    fn cdf(&self, value: f64) -> f64 {
        self.chance_below(value, Normal::new(0.0, 0.0), 1.0)
    }
}

impl Min<f64> for Shape {
    fn min(&self) -> f64 {
        f64::NEG_INFINITY
    }
}

impl Max<f64> for Shape {
    fn max(&self) -> f64 {
        f64::INFINITY
    }
}

/// The log-likelihood under a normal distribution, with its first and its negated second derivative
/// by the mean.
fn ln_likelihood(measurement: Measurement, mean: f64, variance: f64) -> (f64, (f64, f64)) {
    let deviation = variance.sqrt();
    let (bound, side) = match measurement {
        Measurement::Exactly(value) => {
            let error = (value - mean) / deviation;
            return (ln_density(error) - deviation.ln(), (error / deviation, 1.0 / variance));
        }
        Measurement::Above(bound) => (bound, 1.0),
        Measurement::Below(bound) => (bound, -1.0),
    };
    let margin = side * (mean - bound) / deviation;
    let tail = lower_tail(margin);
    let curvature = (tail.hazard * (margin + tail.hazard)).clamp(0.0, 1.0) / variance;
    (tail.ln_chance, (side * tail.hazard / deviation, curvature))
}
