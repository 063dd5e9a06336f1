//! What each planner adds to the others.

use itertools::Itertools;
use serde::Serialize;

use crate::{Dataset, Target};

/// A planner's part in the oracle's score.
#[derive(Clone, Debug, Serialize)]
pub struct Contribution {
    /// Its name.
    pub planner: String,
    /// Its score alone.
    pub alone: f64,
    /// What the oracle would lose without it.
    pub marginal: f64,
    /// Its Shapley value: what it adds, on average over all orders in which planners could join.
    /// Two planners that are alike have no marginal contribution, but share this one.
    pub shapley: f64,
}

/// Each planner's contribution on some tasks, the largest first.
pub fn contributions(data: &Dataset, tasks: &[usize], target: Target) -> Vec<Contribution> {
    let nothing = |name: &String| Contribution {
        planner: name.clone(),
        alone: 0.0,
        marginal: 0.0,
        shapley: 0.0,
    };
    let mut all = data.planners().iter().map(nothing).collect_vec();
    for &task in tasks {
        let scores = target.scores(data.results().row(task), data.time_limit());
        // Each rise in score is shared by the planners that reach it.
        let (mut below, mut share) = (0.0, 0.0);
        let worst_first = scores.into_iter().enumerate().sorted_by(|a, b| a.1.total_cmp(&b.1));
        for (reached_by, (planner, score)) in (1..=all.len()).rev().zip(worst_first) {
            share += (score - below) / reached_by as f64;
            all[planner].alone += score;
            all[planner].shapley += share;
            all[planner].marginal += if reached_by == 1 { score - below } else { 0.0 };
            below = score;
        }
    }
    all.sort_by(|a, b| b.marginal.total_cmp(&a.marginal).then(b.shapley.total_cmp(&a.shapley)));
    all
}
