//! The selection problem as data, and its solution.
//!
//! There may be hundreds of thousands of ranges, of which a handful are chosen. The linear
//! relaxation of that is weak, since it may take a fraction of a long range. So a search goes
//! first: it drops the ranges that dynamic programmes over whole ranges prove useless, and looks at
//! a conflict only once a range of its group is chosen. It settles sets of the usual size. What it
//! leaves open in larger ones goes to CBC as an integer program.

mod bounds;
mod integer;
mod problem;
mod progress;
mod search;
#[cfg(test)]
mod tests;

use bdl_mip::Failure;
pub use problem::{Choice, Conflicts, Problem, Range, Rule, Strictness, Subsequence};

impl Problem {
    /// The cheapest choice that keeps all hard rules, if there is one. Effort is bounded by
    /// counting steps, not by the clock, so the same problem always gets the same answer.
    pub fn solve(&self) -> Result<Choice, Failure> {
        let mut progress = search::run(self, search::EFFORT);
        integer::improve(self, &mut progress);
        progress.into_choice()
    }

    /// As [`Self::solve`], but content with the choice of a shorter search, if that finds one.
    pub fn sketch(&self) -> Result<Choice, Failure> {
        match search::run(self, search::EFFORT / 2).into_choice() {
            Err(Failure::Stopped) => self.solve(),
            answer => answer,
        }
    }
}
