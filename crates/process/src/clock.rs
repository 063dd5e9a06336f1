//! Time on the clock, without the time in which this process was kept from running.

use std::time::{Duration, Instant};

/// Slurm's preemption stops or freezes all of a job, the supervisor too. The planner then had no
/// chance to run, so a wait that ends far too late counts only as long as it was meant to be.
pub(crate) struct Clock {
    counted: Duration,
    last_tick: Instant,
}

impl Clock {
    pub(crate) fn start() -> Self {
        Self { counted: Duration::ZERO, last_tick: Instant::now() }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.counted
    }

    /// Counts the time since the last tick, which was to be no longer than `expected`.
    pub(crate) fn tick(&mut self, expected: Duration) {
        /// A busy machine wakes a sleeper sooner than this.
        const LATE: Duration = Duration::from_millis(250);
        let now = Instant::now();
        let passed = now - std::mem::replace(&mut self.last_tick, now);
        self.counted += if passed > expected.saturating_add(LATE) { expected } else { passed };
    }

    /// Leaves out the time since the last tick.
    pub(crate) fn skip(&mut self) {
        self.last_tick = Instant::now();
    }
}
