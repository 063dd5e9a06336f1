//! What all searches have in common, however they represent states.

use std::ops::ControlFlow;

use bdl_ground::{Cost, Operator, Task};

use crate::options::{Defaults, Options};

/// A search as planner strings know it.
pub(crate) struct SearchComponent {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) options: Defaults,
    /// Whether it expands single states of the task, and so takes the options in `pruning`.
    pub(crate) prunes: bool,
    pub(crate) is_optimal: fn(&Options) -> bool,
    pub(crate) run: fn(&Task, &Options, &mut Monitor<'_>) -> Ending,
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With a plan.
    Solved(Vec<Operator>),
    /// With a proof that there is no plan.
    Unsolvable,
    /// With neither: the search is incomplete, or the caller stopped it.
    GaveUp,
    /// At once, because the planner cannot take a feature of the task, named in the plural.
    Unsupported(&'static str),
}

/// What a search has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// States whose successors were listed.
    pub expansions: u64,
    /// Calls of the heuristic.
    pub evaluations: u64,
    /// Successors listed, with repeats.
    pub generated: u64,
    /// States that the heuristic proved hopeless.
    pub dead_ends: u64,
    /// The heuristic's value in the initial state, unless that is a dead end.
    pub initial_estimate: Option<Cost>,
    /// The lowest value that the heuristic has given.
    pub best_estimate: Option<Cost>,
}

impl Statistics {
    /// Counts an evaluation.
    #[inline]
    pub(crate) fn record(&mut self, estimate: Option<Cost>) {
        if self.evaluations == 0 {
            self.initial_estimate = estimate;
        }
        self.evaluations += 1;
        match estimate {
            None => self.dead_ends += 1,
            Some(new) => self.best_estimate = Some(self.best_estimate.unwrap_or(new).min(new)),
        }
    }
}

pub(crate) type Step = ControlFlow<Ending>;

pub(crate) const GO_ON: Step = Step::Continue(());

/// A search in progress. It advances a step at a time, so that it can be stopped or share its turn.
pub(crate) trait Search {
    fn step(&mut self) -> Step;

    fn statistics(&self) -> Statistics;
}

/// The caller's view of a search: it may stop it, and gets its last statistics.
pub(crate) struct Monitor<'a> {
    pub(crate) go_on: &'a mut dyn FnMut(&Statistics) -> bool,
    pub(crate) statistics: Statistics,
}

impl Monitor<'_> {
    /// Steps a search to its end.
    pub(crate) fn run(&mut self, mut search: impl Search) -> Ending {
        let ending = loop {
            if !(self.go_on)(&search.statistics()) {
                break Ending::GaveUp;
            }
            if let Step::Break(ending) = search.step() {
                break ending;
            }
        };
        self.statistics = search.statistics();
        ending
    }
}
