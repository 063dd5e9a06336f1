//! The fit of trend and noise to values and bounds.

use std::ops::RangeInclusive;

use nalgebra::DMatrix;

use crate::{
    Gaussian, Measurement, Normal, Shape, dot, gaussian::Factor, noise::Evidence, normal::TINY,
};

/// The beliefs move little after so many rounds. A fixed count keeps the cost foreseeable.
const ROUNDS: usize = 16;

/// All factors are updated at once, so each goes only part of the way, or they would overshoot.
const STEP: f64 = 0.7;

/// Each measurement holds the noise's scale where it is with this precision, so that a step stays
/// short where bounds say next to nothing.
const DAMPING: f64 = 0.05;

/// What is stated of a family's deviation, and of the share of outliers, weighs as much as so many
/// measurements of it.
const PRIOR_WEIGHT: f64 = 10.0;

/// Fits trend and noise to the points, which may be none. `prior` has an entry for each trend weight.
pub fn fit(points: &[Point], prior: &[Weight], noise: &NoisePrior) -> Fit {
    let features = DMatrix::from_fn(prior.len(), points.len(), |row, at| points[at].trend[row]);
    let mut sites: Vec<Vec<Factor>> = points.iter().map(Point::first_guess).collect();
    let mut families = Families::default();
    let mut fit = Fit {
        trend: Gaussian::posterior(&families.apply(prior), &features, &products(&sites)),
        noise: Gaussian::posterior(&noise.weights, &DMatrix::zeros(noise.weights.len(), 0), &[]),
        shape: noise.shape,
        prior: noise.clone(),
    };
    for _ in 0..ROUNDS {
        fit.revise(points, &features, &mut sites);
        families.learn(prior, &fit.trend);
        fit.trend = Gaussian::posterior(&families.apply(prior), &features, &products(&sites));
    }
    fit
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
    /// One for each noise feature.
    pub weights: Vec<Normal>,
    /// The noise's scale stays in this positive range.
    pub scale: RangeInclusive<f64>,
    /// The distribution at scale 1. The data revise its share of outliers.
    pub shape: Shape,
}

impl NoisePrior {
    /// Noise of a known scale, whose logarithm is each point's only noise feature.
    pub fn known(shape: Shape) -> Self {
        Self { weights: vec![Normal::new(1.0, TINY)], scale: f64::MIN_POSITIVE..=f64::MAX, shape }
    }

    /// Normal noise of one scale, which is about `scale`. Each point's only noise feature is 1.
    pub fn constant(scale: f64) -> Self {
        Self { weights: vec![Normal::new(scale.ln(), 1.0)], ..Self::known(Shape::NORMAL) }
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
    /// The weights of the noise features.
    pub noise: Gaussian,
    /// The noise's distribution at scale 1.
    pub shape: Shape,
    /// The prior that the noise was fitted under.
    pub prior: NoisePrior,
}

impl Fit {
    /// The noise's scale at a point with these noise features.
    pub fn scale(&self, features: &[f64]) -> f64 {
        self.prior.scale_at(dot(self.noise.mean(), features))
    }

    /// Sets each measurement against what the others predict of it. That renews its Gaussian
    /// stand-in, its site, and gives one scoring step for the noise.
    fn revise(&mut self, points: &[Point], features: &DMatrix<f64>, sites: &mut [Vec<Factor>]) {
        let (means, variances) = (self.trend.means(features), self.trend.variances(features));
        let mut noise_features = DMatrix::zeros(self.prior.weights.len(), points.len());
        let mut noise_factors = vec![Factor::default(); points.len()];
        let (mut outliers, mut count) = (PRIOR_WEIGHT * self.prior.shape.outliers, PRIOR_WEIGHT);
        for (at, point) in points.iter().enumerate() {
            noise_features.column_mut(at).copy_from_slice(&point.noise);
            let ln_scale = dot(self.noise.mean(), &point.noise);
            let scale = self.prior.scale_at(ln_scale);
            for (&measurement, site) in point.measurements.iter().zip(&mut sites[at]) {
                let others = without(*site, means[at], variances[at]);
                let evidence = self.shape.evidence(measurement, others, scale);
                *site = site.times(*site, -STEP).times(stand_in(&evidence, others), STEP);
                let reading = scale_reading(&evidence, scale, ln_scale);
                noise_factors[at] = noise_factors[at].times(reading, 1.0);
                (outliers, count) = (outliers + evidence.chance_outlier, count + 1.0);
            }
        }
        self.noise = Gaussian::posterior(&self.prior.weights, &noise_features, &noise_factors);
        self.shape.outliers = outliers / count;
    }
}

impl Point {
    /// Sites to start from: a bound is read as a value a little beyond it.
    fn first_guess(&self) -> Vec<Factor> {
        let guess = |measurement: &Measurement| match *measurement {
            Measurement::Exactly(value) => Factor::reading(value, 1.0),
            Measurement::Above(bound) => Factor::reading(bound + 1.0, 1.0),
            Measurement::Below(bound) => Factor::reading(bound - 1.0, 1.0),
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
    let kept = (1.0 - site.precision * variance).max(TINY);
    Normal::new((mean - site.shift * variance) / kept, (variance / kept).sqrt())
}

/// The Gaussian factor that moves the belief `others` just as the evidence does.
fn stand_in(evidence: &Evidence, others: Normal) -> Factor {
    let variance = others.deviation.powi(2);
    let precision = evidence.curvature / (1.0 - evidence.curvature * variance).max(TINY);
    let shift = precision * others.mean + evidence.slope * (1.0 + precision * variance);
    Factor { precision, shift }
}

/// The evidence as a reading of the noise's linear function, for a step of Fisher scoring.
fn scale_reading(evidence: &Evidence, scale: f64, ln_scale: f64) -> Factor {
    // Half expected and half observed information: the first is near zero where the trend is
    // unsure, and the second keeps an outlier from throwing the step.
    let noise_share = evidence.curvature * scale * scale;
    let precision = noise_share.powi(2) + 0.5 * evidence.scale_slope.powi(2) + DAMPING;
    // Beyond the scale's range, the likelihood no longer improves.
    let clamped = (scale.ln() - ln_scale) * evidence.scale_slope < -TINY;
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
        let mut sums = vec![(PRIOR_WEIGHT, PRIOR_WEIGHT); count];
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
