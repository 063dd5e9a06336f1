//! The task between instantiation and encoding: rules over the literals of numbered atoms.

use crate::{Assignment, Inequality, Lists, Rules, fluents::Fluents};

/// An atom's number, doubled, plus one if it is negated. A negated effect is a delete.
pub(crate) type Literal = u32;

pub(crate) fn literal(atom: u32, positive: bool) -> Literal {
    atom * 2 + u32::from(!positive)
}

pub(crate) fn atom_of(literal: Literal) -> u32 {
    literal / 2
}

pub(crate) fn is_positive(literal: Literal) -> bool {
    literal.is_multiple_of(2)
}

pub(crate) fn negated(literal: Literal) -> Literal {
    literal ^ 1
}

/// Whether a sorted list has a literal.
pub(crate) fn has(literals: &[Literal], literal: Literal) -> bool {
    literals.binary_search(&literal).is_ok()
}

#[derive(Default)]
pub(crate) struct Propositional {
    /// For each atom, its stratum if it is derived.
    pub(crate) strata: Vec<Option<u32>>,
    /// The predicate of each atom, but for the last ones, which stand for disjunctions and inequalities.
    pub(crate) predicates: Vec<u32>,
    /// The atoms below this number are those of the initial state.
    pub(crate) initial: u32,
    pub(crate) goal: Vec<Literal>,
    pub(crate) rules: Rules,
    pub(crate) roles: Vec<Role>,
    /// For each rule, whether it is still part of the task.
    pub(crate) alive: Vec<bool>,
    /// For each operator, its action name and arguments.
    pub(crate) steps: Lists,
    pub(crate) costs: Vec<f64>,
    /// This and the rest are for numeric tasks.
    pub(crate) fluents: Fluents,
    /// Each with the atom that stands for it, which no rule negates.
    pub(crate) inequalities: Vec<(u32, Inequality)>,
    /// Each with its rule, in the order of the rules.
    pub(crate) assignments: Vec<(u32, Assignment)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// The operator with this index in `steps` and `costs`.
    Operator(u32),
    /// A conditional effect of the operator with this rule number, which it follows at once or
    /// after its other effects. Its conditions include the operator's.
    Effect(u32),
    Axiom,
}

impl Propositional {
    pub(crate) fn atoms(&self) -> usize {
        self.strata.len()
    }

    pub(crate) fn push(&mut self, role: Role, conditions: &[Literal], effects: &[Literal]) {
        self.rules.push(conditions, effects);
        self.roles.push(role);
        self.alive.push(true);
    }

    pub(crate) fn living_rules(&self) -> impl Iterator<Item = u32> {
        (0..self.rules.len() as u32).filter(|&rule| self.alive[rule as usize])
    }

    /// The rule of the operator that a rule is part of, or else the rule itself.
    pub(crate) fn owner(&self, rule: u32) -> u32 {
        match self.roles[rule as usize] {
            Role::Effect(operator) => operator,
            _ => rule,
        }
    }
}
