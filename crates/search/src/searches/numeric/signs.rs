//! Proofs that no operator has a negative cost, without which A* could miss a cheaper plan.
//!
//! A cost may depend on the state, as in `price * (request - bought)`. It is shown not to be negative
//! by induction: it is not so at first, and no effect can make it so where its condition holds.

use bdl_ground::{Linear, NumericTask, TOLERANCE, Test};
use rustc_hash::FxHashSet;

use super::changes::Changes;

/// Each claim may rest on others, which could go on for ever.
const DEEPEST_CLAIM: usize = 4;

pub(super) fn has_no_negative_cost(task: &NumericTask) -> bool {
    let (changes, (claimed, order)) = (&Changes::new(task), Default::default());
    let mut proof = Proof { task, changes, claimed, order };
    changes.effects.iter().all(|(effect, _)| proof.follows(&effect.cost, &effect.condition, 0))
}

struct Proof<'a> {
    task: &'a NumericTask,
    changes: &'a Changes<'a>,
    /// Expressions that are never negative, if those hold that are being proved.
    claimed: FxHashSet<Linear>,
    /// The same, in the order of their claims.
    order: Vec<Linear>,
}

impl Proof<'_> {
    /// Whether an expression is surely not negative in the reachable states that meet a condition.
    fn follows(&mut self, linear: &Linear, condition: &[Test], depth: usize) -> bool {
        let Some(&(_, first)) = linear.terms.first() else { return !is_negative(linear.constant) };
        // Multiples of one expression are one claim.
        let terms = linear.terms.iter().map(|&(fluent, factor)| (fluent, factor / first.abs()));
        let linear = Linear { constant: linear.constant / first.abs(), terms: terms.collect() };
        let is_implied = |test: &Test| {
            let Test::Inequality(at) = *test else { return false };
            let surplus = &self.task.inequalities[at as usize].surplus;
            let Some(&(fluent, own)) = surplus.terms.first() else { return false };
            let times = linear.factor(fluent) / own;
            times > 0.0 && self.follows(&linear.clone().plus(-times, surplus), &[], depth)
        };
        condition.iter().any(is_implied) || self.is_invariant(linear, depth)
    }

    fn is_invariant(&mut self, linear: Linear, depth: usize) -> bool {
        if self.claimed.contains(&linear) {
            return true;
        }
        let part =
            |&(fluent, factor): &(u32, f64)| factor * self.task.initial_values[fluent as usize];
        let initial = linear.constant + linear.terms.iter().map(part).sum::<f64>();
        if depth == DEEPEST_CLAIM || is_negative(initial) {
            return false;
        }
        let earlier = self.order.len();
        self.claimed.insert(linear.clone());
        self.order.push(linear.clone());
        let holds = self.changes.of(&linear).into_iter().all(|at| {
            let (effect, is_alone) = self.changes.effects[at as usize];
            let (rise, condition) = (effect.rise(&linear), &effect.condition);
            // What gives an expression its first value does not raise it from anywhere.
            let has_rise = !initial.is_nan() || !effect.sets(&linear);
            has_rise && self.follows(&rise, condition, depth + 1)
                || is_alone && self.follows(&rise.plus(1.0, &linear), condition, depth + 1)
        });
        if !holds {
            self.order.drain(earlier..).for_each(|claim| _ = self.claimed.remove(&claim));
        }
        holds
    }
}

/// What has no value is not negative, as it keeps its operator from applying.
fn is_negative(value: f64) -> bool {
    value < -TOLERANCE
}
