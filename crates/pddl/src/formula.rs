//! Conditions and effects.
//!
//! Each variable of an action, axiom or goal has a slot of its own, so one flat *binding*, an
//! object per slot, serves all the quantifiers in it.

use crate::{Atom, Comparator, Expression, Term, Update, Variable};

/// A precondition, goal, or body of an axiom. `imply` is read as the disjunction that it stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// The atom holds.
    Atom(Atom),
    /// Both terms are the same object.
    Equal(Term, Term),
    /// Two numbers compare so. If one has no value, neither this nor its negation holds.
    Compare(Comparator, Box<[Expression; 2]>),
    /// The condition does not hold.
    Not(Box<Condition>),
    /// All parts hold. No part is itself a conjunction.
    And(Vec<Condition>),
    /// Some part holds.
    Or(Vec<Condition>),
    /// The condition holds for some values of the variables.
    Exists(Vec<Variable>, Box<Condition>),
    /// The condition holds for all values of the variables.
    Forall(Vec<Variable>, Box<Condition>),
}

impl Condition {
    /// The parts of a conjunction, or else the condition itself.
    pub fn conjuncts(&self) -> &[Condition] {
        match self {
            Self::And(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn compares(&self) -> bool {
        let mut found = false;
        self.walk(true, &mut |part, _| found |= matches!(part, Self::Compare(..)));
        found
    }

    /// Calls `visit` on this condition and all within it, saying whether each is positive, that is,
    /// under an even number of negations.
    pub fn walk<'a>(&'a self, positive: bool, visit: &mut impl FnMut(&'a Condition, bool)) {
        visit(self, positive);
        match self {
            Self::Atom(_) | Self::Equal(..) | Self::Compare(..) => {}
            Self::Not(inner) => inner.walk(!positive, visit),
            Self::And(parts) | Self::Or(parts) => {
                parts.iter().for_each(|part| part.walk(positive, visit));
            }
            Self::Exists(_, body) | Self::Forall(_, body) => body.walk(positive, visit),
        }
    }
}

impl Default for Condition {
    fn default() -> Self {
        Self::And(Vec::new())
    }
}

/// One of the things that an action does.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Makes the atom true, even if the same action deletes it.
    Add(Atom),
    /// Makes the atom false.
    Delete(Atom),
    /// Increases `total-cost`.
    Cost(Expression),
    /// Changes a fluent in any other way.
    Update(Update, Atom, Expression),
    /// Has the effects if the condition holds before the action.
    When(Condition, Vec<Effect>),
    /// Has the effects for all values of the variables.
    Forall(Vec<Variable>, Vec<Effect>),
}

impl Effect {
    /// Calls `visit` on this effect and all within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Effect)) {
        visit(self);
        if let Self::When(_, effects) | Self::Forall(_, effects) = self {
            effects.iter().for_each(|effect| effect.walk(visit));
        }
    }
}

/// Costs are decimals. Rounding their sum to nine places removes the noise of binary fractions.
pub fn round_cost(sum: f64) -> f64 {
    const PRECISION: f64 = 1e9;
    if sum.fract() == 0.0 { sum } else { (sum * PRECISION).round() / PRECISION }
}
