//! The features in which the logarithm of a planner's time is linear, and their priors.

use std::iter::repeat_n;

use bdl_model::{Normal, Weight};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{axes::MOST_AXES, priors::Priors};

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

/// One task in the terms of a [`Runtime`](crate::Runtime).
#[derive(Default)]
pub struct Features {
    /// Those in which the median level is linear.
    pub trend: Vec<f64>,
    /// Those in which the logarithm of the noise is.
    pub noise: Vec<f64>,
    /// What is added to the median level, whatever the weights.
    pub lift: f64,
}

impl Basis {
    /// A basis that is centred on `points`, of which there must be some.
    pub(crate) fn new(sizes: Vec<bool>, points: &[&[f64]], priors: &Priors) -> Self {
        let mean = |of: &dyn Fn(&[f64]) -> f64| {
            points.iter().map(|point| of(point)).sum::<f64>() / points.len() as f64
        };
        let axes = 0..sizes.len();
        let centre: Vec<f64> = axes.clone().map(|axis| mean(&|point| point[axis])).collect();
        let spread: Vec<f64> = axes
            .map(|axis| mean(&|point| (point[axis] - centre[axis]).powi(2)))
            .map(|variance| (variance + (0.5 * priors.region).powi(2)).sqrt())
            .collect();
        let mut random = ChaCha8Rng::seed_from_u64(0);
        // A wave turns by about one radian over one deviation of the data.
        let length = (sizes.len() as f64).sqrt();
        let mut frequency = |spread| random.sample::<f64, _>(StandardNormal) / (length * spread);
        let frequencies = (0..priors.waves)
            .map(|_| spread.iter().copied().map(&mut frequency).collect())
            .collect();
        Self { sizes, centre, spread, frequencies }
    }

    /// The logarithm of the sum of a point's sizes, which stands for its number of objects.
    pub(crate) fn ln_size(&self, coordinates: &[f64]) -> f64 {
        let sizes = coordinates.iter().zip(&self.sizes).filter(|&(_, &is_size)| is_size);
        sizes.map(|(own, _)| own.exp()).sum::<f64>().ln()
    }

    pub(crate) fn centre(&self) -> &[f64] {
        &self.centre
    }

    /// The features of a point.
    pub(crate) fn features(&self, coordinates: &[f64]) -> Features {
        let mut features = Features::default();
        self.fill(coordinates, &mut features);
        features
    }

    /// As [`Basis::features`], without allocating.
    pub(crate) fn fill(&self, coordinates: &[f64], Features { trend, noise, .. }: &mut Features) {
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
        noise.extend(trend[1..=count].iter().zip(&self.spread).map(|(z, spread)| z / spread));
    }

    /// The prior of the trend's weights. The data adjust the deviation of each kind of curved term.
    pub(crate) fn trend_prior(&self, priors: &Priors) -> Vec<Weight> {
        let &Priors { steepness, bend, interaction, waves, .. } = priors;
        let share = steepness / self.sizes.iter().filter(|&&is_size| is_size).count().max(1) as f64;
        let curved =
            |family, deviation| Weight { prior: Normal::new(0.0, deviation), family: Some(family) };
        let slope = |&is_size: &bool| Weight::new(if is_size { share } else { 0.0 }, steepness);

        let mut prior = vec![Weight::new(0.0, steepness)];
        prior.extend(self.sizes.iter().map(slope));
        prior.extend(repeat_n(curved(0, bend), self.sizes.len()));
        prior.extend(self.pairs().map(|_| curved(1, interaction)));
        prior.extend(repeat_n(curved(2, interaction / (waves as f64).sqrt()), 2 * waves));
        prior
    }

    /// The prior of the weights of the noise's features.
    pub(crate) fn noise_prior(&self, priors: &Priors) -> Vec<Normal> {
        let slopes = repeat_n(Normal::new(0.0, priors.noise_slope), self.sizes.len());
        [Normal::new(priors.noise.ln(), priors.noise_range.ln())]
            .into_iter()
            .chain(slopes)
            .collect()
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        (0..self.sizes.len().min(MOST_AXES)).flat_map(|a| (0..a).map(move |b| (a, b)))
    }
}
