//! The best choice so far, and how good any other could be.

use bdl_mip::Failure;

use super::Choice;

/// Costs closer than this are equal.
const TOLERANCE: f64 = 1e-7;

/// What is known of a problem while it is being solved.
pub(super) struct Progress {
    /// The cheapest choice so far. It is empty while there is none.
    pub best: Vec<usize>,
    /// Its cost, or infinity.
    pub cost: f64,
    /// No choice costs less.
    pub bound: f64,
    /// Any cheaper choice has only these ranges.
    pub open: Vec<usize>,
}

impl Default for Progress {
    fn default() -> Self {
        Self { best: Vec::new(), cost: f64::INFINITY, bound: f64::MIN, open: Vec::new() }
    }
}

impl Progress {
    /// Whether a cost, or a bound on one, is below that of the best choice.
    pub(super) fn is_beaten_by(&self, cost: f64) -> bool {
        cost < self.cost - TOLERANCE
    }

    pub(super) fn is_settled(&self) -> bool {
        !self.is_beaten_by(self.bound)
    }

    pub(super) fn offer(&mut self, choice: &[usize], cost: f64) {
        if self.is_beaten_by(cost) {
            (self.best, self.cost) = (choice.to_vec(), cost);
        }
    }

    pub(super) fn into_choice(mut self) -> Result<Choice, Failure> {
        if self.best.is_empty() {
            return Err(if self.is_settled() { Failure::Infeasible } else { Failure::Stopped });
        }
        let gap = if self.is_settled() { 0.0 } else { self.cost - self.bound };
        self.best.sort_unstable();
        Ok(Choice { ranges: self.best, cost: self.cost, gap })
    }
}
