//! Estimates of the cost from a state to the goal.

mod blind;
mod landmark_cut;
mod queue;
mod relaxation;
mod relaxed_plan;

use bdl_ground::{Cost, Fact, Operator};
pub(crate) use blind::Blind;
pub(crate) use landmark_cut::LandmarkCut;
pub(crate) use relaxation::Relaxation;
pub(crate) use relaxed_plan::{Estimate, RelaxedPlan};

/// The cost of what cannot be reached. Sums stop just below it.
const INFINITE: Cost = Cost::MAX;

#[inline]
fn sum(a: Cost, b: Cost) -> Cost {
    a.saturating_add(b).min(INFINITE - 1)
}

/// The rules that pass a test, gathered in `buffer`. Which do is too erratic for the processor to
/// predict, so this does without a branch.
#[inline]
fn select<'a>(
    rules: &[u32],
    buffer: &'a mut [u32],
    mut test: impl FnMut(u32) -> bool,
) -> &'a [u32] {
    let mut count = 0;
    for &rule in rules {
        buffer[count] = rule;
        count += usize::from(test(rule));
    }
    &buffer[..count]
}

/// Methods other than `evaluate` speak of the state that was evaluated last.
pub(crate) trait Heuristic {
    /// The estimate for a state, or `None` if no plan starts there.
    fn evaluate(&mut self, state: &[Fact]) -> Option<Cost>;

    /// Whether an applicable operator looks like a step towards the goal.
    fn is_helpful(&mut self, operator: Operator) -> bool;

    /// Whether `fall` knows enough to stand in for an evaluation.
    fn bounds_successors(&self) -> bool {
        false
    }

    /// By how much the estimate must be lowered to stay admissible after an operator.
    fn fall(&self, _operator: Operator) -> Cost {
        INFINITE
    }

    /// The effort of all evaluations so far, in steps of an inner loop, if it is counted.
    fn effort(&self) -> u64 {
        0
    }
}
