//! The features in which the logarithm of a planner's time is linear, and their priors.

use std::iter::repeat_n;

use bdl_model::{Normal, Weight, dot};
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use crate::Random;

/// Random waves give the trend bends that the polynomial terms lack, and doubt far from the data.
const WAVES: usize = 12;

/// A wave turns by one radian over about so many deviations of the data.
const WAVE_LENGTH: f64 = 1.2;

/// The data's deviation along an axis counts as at least this much.
const LEAST_SPREAD: f64 = 0.25;

/// Only the first so many axes interact, which keeps the features few for any spec.
const INTERACTING_AXES: usize = 10;

// The prior deviations of the curved terms, as shares of the trend's steepness. The steepness is 2
// or 3 where time grows as a power of the size, and 10 or more where it grows exponentially.
const BEND: f64 = 0.3;
const PRODUCT: f64 = 0.045;
const WAVE: f64 = 0.04;

/// Times tend to grow faster than any power, so a size's bend is expected at this share of its slope.
const BEND_MEAN: f64 = 0.15;

/// The prior change of the noise's logarithm over one deviation of the data.
const NOISE_SLOPE: f64 = 0.5;

/// With `z` the coordinates less the data's centre, the trend's features are 1, each `z`, a bend
/// for each, the products of two, and waves. The bend of a size is `exp(z) - 1 - z`: with `z` it
/// spans both power laws and exponential growth.
#[derive(Clone)]
pub(crate) struct Basis {
    sizes: Vec<bool>,
    centre: Vec<f64>,
    spread: Vec<f64>,
    frequencies: Vec<Vec<f64>>,
}

/// One task in the terms of a [`Basis`].
#[derive(Default)]
pub(crate) struct Features {
    pub trend: Vec<f64>,
    pub noise: Vec<f64>,
}

impl Basis {
    /// A basis that is centred on `points`, of which there must be some.
    pub(crate) fn new(sizes: Vec<bool>, points: &[&[f64]]) -> Self {
        let mean = |of: &dyn Fn(&[f64]) -> f64| {
            points.iter().map(|point| of(point)).sum::<f64>() / points.len() as f64
        };
        let axes = 0..sizes.len();
        let centre: Vec<f64> = axes.clone().map(|axis| mean(&|point| point[axis])).collect();
        let spread: Vec<f64> = axes
            .map(|axis| mean(&|point| (point[axis] - centre[axis]).powi(2)))
            .map(|variance| (variance + LEAST_SPREAD * LEAST_SPREAD).sqrt())
            .collect();
        let mut random = Random::seed_from_u64(0);
        let length = WAVE_LENGTH * (sizes.len() as f64).sqrt();
        let mut frequency = |spread| random.sample::<f64, _>(StandardNormal) / (length * spread);
        let frequencies =
            (0..WAVES).map(|_| spread.iter().copied().map(&mut frequency).collect()).collect();
        Self { sizes, centre, spread, frequencies }
    }

    pub(crate) fn centre(&self) -> &[f64] {
        &self.centre
    }

    pub(crate) fn features(&self, coordinates: &[f64]) -> Features {
        let mut features = Features::default();
        self.fill(coordinates, &mut features);
        features
    }

    /// As [`Basis::features`], without allocating.
    pub(crate) fn fill(&self, coordinates: &[f64], Features { trend, noise }: &mut Features) {
        let count = self.sizes.len();
        trend.clear();
        trend.push(1.0);
        trend.extend(coordinates.iter().zip(&self.centre).map(|(own, centre)| own - centre));
        for (axis, &is_size) in self.sizes.iter().enumerate() {
            let z = trend[1 + axis];
            trend.push(if is_size { z.exp() - 1.0 - z } else { z * z });
        }
        for (one, other) in self.pairs() {
            trend.push(trend[1 + one] * trend[1 + other]);
        }
        for frequencies in &self.frequencies {
            let phase: f64 = frequencies.iter().zip(&trend[1..]).map(|(a, z)| a * z).sum();
            let (sine, cosine) = (phase as f32).sin_cos();
            trend.extend([sine, cosine].map(f64::from));
        }

        noise.clear();
        noise.push(1.0);
        let deviations = trend[1..=count].iter().zip(&self.spread).map(|(z, spread)| z / spread);
        noise.extend(deviations.map(|deviations| deviations.clamp(-3.0, 3.0)));
    }

    /// The prior of the trend's weights, given their latest values, if any.
    pub(crate) fn trend_prior(&self, latest: &[f64]) -> Vec<Weight> {
        let count = self.sizes.len();
        let steepness = latest.get(1..=count).map_or(5.0, |z| dot(z, z).sqrt()).clamp(1.5, 25.0);
        let share = steepness / self.sizes.iter().filter(|&&is_size| is_size).count().max(1) as f64;
        let related = |family, mean, deviation| Weight {
            prior: Normal::new(mean, deviation * steepness),
            family: Some(family),
        };

        let mut prior = vec![Weight::new(-3.0, 5.0)];
        let means = self.sizes.iter().map(|&is_size| if is_size { share } else { 0.0 });
        prior.extend(means.clone().map(|mean| Weight::new(mean, 1.0 + 0.7 * steepness)));
        prior.extend(means.map(|mean| related(0, BEND_MEAN * mean, BEND)));
        prior.extend(self.pairs().map(|_| related(1, 0.0, PRODUCT)));
        prior.extend(repeat_n(related(2, 0.0, WAVE / (WAVES as f64).sqrt()), 2 * WAVES));
        prior
    }

    /// The prior of the weights of the noise's features, after the constant.
    pub(crate) fn noise_prior(&self) -> impl Iterator<Item = Normal> {
        repeat_n(Normal::new(0.0, NOISE_SLOPE), self.sizes.len())
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.sizes.len().min(INTERACTING_AXES)).flat_map(|a| (0..a).map(move |b| (a, b)))
    }
}
