//! The shape of the noise, and what one measurement says under it.

use crate::{
    Measurement, Normal,
    normal::{ln_density, lower_tail},
};

/// Search is sometimes lucky, more often unlucky, and now and then lost. A mixture of normal
/// distributions can say so, and still has all its integrals in closed form.
const COMPONENTS: [Normal; 4] =
    [Normal::new(0.0, 1.0), Normal::new(-1.0, 2.0), Normal::new(1.5, 2.0), Normal::new(4.0, 5.0)];

/// The shares that are expected of the components before any data.
const USUAL_SHARES: Shares = [0.6, 0.1, 0.25, 0.05];

/// The usual shares weigh as much as so many measurements.
const USUAL_SHARES_WEIGHT: f64 = 20.0;

pub(crate) type Shares = [f64; COMPONENTS.len()];

/// The distribution of the noise at scale 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    shares: Shares,
}

/// The log-likelihood of one measurement, as a function of what is believed of its trend.
pub(crate) struct Evidence {
    /// The derivative by the trend's mean.
    pub slope: f64,
    /// The negated second derivative, raised where it is not safely positive.
    pub curvature: f64,
    /// The derivative by the logarithm of the noise's scale.
    pub scale_slope: f64,
    /// The chance that each component made the measurement.
    pub shares: Shares,
}

impl Shape {
    pub(crate) const NORMAL: Self = Self { shares: [1.0, 0.0, 0.0, 0.0] };
    pub(crate) const USUAL: Self = Self { shares: USUAL_SHARES };

    /// The value that the noise stays under with this chance.
    pub fn quantile(&self, chance: f64) -> f64 {
        let (mut low, mut high) = (-32.0, 32.0);
        while high - low > 1e-4 {
            let middle = 0.5 * (low + high);
            let below: f64 =
                self.components().map(|(_, share, part)| share * part.chance_below(middle)).sum();
            *(if below < chance { &mut low } else { &mut high }) = middle;
        }
        0.5 * (low + high)
    }

    /// The normal distribution with the same median and the same distance between the outer deciles.
    pub fn approximation(&self) -> Normal {
        let deciles = |shape: &Self| shape.quantile(0.9) - shape.quantile(0.1);
        Normal::new(self.quantile(0.5), deciles(self) / deciles(&Self::NORMAL))
    }

    /// The shape after so many measurements were put down to each component.
    pub(crate) fn learned(counts: Shares) -> Self {
        let total = counts.iter().sum::<f64>() + USUAL_SHARES_WEIGHT;
        let share = |k: usize| (counts[k] + USUAL_SHARES_WEIGHT * USUAL_SHARES[k]) / total;
        Self { shares: std::array::from_fn(share) }
    }

    /// What `measurement` says, if the trend is believed to be `trend` and the noise has `scale`.
    pub(crate) fn evidence(&self, measurement: Measurement, trend: Normal, scale: f64) -> Evidence {
        let mut ln_chances = [f64::NEG_INFINITY; COMPONENTS.len()];
        let mut derivatives = [(0.0, 0.0); COMPONENTS.len()];
        for (k, _, part) in self.components() {
            let mean = trend.mean + scale * part.mean;
            let variance = trend.deviation.powi(2) + (scale * part.deviation).powi(2);
            (ln_chances[k], derivatives[k]) = ln_likelihood(measurement, mean, variance);
        }
        let likeliest = ln_chances.into_iter().fold(f64::NEG_INFINITY, f64::max);
        let mut shares: Shares =
            std::array::from_fn(|k| self.shares[k] * (ln_chances[k] - likeliest).exp());
        let total: f64 = shares.iter().sum();
        shares = shares.map(|share| share / total);

        let (mut slope, mut squared_slope, mut curvature, mut scale_slope) = (0.0, 0.0, 0.0, 0.0);
        for (k, _, part) in self.components() {
            let (first, second) = derivatives[k];
            slope += shares[k] * first;
            squared_slope += shares[k] * first * first;
            curvature += shares[k] * second;
            scale_slope += shares[k]
                * (first * scale * part.mean
                    + (first * first - second) * (scale * part.deviation).powi(2));
        }
        // Where the components disagree the likelihood is convex, which no Gaussian can follow.
        let disagreement = squared_slope - slope * slope;
        let curvature = (curvature - disagreement).max(0.2 * curvature);
        Evidence { slope, curvature, scale_slope, shares }
    }

    fn components(&self) -> impl Iterator<Item = (usize, f64, Normal)> {
        (0..COMPONENTS.len())
            .filter(|&k| self.shares[k] > 0.0)
            .map(|k| (k, self.shares[k], COMPONENTS[k]))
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
