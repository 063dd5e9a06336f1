//! Stopping a grounding that takes too long or grows too large.

use std::time::Instant;

use crate::{GroundError, Result};

/// Reading the clock costs as much as a step does.
const STEPS_PER_CHECK: u32 = 1 << 12;

/// Limits for callers that share their process with other work. The default is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// When to give up.
    pub deadline: Option<Instant>,
    /// The most arguments and literals to store. Memory is a small multiple of their four bytes.
    pub size: Option<usize>,
}

pub(crate) struct Budget {
    limits: Limits,
    steps: u32,
    size: usize,
}

impl Budget {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, steps: 0, size: 0 }
    }

    /// Accounts for one step of work, which stored `size` items.
    pub(crate) fn spend(&mut self, size: usize) -> Result<()> {
        self.size += size;
        self.steps = (self.steps + 1) % STEPS_PER_CHECK;
        let exceeded = self.steps == 0
            && (self.limits.size.is_some_and(|most| self.size > most)
                || self.limits.deadline.is_some_and(|deadline| Instant::now() > deadline));
        if exceeded { Err(GroundError::Limit) } else { Ok(()) }
    }
}
