//! The scale on which times are modelled.

use bdl_model::TINY;
use bdl_scaling::{Role, TimeScale};

/// Turns one role's seconds into levels and back. A level is the logarithm of the time after
/// start-up, in units of the cut-off, so no model depends on the time limit.
#[derive(Clone, Copy, Debug)]
pub struct Levels {
    scale: TimeScale,
    role: Role,
}

impl Levels {
    /// The levels of one role.
    pub fn new(scale: TimeScale, role: Role) -> Self {
        Self { scale, role }
    }

    /// The level of a time.
    pub fn level(&self, seconds: f64) -> f64 {
        ((seconds - self.start_up()) / self.scale.cut_off()).max(TINY).ln()
    }

    /// The time at a level.
    pub fn seconds(&self, level: f64) -> f64 {
        self.start_up() + self.scale.cut_off() * level.exp()
    }

    /// In seconds.
    pub fn start_up(&self) -> f64 {
        self.scale.start_up(self.role)
    }

    /// In seconds.
    pub fn floor(&self) -> f64 {
        self.scale.floor(self.role)
    }

    /// The level of the time limit.
    pub fn limit(&self) -> f64 {
        self.level(self.scale.limit())
    }
}
