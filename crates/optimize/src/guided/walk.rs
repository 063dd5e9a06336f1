//! The penalty of one role on a sequence, under many samples at once.
//!
//! This is the search's inner loop. It computes [`bdl_scaling::penalty`] without a branch for a
//! whole array of draws, so that the compiler can use vector instructions.

use bdl_forecast::Levels;
use bdl_scaling::{MISSING_PENALTY, MOST_SOLVED, TIMES_JUDGED, ratio_penalty};

use super::{
    model::Window,
    samples::{DRAWS, Draws},
};

/// A role's runs on one sequence so far, each sample up to its first time-out.
pub(crate) struct Walk {
    window: Window,
    blocks: Vec<Lanes>,
    /// In each block, the levels of the fastest planner so far on the task in hand.
    fastest: Vec<Draws>,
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

impl Walk {
    pub(crate) fn new(window: Window, blocks: usize) -> Self {
        let fastest = vec![[f32::INFINITY; DRAWS]; blocks];
        Self {
            window,
            blocks: (0..blocks).map(|_| Lanes::START).collect(),
            fastest,
            is_over: false,
        }
    }

    /// Enters a planner's `levels` on the task in hand. None is under the level of its `start_up`.
    pub(crate) fn enter(&mut self, block: usize, levels: &Draws, start_up: f32) {
        for (fastest, &level) in self.fastest[block].iter_mut().zip(levels) {
            *fastest = lesser(*fastest, greater(level, start_up));
        }
    }

    /// Ends the task in hand, on which the role must stay under the level `gate`.
    pub(crate) fn step(&mut self, gate: f64) {
        if self.is_over {
            return;
        }
        let mut running = 0.0;
        for (lanes, fastest) in self.blocks.iter_mut().zip(&mut self.fastest) {
            running += lanes.record(fastest, self.window, gate as f32);
            fastest.fill(f32::INFINITY);
        }
        self.is_over = running <= 0.5 * self.blocks.len() as f32 && gate.is_infinite();
    }

    pub(crate) fn penalty(&self) -> f64 {
        self.mean(|lanes| lanes.penalty(self.window.levels))
    }

    pub(crate) fn gate_chance(&self) -> f64 {
        self.mean(|lanes| lanes.passed_gates.iter().sum::<f32>().into())
    }

    fn mean(&self, sum: impl Fn(&Lanes) -> f64) -> f64 {
        self.blocks.iter().map(sum).sum::<f64>() / (DRAWS * self.blocks.len()) as f64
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

#[cfg(test)]
mod tests {
    use std::array;

    use bdl_scaling::{PerRole, TimeScale, penalty};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::space::Random;

    #[test]
    fn the_lanes_compute_the_plain_penalty() {
        let scale = TimeScale::new(1800.0, PerRole { baseline: 0.7, state_of_the_art: 0.7 });
        let clock = Levels::new(scale, 0.7);
        let window = Window { levels: clock, floor: clock.level(5.0), cut_off: clock.level(180.0) };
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
