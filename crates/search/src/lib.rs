//! The embedded planners: a few searches and heuristics that combine freely.
//!
//! A [`Planner`] is read from a string such as `lmcut` or `ehc(heuristic=hadd, helpful=false)`. All
//! planners are deterministic and single-threaded, and all take every task that can be grounded.

mod bits;
mod heuristics;
mod planner;
mod searches;
mod space;

use bdl_ground::{Cost, Operator, Task};
pub use planner::{NAMED_PLANNERS, NamedPlanner, Planner, PlannerError};

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With a plan.
    Solved(Vec<Operator>),
    /// With a proof that there is no plan.
    Unsolvable,
    /// With neither: the search is incomplete, or the caller stopped it.
    GaveUp,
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

impl Planner {
    /// Searches for a plan. `go_on` is asked before each step.
    pub fn solve(
        &self,
        task: &Task,
        mut go_on: impl FnMut(&Statistics) -> bool,
    ) -> (Ending, Statistics) {
        let shared = searches::Shared::new(task);
        let mut search = searches::start(self, &shared);
        loop {
            if !go_on(&search.statistics()) {
                return (Ending::GaveUp, search.statistics());
            }
            if let std::ops::ControlFlow::Break(ending) = search.step() {
                return (ending, search.statistics());
            }
        }
    }
}
