//! The fit of trend and noise to values and bounds.

use std::ops::RangeInclusive;

use nalgebra::DMatrix;

use crate::{
    Gaussian, Normal, Shape, dot,
    gaussian::Factor,
    noise::{Evidence, Shares},
};

/// The beliefs move little after so many rounds. A fixed count keeps the cost foreseeable.
const ROUNDS: usize = 16;

/// All factors are updated at once, so each goes only part of the way, or they would overshoot.
const STEP: f64 = 0.7;

/// The deviation that a family's prior states weighs as much as so many well-measured weights.
const FAMILY_PRIOR_WEIGHT: f64 = 10.0;

/// Fits trend and noise to the points, which may be none.
///
/// `prior` gives the prior of each trend weight. It is called with the latest weights, at first
/// with none, so that the expected curvature can follow the slope that the data show.
pub fn fit(points: &[Point], prior: impl Fn(&[f64]) -> Vec<Weight>, noise: &NoisePrior) -> Fit {
    let mut weights = prior(&[]);
    let features = DMatrix::from_fn(weights.len(), points.len(), |row, at| points[at].trend[row]);
    let mut sites: Vec<Vec<Factor>> = points.iter().map(Point::first_guess).collect();
    let mut families = Families::default();
    let mut fit = Fit {
        trend: Gaussian::posterior(&families.apply(&weights), &features, &products(&sites)),
        noise: Gaussian::posterior(&noise.weights, &DMatrix::zeros(noise.weights.len(), 0), &[]),
        shape: if noise.skewed { Shape::USUAL } else { Shape::NORMAL },
        prior: noise.clone(),
    };
    for _ in 0..ROUNDS {
        fit.revise(points, &features, &mut sites);
        families.learn(&weights, &fit.trend);
        weights = prior(fit.trend.mean());
        fit.trend = Gaussian::posterior(&families.apply(&weights), &features, &products(&sites));
    }
    fit
}

/// What was seen of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measurement {
    /// The value itself.
    Exactly(f64),
    /// Only that it is greater than this.
    Above(f64),
    /// Only that it is less than this.
    Below(f64),
}

impl Measurement {
    /// The same measurement of a value that is lower by `offset`.
    #[must_use]
    pub fn less(self, offset: f64) -> Self {
        match self {
            Self::Exactly(value) => Self::Exactly(value - offset),
            Self::Above(bound) => Self::Above(bound - offset),
            Self::Below(bound) => Self::Below(bound - offset),
        }
    }
}

/// A place where measurements were made.
#[derive(Clone, Debug)]
pub struct Point {
    /// The features in which the trend is linear.
    pub trend: Vec<f64>,
    /// The features in which the logarithm of the noise's scale is linear.
    pub noise: Vec<f64>,
    /// Independent measurements, with finite numbers.
    pub measurements: Vec<Measurement>,
}

/// The prior of one trend weight.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    /// What is believed before any data.
    pub prior: Normal,
    /// The deviations of weights with the same small number grow or shrink together, as the data
    /// ask for.
    pub family: Option<usize>,
}

impl Weight {
    /// A weight whose prior is taken as it is.
    pub const fn new(mean: f64, deviation: f64) -> Self {
        Self { prior: Normal::new(mean, deviation), family: None }
    }
}

/// What is believed of the noise before any data.
#[derive(Clone, Debug)]
pub struct NoisePrior {
    /// One for each noise feature, then one for the trend's level if there is a range for it.
    pub weights: Vec<Normal>,
    /// The noise may change with the trend while that is in this range. The feature is zero at the
    /// range's middle.
    pub level: Option<RangeInclusive<f64>>,
    /// The noise's scale stays in this positive range.
    pub scale: RangeInclusive<f64>,
    /// Whether to learn a skewed, heavy-tailed shape. Otherwise the noise is normal.
    pub skewed: bool,
}

impl NoisePrior {
    /// Normal noise of a known scale, whose logarithm is each point's only noise feature.
    pub fn known() -> Self {
        let weights = vec![Normal::new(1.0, 1e-9)];
        Self { weights, level: None, scale: f64::MIN_POSITIVE..=f64::MAX, skewed: false }
    }

    /// A point's noise features, with the one for the level of its trend.
    pub fn features(&self, own: &[f64], trend: f64) -> Vec<f64> {
        own.iter().copied().chain(self.level_feature(trend)).collect()
    }

    /// The feature for the level of the trend, if there is one.
    #[inline]
    pub fn level_feature(&self, trend: f64) -> Option<f64> {
        let (&low, &high) = self.level.as_ref().map(|range| (range.start(), range.end()))?;
        Some(trend.clamp(low, high) - 0.5 * (low + high))
    }

    /// The scale for a value of the noise's linear function.
    #[inline]
    pub fn scale_at(&self, ln_scale: f64) -> f64 {
        ln_scale.exp().clamp(*self.scale.start(), *self.scale.end())
    }
}

/// What is believed after the data.
#[derive(Clone, Debug)]
pub struct Fit {
    /// The weights of the trend features.
    pub trend: Gaussian,
    /// The weights of [`NoisePrior::features`].
    pub noise: Gaussian,
    /// The noise's distribution at scale 1.
    pub shape: Shape,
    /// The prior that the noise was fitted under.
    pub prior: NoisePrior,
}

impl Fit {
    /// The noise's scale at a point with these noise features and this value of the trend.
    pub fn scale(&self, features: &[f64], trend: f64) -> f64 {
        self.prior.scale_at(dot(self.noise.mean(), &self.prior.features(features, trend)))
    }

    /// Sets each measurement against what the others predict of it. That renews its Gaussian
    /// stand-in, its site, and gives one scoring step for the noise.
    fn revise(&mut self, points: &[Point], features: &DMatrix<f64>, sites: &mut [Vec<Factor>]) {
        let (means, variances) = (self.trend.means(features), self.trend.variances(features));
        let mut noise_features = DMatrix::zeros(self.prior.weights.len(), points.len());
        let mut noise_factors = vec![Factor::default(); points.len()];
        let mut counts = Shares::default();
        for (at, point) in points.iter().enumerate() {
            let own = self.prior.features(&point.noise, means[at]);
            noise_features.column_mut(at).copy_from_slice(&own);
            let ln_scale = dot(self.noise.mean(), &own);
            let scale = self.prior.scale_at(ln_scale);
            for (&measurement, site) in point.measurements.iter().zip(&mut sites[at]) {
                let others = without(*site, means[at], variances[at]);
                let evidence = self.shape.evidence(measurement, others, scale);
                *site = site.times(*site, -STEP).times(stand_in(&evidence, others), STEP);
                let reading = scale_reading(&evidence, scale, ln_scale);
                noise_factors[at] = noise_factors[at].times(reading, 1.0);
                counts.iter_mut().zip(evidence.shares).for_each(|(count, share)| *count += share);
            }
        }
        self.noise = Gaussian::posterior(&self.prior.weights, &noise_features, &noise_factors);
        if self.prior.skewed {
            self.shape = Shape::learned(counts);
        }
    }
}

impl Point {
    /// Sites to start from: a bound is read as a vague value a little beyond it.
    fn first_guess(&self) -> Vec<Factor> {
        let guess = |measurement: &Measurement| match *measurement {
            Measurement::Exactly(value) => Factor::reading(value, 2.0),
            Measurement::Above(bound) => Factor::reading(bound + 1.0, 0.1),
            Measurement::Below(bound) => Factor::reading(bound - 1.0, 0.1),
        };
        self.measurements.iter().map(guess).collect()
    }
}

/// The product of each point's sites.
fn products(sites: &[Vec<Factor>]) -> Vec<Factor> {
    let product = |own: &Vec<Factor>| own.iter().fold(Factor::default(), |a, &b| a.times(b, 1.0));
    sites.iter().map(product).collect()
}

/// The belief about the trend at a point, with one site divided out.
fn without(site: Factor, mean: f64, variance: f64) -> Normal {
    let kept = (1.0 - site.precision * variance).max(1e-9);
    Normal::new((mean - site.shift * variance) / kept, (variance / kept).sqrt())
}

/// The Gaussian factor that moves the belief `others` just as the evidence does.
fn stand_in(evidence: &Evidence, others: Normal) -> Factor {
    let variance = others.deviation.powi(2);
    let precision = evidence.curvature / (1.0 - evidence.curvature * variance).max(1e-9);
    let shift = precision * others.mean + evidence.slope * (1.0 + precision * variance);
    Factor { precision, shift }
}

/// The evidence as a reading of the noise's linear function, for a step of Fisher scoring.
fn scale_reading(evidence: &Evidence, scale: f64, ln_scale: f64) -> Factor {
    // Half expected and half observed information: the first is near zero where the trend is
    // unsure, and the second keeps an outlier from throwing the step.
    let noise_share = evidence.curvature * scale * scale;
    let precision = noise_share.powi(2) + 0.5 * evidence.scale_slope.powi(2) + 0.05;
    // Beyond the scale's range, the likelihood no longer improves.
    let clamped = (scale.ln() - ln_scale) * evidence.scale_slope < -1e-9;
    let slope = if clamped { 0.0 } else { evidence.scale_slope };
    Factor { precision, shift: precision * ln_scale + slope }
}

/// For each family of weights, the factor on its prior variance.
#[derive(Default)]
struct Families(Vec<f64>);

impl Families {
    fn factor(&self, weight: &Weight) -> f64 {
        weight.family.and_then(|family| self.0.get(family)).copied().unwrap_or(1.0)
    }

    fn apply(&self, weights: &[Weight]) -> Vec<Normal> {
        let scaled = |weight: &Weight| {
            Normal::new(weight.prior.mean, weight.prior.deviation * self.factor(weight).sqrt())
        };
        weights.iter().map(scaled).collect()
    }

    /// MacKay's update: the weights' squared size, over the number of them that the data determine.
    fn learn(&mut self, weights: &[Weight], trend: &Gaussian) {
        let count = weights.iter().filter_map(|weight| weight.family).max().map_or(0, |n| n + 1);
        let mut sums = vec![(FAMILY_PRIOR_WEIGHT, FAMILY_PRIOR_WEIGHT); count];
        for (index, weight) in weights.iter().enumerate() {
            let Some(family) = weight.family else { continue };
            let variance = weight.prior.deviation.powi(2);
            sums[family].0 += (trend.mean()[index] - weight.prior.mean).powi(2) / variance;
            sums[family].1 += 1.0 - trend.weight_variance(index) / (variance * self.factor(weight));
        }
        self.0 = sums.into_iter().map(|(size, determined)| size / determined).collect();
    }
}

#[cfg(test)]
mod tests;
