//! The scale on which times are modelled.

use bdl_model::{Normal, TINY};
use bdl_scaling::TimeScale;

/// Turns one planner's seconds into levels and back. A level is the logarithm of the time after
/// start-up, in units of the cut-off, so no model depends on the time limit.
#[derive(Clone, Copy, Debug)]
pub struct Levels {
    scale: TimeScale,
    start_up: f64,
}

impl Levels {
    /// The levels of a planner that takes so long to start.
    pub fn new(scale: TimeScale, start_up: f64) -> Self {
        Self { scale, start_up }
    }

    /// The level of a time.
    pub fn level(&self, seconds: f64) -> f64 {
        ((seconds - self.start_up()) / self.scale.cut_off()).max(TINY).ln()
    }

    /// The time at a level.
    pub fn seconds(&self, level: f64) -> f64 {
        self.start_up() + self.scale.cut_off() * level.exp()
    }

    /// The seconds that a `run` is expected to take if it is cut off at the level `limit`.
    pub fn expected_seconds(&self, run: Normal, limit: f64) -> f64 {
        let tilted = Normal::new(run.mean + run.deviation.powi(2), run.deviation);
        let if_solved = (run.mean + 0.5 * run.deviation.powi(2)).exp() * tilted.chance_below(limit);
        let mean = if_solved + limit.exp() * (1.0 - run.chance_below(limit));
        self.seconds(mean.ln().min(limit))
    }

    /// In seconds.
    pub fn start_up(&self) -> f64 {
        self.start_up
    }

    /// In seconds.
    pub fn floor(&self) -> f64 {
        self.scale.floor_after(self.start_up)
    }

    /// The level of the time limit.
    pub fn limit(&self) -> f64 {
        self.level(self.scale.limit())
    }
}
