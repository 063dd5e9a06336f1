//! What came of running a portfolio.

use bdl_exec::Plan;
use bdl_pddl::Step;
use bdl_report::words::number;
use bdl_runs::Outcome;
use serde::Serialize;

/// The best plan, and each member's part.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Solved, or else the most telling of the members' outcomes.
    pub outcome: Outcome,
    /// The best plan.
    pub best: Option<Found>,
    /// The members that were started, in the order in which they ended.
    pub members: Vec<MemberRun>,
}

/// A plan that we have validated.
#[derive(Clone, Debug)]
pub struct Found {
    /// The member that found it.
    pub planner: String,
    /// Its cost and length.
    pub plan: Plan,
    /// Its steps, in order.
    pub steps: Vec<Step>,
    /// As the member wrote it.
    pub text: String,
    /// Whether an optimal member has vouched for it.
    pub is_optimal: bool,
}

/// One member's part.
#[derive(Clone, Debug, Serialize)]
pub struct MemberRun {
    /// Its name.
    pub planner: String,
    /// `None` if it was ended because the portfolio had its answer.
    pub outcome: Option<Outcome>,
    /// Its CPU time.
    pub seconds: f64,
    /// That of its best plan.
    pub cost: Option<f64>,
    /// What went wrong, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(skip)]
    pub(super) is_false_start: bool,
}

impl std::fmt::Display for MemberRun {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let outcome = self.outcome.map_or("stopped".into(), |outcome| outcome.to_string());
        write!(formatter, "{}: {outcome} after {} s", self.planner, number(self.seconds))?;
        self.cost.iter().try_for_each(|&cost| write!(formatter, ", cost {}", number(cost)))?;
        let mut lines = self.cause.iter().flat_map(|cause| cause.lines());
        lines.try_for_each(|line| write!(formatter, "\n  {line}"))
    }
}
