//! What any training gives.

use bdl_portfolio::{Overview, Portfolio};
use serde::Serialize;

/// A portfolio that was just learned.
#[derive(Clone, Debug, Serialize)]
pub struct Trained {
    /// What to store.
    #[serde(skip)]
    pub portfolio: Portfolio,
    /// What it has learned.
    #[serde(flatten)]
    pub overview: Overview,
    /// The training tasks that it solves, which overstates what it will do on others.
    pub solved: usize,
    /// What it cost, if it was learned from runs of its own.
    #[serde(flatten)]
    pub effort: Option<Effort>,
}

/// What a search has cost.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Effort {
    /// The CPU time of all runs, also of those that the store had.
    pub planner_seconds: f64,
    /// Their number.
    pub runs: usize,
    /// Those that the store had.
    pub reused: usize,
    /// How many configurations were tried.
    pub configurations: usize,
}
