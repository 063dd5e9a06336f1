//! What a spec says about single tasks: `require`, `size` and `quota`.

use std::collections::BTreeSet;

use bdl_source::Span;

use crate::evaluate::{Arithmetic, Comparison, Condition, Number};

#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    pub(crate) requires: Vec<Rule>,
    pub(crate) for_every_task: Vec<Rule>,
    /// In order of step.
    pub(crate) at_step: Vec<(i64, Rule)>,
    pub(crate) quotas: Vec<Quota>,
    pub(crate) size: Option<(Number, Span)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) condition: Condition,
    pub(crate) span: Span,
    pub(crate) reason: Option<String>,
    /// The slots that the condition names.
    pub(crate) mentions: BTreeSet<usize>,
}

/// A wish that some of a set's tasks meet a condition.
#[derive(Clone, Debug)]
pub struct Quota {
    /// The least number of tasks.
    pub count: usize,
    /// The whole statement: `quota 5 where ports > 2`.
    pub text: String,
    pub(crate) rule: Rule,
}

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn learn_signs(condition: &Condition, known: &mut BTreeSet<usize>) {
    match condition {
        Condition::And(both) => both.iter().for_each(|part| learn_signs(part, known)),
        Condition::Compare(comparison, sides) => {
            let [left, right] = &**sides;
            let mirrored = (*comparison == Comparison::Equal).then_some((right, left));
            for (side, bound) in [(left, right)].into_iter().chain(mirrored) {
                if let Number::Slot(slot) = side
                    && is_never_negative(bound, known)
                {
                    known.insert(*slot);
                }
            }
        }
        _ => {}
    }
}

fn is_never_negative(number: &Number, known: &BTreeSet<usize>) -> bool {
    let holds = |number| is_never_negative(number, known);
    match number {
        Number::Constant(constant) => constant.numerator() >= 0,
        Number::Slot(slot) => known.contains(slot),
        Number::Arithmetic(operation, operands, _) => {
            *operation != Arithmetic::Subtract && operands.iter().all(holds)
        }
        Number::Min(numbers) => numbers.iter().all(holds),
        Number::Max(numbers) => numbers.iter().any(holds),
        Number::Floor(number) | Number::Ceil(number) | Number::Round(number) => holds(number),
        Number::If(branch) => holds(&branch.then) && holds(&branch.otherwise),
        Number::Step | Number::Base(_) | Number::Slope(_) => false,
    }
}
