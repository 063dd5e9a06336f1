//! Which of two planners solves more.

use std::collections::BTreeMap;

use bdl_runs::{Outcome, Run};
use serde::Serialize;

use crate::{Estimate, Verdict, classical::mcnemar, estimate};

/// The tasks that two planners solve. With repetitions, each figure is the mean over all ways to
/// take one run of each planner.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Coverage {
    /// By the test.
    pub verdict: Verdict,
    /// Solved by both.
    #[serde(serialize_with = "estimate::tasks")]
    pub both: f64,
    /// Solved by A alone.
    #[serde(serialize_with = "estimate::tasks")]
    pub only_a: f64,
    /// Solved by B alone.
    #[serde(serialize_with = "estimate::tasks")]
    pub only_b: f64,
    /// Solved by neither.
    #[serde(serialize_with = "estimate::tasks")]
    pub neither: f64,
    /// A's share of solved tasks less B's, with Bonett and Price's interval.
    pub difference: Estimate,
    /// By McNemar's exact test.
    pub p_value: f64,
    /// How A failed on the tasks that only B solves.
    pub losses_a: BTreeMap<Outcome, f64>,
    /// How B failed on the tasks that only A solves.
    pub losses_b: BTreeMap<Outcome, f64>,
}

/// The share of a cell's repetitions that are solved.
pub fn share_solved(runs: &[Run]) -> f64 {
    match runs {
        [run] => f64::from(run.is_solved()),
        _ => runs.iter().filter(|run| run.is_solved()).count() as f64 / runs.len() as f64,
    }
}

impl Coverage {
    /// From A's and B's runs on each task.
    pub(crate) fn new<'a>(tasks: impl Iterator<Item = [&'a [Run]; 2]>) -> Self {
        let [mut both, mut only_a, mut only_b, mut neither] = [0.0; 4];
        let [mut losses_a, mut losses_b] = [BTreeMap::new(), BTreeMap::new()];
        let (mut between_tasks, mut between_runs) = (0.0, 0.0);
        for runs in tasks {
            let ([a, b], [m, n]) = (runs.map(share_solved), runs.map(|runs| runs.len() as f64));
            both += a * b;
            only_a += a * (1.0 - b);
            only_b += (1.0 - a) * b;
            neither += (1.0 - a) * (1.0 - b);
            for (losses, runs, weight) in
                [(&mut losses_a, runs[0], b / m), (&mut losses_b, runs[1], a / n)]
            {
                for run in runs.iter().filter(|run| weight > 0.0 && !run.is_solved()) {
                    *losses.entry(run.outcome).or_default() += weight;
                }
            }
            let pooled = (m * a + n * b) / (m + n);
            between_tasks += (a - b).powi(2);
            between_runs += pooled * (1.0 - pooled) * (m + n).powi(2) / (m * n * (m + n - 1.0));
        }

        // The lead's variance is what the tasks show, but no less than dealing each task's runs out
        // at random would give. The counts are scaled to those of single runs with that variance.
        // Without repetitions, all three sums are equal.
        let variance = f64::max(between_tasks, between_runs);
        let scale = if variance > 0.0 { (only_a + only_b) / variance } else { 1.0 };
        let tasks: f64 = both + only_a + only_b + neither;
        let [a, b] = [only_a, only_b].map(|only| (scale * only + 1.0) / (scale * tasks + 2.0));
        let Estimate { low, high, .. } =
            Estimate::normal(a - b, ((a + b - (a - b).powi(2)) / (scale * tasks + 2.0)).sqrt());
        let value = (only_a - only_b) / tasks.max(1.0);
        let difference = Estimate { value, low: low.max(-1.0), high: high.min(1.0) };
        let p_value = mcnemar((scale * only_a).round() as usize, (scale * only_b).round() as usize);
        let verdict = Verdict::new(p_value, only_a > only_b);
        Self { verdict, both, only_a, only_b, neither, difference, p_value, losses_a, losses_b }
    }
}
