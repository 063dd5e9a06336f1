//! Two searches that share the effort equally, because they are strong in different domains.

use crate::search::{Search, Statistics, Step};

pub(super) trait Teammate: Search {
    /// A stand-in for the CPU time so far that is the same on every machine.
    fn effort(&self) -> u64;
}

/// It ends as soon as one of the two does, so neither may give up.
pub(super) struct Team<First, Second>(pub(super) First, pub(super) Second);

impl<First: Teammate, Second: Teammate> Search for Team<First, Second> {
    fn step(&mut self) -> Step {
        if self.0.effort() <= self.1.effort() { self.0.step() } else { self.1.step() }
    }

    fn statistics(&self) -> Statistics {
        let (first, second) = (self.0.statistics(), self.1.statistics());
        Statistics {
            expansions: first.expansions + second.expansions,
            evaluations: first.evaluations + second.evaluations,
            generated: first.generated + second.generated,
            dead_ends: first.dead_ends + second.dead_ends,
            initial_estimate: first.initial_estimate,
            best_estimate: first.best_estimate.into_iter().chain(second.best_estimate).min(),
        }
    }
}
