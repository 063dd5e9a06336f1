//! Running an embedded planner in this process.

use std::fmt;

use bdl_ground::{GroundError, Limits, Operator};
use bdl_pddl::{Verdict, validate};
use bdl_runs::Outcome;
use bdl_search::{Ending, Planner, Statistics};
use bdl_source::Source;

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
    /// The sum of their costs, or the value of the metric.
    pub cost: f64,
    unit_cost: bool,
}

impl Task {
    /// Grounds the task and searches until there is an answer. Limits are the caller's business.
    pub fn solve(&self, planner: &Planner) -> Attempt {
        self.solve_while(planner, Limits::default(), || true)
    }

    /// The same, but it gives up at a limit of the grounding, or once `go_on` says no.
    pub fn solve_while(
        &self,
        planner: &Planner,
        limits: Limits,
        mut go_on: impl FnMut() -> bool,
    ) -> Attempt {
        let Self { domain, problem, .. } = self;
        let attempt = if problem.is_numeric {
            bdl_ground::ground_numeric(domain, problem, limits).map(|task| {
                Attempt::new(planner.solve_numeric(&task, |_| go_on()), |operators| {
                    self.confirm(
                        operators.iter().map(|&each| task.show(each, domain, problem)).collect(),
                    )
                })
            })
        } else {
            bdl_ground::ground(domain, problem, limits).map(|task| {
                Attempt::new(planner.solve(&task, |_| go_on()), |operators| {
                    let cost: u64 =
                        operators.iter().map(|&each| u64::from(task.costs[each as usize])).sum();
                    Ok(Plan {
                        steps: operators
                            .iter()
                            .map(|&each| task.show(each, domain, problem))
                            .collect(),
                        cost: cost as f64 / f64::from(task.cost_scale),
                        unit_cost: task.costs.iter().all(|&cost| cost == task.cost_scale),
                    })
                })
            })
        };
        attempt.unwrap_or_else(|cause| Attempt::failed(cause, Statistics::default()))
    }

    /// Checks in exact arithmetic what a search has found in floating point.
    fn confirm(&self, steps: Vec<String>) -> Result<Plan, GroundError> {
        match validate(&self.domain, &self.problem, &Source::new("the plan", steps.join("\n"))) {
            Verdict::Valid { cost, .. } => {
                Ok(Plan { steps, cost, unit_cost: self.problem.metric.is_none() })
            }
            _ => Err(GroundError::Unsupported(
                "numbers that differ only after six decimal places, or conflicting effects",
            )),
        }
    }
}

impl Attempt {
    fn new(
        (ending, statistics): (Ending, Statistics),
        plan: impl FnOnce(&[Operator]) -> Result<Plan, GroundError>,
    ) -> Self {
        let ended = |outcome, plan| Self { outcome, plan, cause: None, statistics };
        match ending {
            Ending::Unsupported(feature) => {
                Self::failed(GroundError::Unsupported(feature), statistics)
            }
            Ending::Unsolvable => ended(Outcome::Unsolvable, None),
            Ending::GaveUp => ended(Outcome::GaveUp, None),
            Ending::Solved(operators) => match plan(&operators) {
                Ok(plan) => ended(Outcome::Solved, Some(plan)),
                Err(cause) => Self::failed(cause, statistics),
            },
        }
    }

    fn failed(cause: GroundError, statistics: Statistics) -> Self {
        let outcome = match cause {
            GroundError::Unsolvable => Outcome::Unsolvable,
            GroundError::Unsupported(_) => Outcome::Unsupported,
            GroundError::Limit => Outcome::GaveUp,
        };
        Self { outcome, plan: None, cause: Some(cause), statistics }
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
