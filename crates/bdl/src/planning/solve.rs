//! Running an embedded planner in this process.

use std::fmt;

use bdl_ground::{GroundError, Limits};
use bdl_runs::Outcome;
use bdl_search::{Ending, Planner, Statistics};

use super::Task;
use crate::Result;

/// What came of running a planner.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// Solved, unsolvable, gave up or unsupported.
    pub outcome: Outcome,
    /// The plan, if it is solved.
    pub plan: Option<Plan>,
    /// Why the search did not start, if it did not.
    pub cause: Option<GroundError>,
    /// The work of the search.
    pub statistics: Statistics,
}

/// A plan. It displays as a plan file in Fast Downward's format.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The steps, such as `(move a b)`.
    pub steps: Vec<String>,
    /// The sum of their costs.
    pub cost: f64,
    unit_cost: bool,
}

impl Task {
    /// Grounds the task and searches until there is an answer. Limits are the caller's business.
    pub fn solve(&self, planner: &Planner) -> Attempt {
        let task = match bdl_ground::ground(&self.domain, &self.problem, Limits::default()) {
            Ok(task) => task,
            Err(cause) => {
                let outcome = match cause {
                    GroundError::Unsolvable => Outcome::Unsolvable,
                    GroundError::Unsupported(_) => Outcome::Unsupported,
                    GroundError::Limit => Outcome::GaveUp,
                };
                let statistics = Statistics::default();
                return Attempt { outcome, plan: None, cause: Some(cause), statistics };
            }
        };
        let (ending, statistics) = planner.solve(&task, |_| true);
        let mut cause = None;
        let (outcome, plan) = match ending {
            Ending::Unsupported(feature) => {
                cause = Some(GroundError::Unsupported(feature));
                (Outcome::Unsupported, None)
            }
            Ending::Unsolvable => (Outcome::Unsolvable, None),
            Ending::GaveUp => (Outcome::GaveUp, None),
            Ending::Solved(operators) => {
                let steps =
                    operators.iter().map(|&each| task.show(each, &self.domain, &self.problem));
                let cost: u64 =
                    operators.iter().map(|&each| u64::from(task.costs[each as usize])).sum();
                let plan = Plan {
                    steps: steps.collect(),
                    cost: cost as f64 / f64::from(task.cost_scale),
                    unit_cost: task.costs.iter().all(|&cost| cost == task.cost_scale),
                };
                (Outcome::Solved, Some(plan))
            }
        };
        Attempt { outcome, plan, cause, statistics }
    }
}

/// Limits the memory of this process, so that a task that is too large cannot freeze the machine.
/// At the limit, a program that has installed [`Allocator`](super::Allocator) says so and exits with 1.
pub fn limit_memory(bytes: u64) -> Result<()> {
    bdl_process::exit_when_out_of_memory("result: out-of-memory\n", 1);
    Ok(bdl_process::limit_own_memory(bytes)?)
}

impl fmt::Display for Plan {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.iter().try_for_each(|step| writeln!(formatter, "{step}"))?;
        let kind = if self.unit_cost { "unit" } else { "general" };
        writeln!(formatter, "; cost = {} ({kind} cost)", self.cost)
    }
}
