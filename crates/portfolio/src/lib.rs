//! Portfolios of planners, learned from recorded results.
//!
//! A [`Portfolio`] maps a task to a [`Schedule`]. A [`Method`] is a way to learn one for a [`Goal`],
//! and one simulator, [`Schedule::simulate`], scores them all. A method sees only a copy of its
//! training tasks, so nothing about a test task can reach it. [`Cedalion`] alone asks for new runs.
//! Nothing here reads a file or a clock.

mod allot;
mod cedalion;
mod dataset;
mod evaluate;
mod explain;
mod export;
mod file;
mod goal;
mod methods;
mod models;
mod portfolio;
mod schedule;
#[cfg(test)]
mod tests;
mod training;
mod turns;

pub use cedalion::{Cedalion, Configured, Laboratory, Measurement, Probe, Variant};
pub use dataset::{Dataset, Features};
pub use evaluate::{
    Contribution, Evaluation, Fold, Kind, Performance, SmallestSet, Split, Trial, contributions,
    smallest_set,
};
pub use explain::{Choice, Named, Overview, Rule};
pub use export::{Configuration, fast_downward};
pub use goal::{Goal, Scope, Target};
pub use methods::{METHODS, Method, Recipe, Setting};
pub use portfolio::{Gap, Portfolio, Task};
pub use schedule::{Schedule, Slice};
pub use turns::{Mode, Turns};

/// Why something that the user asked for cannot be done. Advice is on a `help:` line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);
