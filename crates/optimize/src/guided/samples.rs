//! One planner's times on a task, under many samples of the posterior at once.

use std::array;

use bdl_forecast::{Features, Runtime};
use bdl_model::Gaussian;
use rand::{RngExt, seq::SliceRandom};
use rand_distr::StandardNormal;

use crate::space::Random;

/// The samples of the model's weights in one block.
const MODELS: usize = 16;

/// The draws of the seeds' noise in one block. Each model gets an equal share of them.
pub(crate) const DRAWS: usize = 64;

pub(crate) type Draws = [f32; DRAWS];

/// How the models of some [`Samples`] are drawn.
#[derive(Clone, Copy)]
pub(crate) enum Belief {
    /// Each on its own, so that a penalty is the average over all that is still possible.
    Average,
    /// Once for all, so that a penalty is that under one draw of the truth.
    Thompson,
}

/// For each block and each position in a sequence, the rank of each draw among all by its luck.
pub(crate) struct Luck(Vec<Vec<[usize; DRAWS]>>);

/// Blocks of possible models and noise. All sequences meet the same ones, so that luck does not
/// decide between two similar sequences.
pub(crate) struct Samples<'a> {
    pub runtime: &'a Runtime,
    blocks: Vec<Block>,
}

struct Block {
    trend_weights: Vec<[f32; MODELS]>,
    noise_weights: Vec<[f32; MODELS]>,
    /// For each position in a sequence, the noise at scale 1.
    noise: Vec<Draws>,
}

impl Luck {
    pub(crate) fn new(blocks: usize, length: usize, random: &mut Random) -> Self {
        let mut ranks = array::from_fn(|rank| rank);
        let mut shuffled = |_| {
            ranks.shuffle(random);
            ranks
        };
        Self((0..blocks).map(|_| (0..length).map(&mut shuffled).collect()).collect())
    }
}

impl<'a> Samples<'a> {
    /// Samples that have half of their `luck` in common with those of other planners, as the
    /// embedded planners have on average.
    pub(crate) fn new(
        runtime: &'a Runtime,
        belief: Belief,
        luck: &Luck,
        random: &mut Random,
    ) -> Self {
        let fit = &runtime.fit;
        let quantiles: Draws =
            array::from_fn(|draw| fit.shape.quantile((draw as f64 + 0.5) / DRAWS as f64) as f32);
        let truth = [&fit.trend, &fit.noise].map(|belief| belief.sample(&normals(belief, random)));
        let block = |positions: &Vec<[usize; DRAWS]>| {
            let [trend_weights, noise_weights] = match belief {
                Belief::Average => [&fit.trend, &fit.noise].map(|belief| models(belief, random)),
                Belief::Thompson => {
                    truth.each_ref().map(|own| own.iter().map(|&w| [w as f32; MODELS]).collect())
                }
            };
            let noise = |ranks: &[usize; DRAWS]| {
                let mut noise = ranks.map(|rank| quantiles[rank]);
                noise[DRAWS / 2..].shuffle(random);
                noise
            };
            Block { trend_weights, noise_weights, noise: positions.iter().map(noise).collect() }
        };
        Self { runtime, blocks: luck.0.iter().map(block).collect() }
    }

    /// The mean over the models of a task's median level.
    pub(crate) fn trend(&self, features: &Features) -> f64 {
        let trends = combine(&self.blocks[0].trend_weights, &features.trend);
        f64::from(trends.iter().sum::<f32>()) / MODELS as f64 + features.lift
    }

    /// The levels of the task at a position of a sequence, in each block.
    pub(crate) fn levels(
        &self,
        features: &Features,
        position: usize,
    ) -> impl Iterator<Item = Draws> {
        self.blocks.iter().map(move |block| {
            let trends =
                combine(&block.trend_weights, &features.trend).map(|it| it + features.lift as f32);
            let scales = combine(&block.noise_weights, &features.noise)
                .map(|ln_scale| self.runtime.fit.prior.scale_at(ln_scale.into()) as f32);
            let mut levels = block.noise[position];
            for levels in levels.chunks_exact_mut(MODELS) {
                for model in 0..MODELS {
                    levels[model] = trends[model] + scales[model] * levels[model];
                }
            }
            levels
        })
    }
}

fn combine(weights: &[[f32; MODELS]], features: &[f64]) -> [f32; MODELS] {
    let mut sums = [0.0; MODELS];
    for (weights, &feature) in weights.iter().zip(features) {
        sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * feature as f32);
    }
    sums
}

/// Samples in mirrored pairs, whose mean is exactly the belief's. One array for each weight.
fn models(belief: &Gaussian, random: &mut Random) -> Vec<[f32; MODELS]> {
    let samples: Vec<Vec<f64>> =
        (0..MODELS / 2).map(|_| belief.sample(&normals(belief, random))).collect();
    let of_weight = |(weight, &mean): (usize, &f64)| {
        array::from_fn(|model| {
            let sample = samples[model / 2][weight];
            (if model % 2 == 0 { sample } else { 2.0 * mean - sample }) as f32
        })
    };
    belief.mean().iter().enumerate().map(of_weight).collect()
}

fn normals(belief: &Gaussian, random: &mut Random) -> Vec<f64> {
    belief.mean().iter().map(|_| random.sample(StandardNormal)).collect()
}
