//! What all policies that go by features have in common.

use crate::{Schedule, Target, models::Model};

/// A policy that goes by a task's features.
pub(crate) trait Chooser {
    /// The task's schedule, unless the general one is the better bet.
    fn schedule(&self, context: Context<'_>, features: &[f64]) -> Option<Schedule>;

    /// What it expects of the planners.
    fn ranking(&self, features: &[f64]) -> Ranking;

    /// The model that says most about its choices, if it has one that stands alone.
    fn model(&self) -> Option<&Model>;

    /// How much each feature matters, in any unit.
    fn importance(&self, features: usize) -> Vec<f64> {
        self.model().map_or_else(Vec::new, |model| model.importance(features))
    }

    /// Whether all its indices and lengths fit the portfolio, as they may not in an edited file.
    fn fits(&self, context: Context<'_>) -> bool;
}

/// What a chooser needs to know of the portfolio that holds it.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) planners: &'a [String],
    /// How many features a task has.
    pub(crate) features: usize,
    pub(crate) target: Target,
    pub(crate) time_limit: f64,
}

/// Planners and what is predicted for them, the best first.
pub(crate) struct Ranking {
    pub(crate) meaning: &'static str,
    pub(crate) planners: Vec<(usize, f64)>,
}

impl Ranking {
    /// The highest value first. Among equals, the earlier planner leads.
    pub(crate) fn new(meaning: &'static str, values: impl IntoIterator<Item = f64>) -> Self {
        let mut planners: Vec<_> = values.into_iter().enumerate().collect();
        planners.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self { meaning, planners }
    }
}
