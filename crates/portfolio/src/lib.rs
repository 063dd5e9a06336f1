//! Portfolios of planners, learned from recorded results.
//!
//! A [`Portfolio`] maps a task to a [`Schedule`]. A [`Method`] is a way to learn one for a [`Goal`],
//! and one simulator, [`Schedule::simulate`], scores them all. A method sees only a copy of its
//! training tasks, so nothing about a test task can reach it. [`Cedalion`] alone asks for new runs.
//! `policy` has what a portfolio does with a task, and `methods` how that is learned. Nothing here
//! reads a file or a clock.

mod allot;
mod cedalion;
mod dataset;
mod evaluate;
mod explain;
mod export;
mod feature;
mod file;
mod goal;
mod methods;
mod models;
mod policy;
mod portfolio;
mod schedule;
mod simulator;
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
pub use feature::TaskFeatures;
pub use goal::{Goal, Mode, Scope, Target};
pub use methods::{METHODS, Method, Recipe, Setting};
pub use portfolio::{Gap, Portfolio};
pub use schedule::{Schedule, Slice};
pub use turns::Turns;

/// Why something that the user asked for is not done.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It cannot be done with this input. Advice is on a `help:` line.
    #[error("{0}")]
    Input(String),
    /// The observer has stopped the work.
    #[error(transparent)]
    Stopped(#[from] bdl_observe::Stopped),
}
