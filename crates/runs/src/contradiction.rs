//! Runs that claim what a known plan shows to be false.

use std::fmt;

use serde::Serialize;

use crate::{Outcome, Results, Run};

/// Whether a plan of this `cost` shows that one of the `other` is not optimal.
pub fn is_cheaper(cost: f64, other: f64) -> bool {
    /// Fractional costs add up differently in another order, and files round them.
    const ROUNDING: f64 = 1e-6;
    cost + ROUNDING * cost.abs() < other
}

/// A planner's wrong claim that a plan is optimal, or that there is none.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contradiction {
    /// Who made the claim.
    pub planner: String,
    /// The task, as `domain:problem`.
    pub task: String,
    /// The cost of the plan that should be optimal. None if the claim is that no plan exists.
    pub cost: Option<f64>,
    /// The cost of the cheapest plan that is known.
    pub known_cost: Option<f64>,
    /// A planner of the table that found that plan.
    pub found_by: Option<String>,
}

impl Results {
    /// The wrong claims, at most one for each planner and task. Plans of planners that have since
    /// been left out of the table still refute them.
    pub fn contradictions(&self) -> Vec<Contradiction> {
        let mut found = Vec::new();
        for (row, task) in self.tasks.iter().enumerate().filter(|(_, task)| task.solvable) {
            let known_cost = task.upper_bound;
            let is_wrong = |run: &&Run| match run.cost.zip(known_cost) {
                Some((cost, known)) => run.optimal && is_cheaper(known, cost),
                None => run.outcome == Outcome::Unsolvable,
            };
            let is_best = |run: &Run| run.is_solved() && run.cost == known_cost;
            let runs = |column| self.repetitions(row, column).iter();
            for (column, planner) in self.planners.iter().enumerate() {
                let Some(run) = runs(column).find(is_wrong) else { continue };
                let finder = (0..self.planners.len()).find(|&other| runs(other).any(is_best));
                found.push(Contradiction {
                    planner: planner.name.clone(),
                    task: self.task_name(row),
                    cost: run.cost,
                    known_cost,
                    found_by: finder.map(|finder| self.planners[finder].name.clone()),
                });
            }
        }
        found
    }
}

impl fmt::Display for Contradiction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { planner, task, .. } = self;
        match self.cost {
            Some(cost) => write!(out, "{planner} should be optimal and has cost {cost} on {task}")?,
            None => write!(out, "{planner} calls {task} unsolvable")?,
        }
        let of_cost = self.known_cost.map(|cost| format!(" of cost {cost}")).unwrap_or_default();
        match &self.found_by {
            Some(finder) => write!(out, ", but {finder} found a plan{of_cost}"),
            None => write!(out, ", but a plan{of_cost} is known"),
        }
    }
}
