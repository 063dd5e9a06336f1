//! The penalty of one role on a sequence, under many samples of the posterior at once.
//!
//! This is the search's inner loop. It computes [`bdl_scaling::penalty`] without a branch for a
//! whole array of draws, so that the compiler can use vector instructions.

use std::array;

use bdl_forecast::{Features, Levels, Runtime};
use bdl_model::Gaussian;
use bdl_scaling::{MISSING_PENALTY, MOST_SOLVED, TIMES_JUDGED, ratio_penalty};
use rand::{RngExt, seq::SliceRandom};
use rand_distr::StandardNormal;

use crate::space::Random;

/// The samples of the model's weights in one block.
const MODELS: usize = 16;

/// The draws of the seeds' noise in one block. Each model gets an equal share of them.
const DRAWS: usize = 64;

type Draws = [f32; DRAWS];

/// How the models of some [`Samples`] are drawn.
#[derive(Clone, Copy)]
pub(crate) enum Belief {
    /// Each on its own, so that a penalty is the average over all that is still possible.
    Average,
    /// Once for all, so that a penalty is that under one draw of the truth.
    Thompson,
}

/// The levels between which times are judged.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub floor: f64,
    pub cut_off: f64,
}

/// Blocks of possible models and noise. All sequences meet the same ones, so that luck does not
/// decide between two similar sequences.
pub(crate) struct Samples<'a> {
    pub runtime: &'a Runtime,
    pub window: Window,
    blocks: Vec<Block>,
}

struct Block {
    trend_weights: Vec<[f32; MODELS]>,
    noise_weights: Vec<[f32; MODELS]>,
    /// For each position in a sequence, the noise at scale 1.
    noise: Vec<Draws>,
}

impl<'a> Samples<'a> {
    pub(crate) fn new(
        runtime: &'a Runtime,
        window: Window,
        belief: Belief,
        blocks: usize,
        length: usize,
        random: &mut Random,
    ) -> Self {
        let fit = &runtime.fit;
        let mut quantiles: Draws =
            array::from_fn(|draw| fit.shape.quantile((draw as f64 + 0.5) / DRAWS as f64) as f32);
        let truth = [&fit.trend, &fit.noise].map(|belief| belief.sample(&normals(belief, random)));
        let block = |_| {
            let [trend_weights, noise_weights] = match belief {
                Belief::Average => [&fit.trend, &fit.noise].map(|belief| models(belief, random)),
                Belief::Thompson => {
                    truth.each_ref().map(|own| own.iter().map(|&w| [w as f32; MODELS]).collect())
                }
            };
            let shuffled = |_| {
                quantiles.shuffle(random);
                quantiles
            };
            Block { trend_weights, noise_weights, noise: (0..length).map(shuffled).collect() }
        };
        Self { runtime, window, blocks: (0..blocks).map(block).collect() }
    }

    /// Starts down a sequence in the first so many blocks.
    pub(crate) fn walk(&self, blocks: usize) -> Walk<'_> {
        let lanes = self.blocks.iter().take(blocks).map(|block| (block, Lanes::START)).collect();
        Walk { samples: self, lanes, position: 0, is_over: false }
    }
}

/// The runs on one sequence so far, each sample up to its first time-out.
pub(crate) struct Walk<'a> {
    samples: &'a Samples<'a>,
    lanes: Vec<(&'a Block, Lanes)>,
    position: usize,
    /// Whether nearly every sample has had its time-out.
    pub is_over: bool,
}

struct Lanes {
    highest: Draws,
    solved: Draws,
    passed_gates: Draws,
    /// The lowest levels in the window, ascending. Infinite where there are not so many.
    judged: [Draws; TIMES_JUDGED],
}

impl Walk<'_> {
    /// Runs the next task, which must stay under the level `gate`. Returns its mean trend.
    pub(crate) fn step(&mut self, features: &Features, gate: f64) -> f64 {
        let Samples { runtime, window, .. } = self.samples;
        let (mut total, mut running) = (0.0, 0.0);
        for (block, lanes) in &mut self.lanes {
            let trends = combine(&block.trend_weights, &features.trend);
            total += trends.iter().sum::<f32>();
            if self.is_over {
                continue;
            }
            let ln_scales = combine(&block.noise_weights, &features.noise);
            let scales =
                ln_scales.map(|ln_scale| runtime.fit.prior.scale_at(ln_scale.into()) as f32);
            let mut levels = block.noise[self.position];
            for levels in levels.chunks_exact_mut(MODELS) {
                for model in 0..MODELS {
                    levels[model] = trends[model] + scales[model] * levels[model];
                }
            }
            running += lanes.record(&levels, *window, gate as f32);
        }
        self.position += 1;
        self.is_over = running <= 0.5 * self.lanes.len() as f32 && gate.is_infinite();
        f64::from(total) / (MODELS * self.lanes.len()) as f64
    }

    pub(crate) fn penalty(&self) -> f64 {
        self.mean(|lanes| lanes.penalty(self.samples.runtime.levels))
    }

    pub(crate) fn gate_chance(&self) -> f64 {
        self.mean(|lanes| lanes.passed_gates.iter().sum::<f32>().into())
    }

    fn mean(&self, sum: impl Fn(&Lanes) -> f64) -> f64 {
        let total: f64 = self.lanes.iter().map(|(_, lanes)| sum(lanes)).sum();
        total / (DRAWS * self.lanes.len()) as f64
    }
}

impl Lanes {
    const START: Self = Self {
        highest: [f32::NEG_INFINITY; DRAWS],
        solved: [0.0; DRAWS],
        passed_gates: [1.0; DRAWS],
        judged: [[f32::INFINITY; DRAWS]; TIMES_JUDGED],
    };

    /// Adds one run to each sample, and returns how many have had no time-out.
    fn record(&mut self, levels: &Draws, window: Window, gate: f32) -> f32 {
        let (floor, cut_off) = (window.floor as f32, window.cut_off as f32);
        let mut entering = [f32::INFINITY; DRAWS];
        let mut running = 0;
        for (draw, &level) in levels.iter().enumerate() {
            self.highest[draw] = greater(self.highest[draw], level);
            let is_running = self.highest[draw] < cut_off;
            running += u32::from(is_running);
            self.solved[draw] += if is_running { 1.0 } else { 0.0 };
            self.passed_gates[draw] *= if level < gate { 1.0 } else { 0.0 };
            entering[draw] = if is_running & (level >= floor) { level } else { f32::INFINITY };
        }
        // One pass of an insertion sort.
        for rank in &mut self.judged {
            for (kept, passed_on) in rank.iter_mut().zip(&mut entering) {
                (*kept, *passed_on) = (lesser(*kept, *passed_on), greater(*kept, *passed_on));
            }
        }
        running as f32
    }

    /// The sum over the samples.
    fn penalty(&self, scale: Levels) -> f64 {
        let of_draw = |draw: usize| {
            let mut penalty = f64::from(self.solved[draw] - MOST_SOLVED as f32).max(0.0);
            let mut shorter = None;
            for rank in &self.judged {
                if rank[draw].is_finite() {
                    let seconds = scale.seconds(rank[draw].into());
                    penalty += shorter.map_or(0.0, |shorter| ratio_penalty(seconds / shorter));
                    shorter = Some(seconds);
                } else {
                    penalty += MISSING_PENALTY;
                }
            }
            penalty
        };
        (0..DRAWS).map(of_draw).sum()
    }
}

// Unlike `f32::min` and `f32::max`, which look out for NaN, these are one instruction each.
fn lesser(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

fn greater(one: f32, other: f32) -> f32 {
    if one < other { other } else { one }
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

#[cfg(test)]
mod tests {
    use bdl_scaling::{PerRole, Role, TimeScale, penalty};
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn the_lanes_compute_the_plain_penalty() {
        let scale = TimeScale::new(1800.0, PerRole { baseline: 0.7, state_of_the_art: 0.7 });
        let clock = Levels::new(scale, Role::Baseline);
        let window = Window { floor: clock.level(5.0), cut_off: clock.level(180.0) };
        let mut random = Random::seed_from_u64(0);
        let mut level = |task: usize, draw: usize| {
            -6.0 + 0.02 * (task * draw) as f32 + random.random_range(-1.5..1.5)
        };
        let runs: Vec<Draws> =
            (0..30).map(|task| array::from_fn(|draw| level(task, draw))).collect();

        let mut lanes = Lanes::START;
        for levels in &runs {
            lanes.record(levels, window, f32::INFINITY);
        }
        let plain = |draw: usize| {
            let seconds = runs.iter().map(|levels| clock.seconds(levels[draw].into()));
            penalty(&seconds.map(|time| (time < 180.0).then_some(time)).collect::<Vec<_>>(), 5.0)
        };
        assert!((lanes.penalty(clock) - (0..DRAWS).map(plain).sum::<f64>()).abs() < 1e-6);
    }
}
