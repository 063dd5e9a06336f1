//! The embedded planners: a few searches and heuristics that combine freely.
//!
//! A [`Planner`] is read from a string such as `lmcut` or `ehc(heuristic=hadd, helpful=false)`. All
//! planners are deterministic and single-threaded, and measure their effort in steps.
//!
//! A component is one file that holds its name, options and description, and one line in the list
//! of its folder: `searches`, `heuristics`, `pruning` or `transformations`.

mod decoupled;
mod heuristics;
mod landmarks;
mod options;
mod planner;
mod pruning;
#[cfg(test)]
mod random_task;
mod search;
mod searches;
mod space;
mod transformations;

pub use planner::{NAMED_PLANNERS, NamedPlanner, Planner, PlannerError};
pub use search::{Ending, Statistics};
