//! Conditions and effects.
//!
//! Each variable of an action, axiom or goal has a slot of its own, so one flat *binding*, an
//! object per slot, serves all the quantifiers in it.

use crate::{ObjectId, TypeId};

/// A precondition, goal, or body of an axiom. `imply` is read as the disjunction that it stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// The atom holds.
    Atom(Atom),
    /// Both terms are the same object.
    Equal(Term, Term),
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

    /// Calls `visit` on this condition and all within it, saying whether each is positive, that is,
    /// under an even number of negations.
    pub fn walk<'a>(&'a self, positive: bool, visit: &mut impl FnMut(&'a Condition, bool)) {
        visit(self, positive);
        match self {
            Self::Atom(_) | Self::Equal(..) => {}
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
    Cost(Amount),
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

/// What an action costs.
#[derive(Clone, Debug, PartialEq)]
pub enum Amount {
    /// A number that is not negative.
    Number(f64),
    /// The value that the problem gives to a function.
    Function(Atom),
}

/// Costs are decimals. Rounding their sum to nine places removes the noise of binary fractions.
pub fn round_cost(sum: f64) -> f64 {
    const PRECISION: f64 = 1e9;
    if sum.fract() == 0.0 { sum } else { (sum * PRECISION).round() / PRECISION }
}

/// A predicate or function with arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    /// The number of the predicate or function.
    pub symbol: u32,
    /// Its arguments.
    pub terms: Vec<Term>,
}

impl Atom {
    /// The atom's arguments under a binding, which are written to `buffer`.
    #[inline]
    pub fn arguments<'a>(
        &self,
        binding: &[ObjectId],
        buffer: &'a mut Vec<ObjectId>,
    ) -> &'a [ObjectId] {
        buffer.clear();
        buffer.extend(self.terms.iter().map(|term| term.object(binding)));
        buffer
    }
}

/// An argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    /// The variable with this slot.
    Variable(u32),
    /// An object or constant.
    Object(ObjectId),
}

impl Term {
    /// The object that the term stands for under a binding.
    #[inline]
    pub fn object(self, binding: &[ObjectId]) -> ObjectId {
        match self {
            Self::Variable(slot) => binding[slot as usize],
            Self::Object(object) => object,
        }
    }
}

/// A parameter or quantified variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its name, with the question mark.
    pub name: Box<str>,
    /// Its place in a binding. Parameters come first.
    pub slot: u32,
    /// It ranges over the objects of any of these types. There are several only with `either`.
    pub types: Vec<TypeId>,
}
