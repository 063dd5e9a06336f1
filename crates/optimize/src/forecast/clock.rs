//! The scale on which times are modelled.

use bdl_scaling::{Role, TimeScale};

/// Turns one role's seconds into levels and back. A level is the logarithm of the time after
/// start-up, in units of the cut-off, so no model depends on the time limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    scale: TimeScale,
    role: Role,
}

impl Clock {
    pub(crate) fn new(scale: TimeScale, role: Role) -> Self {
        Self { scale, role }
    }

    pub(crate) fn level(&self, seconds: f64) -> f64 {
        ((seconds - self.start_up()) / self.scale.cut_off()).max(1e-9).ln()
    }

    pub(crate) fn seconds(&self, level: f64) -> f64 {
        self.start_up() + self.scale.cut_off() * level.exp()
    }

    pub(crate) fn start_up(&self) -> f64 {
        self.scale.start_up(self.role)
    }

    pub(crate) fn floor(&self) -> f64 {
        self.scale.floor(self.role)
    }

    /// The level of the time limit.
    pub(crate) fn limit(&self) -> f64 {
        self.level(self.scale.limit())
    }
}
