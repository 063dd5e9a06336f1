//! A count of steps, which stands in for CPU time and is the same on every machine.

/// The steps of one piece of work. They are weighted so that each takes about a nanosecond.
pub(crate) struct Effort {
    spent: u64,
    budget: u64,
}

impl Effort {
    pub(crate) fn with_budget(budget: u64) -> Self {
        Self { spent: 0, budget }
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) {
        self.spent += steps as u64;
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) fn left(&self) -> u64 {
        self.budget.saturating_sub(self.spent)
    }
}
