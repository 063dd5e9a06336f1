//! The ground form of a numeric task.

use bdl_pddl::{Domain, Problem};

use crate::{Assignment, Inequality, Linear, Lists, Operator};

/// A task over atoms and fluents, with linear conditions and effects. It has only the atoms and
/// fluents on which a condition or a cost depends.
#[derive(Clone, Debug, Default)]
pub struct NumericTask {
    /// Whether each atom is true at first.
    pub initial_atoms: Vec<bool>,
    /// The first value of each fluent, or NaN if it has none.
    pub initial_values: Vec<f64>,
    /// Those that tests name.
    pub inequalities: Vec<Inequality>,
    /// Those that tests name, each a list of conjunctions. One names only those before it.
    pub disjunctions: Vec<Vec<Vec<Test>>>,
    /// What must hold in the end.
    pub goal: Vec<Test>,
    /// The effects of each operator. The first is unconditional, so its condition is the operator's.
    pub operators: Vec<Vec<NumericEffect>>,
    /// Each operator's action name and arguments.
    pub(crate) steps: Lists,
}

/// A part of a condition. Conjunctions are sorted, which puts the cheapest tests first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Test {
    /// The atom with this number has this truth value.
    Atom(u32, bool),
    /// The inequality with this number holds.
    Inequality(u32),
    /// The disjunction with this number holds.
    Disjunction(u32),
}

/// What an operator does under one condition.
#[derive(Clone, Debug, Default)]
pub struct NumericEffect {
    /// It includes the operator's precondition.
    pub condition: Vec<Test>,
    /// Atoms, and whether each is added or deleted.
    pub atoms: Vec<(u32, bool)>,
    /// The operator does not apply where one gives NaN.
    pub assignments: Vec<Assignment>,
    /// What it adds to the metric. The operator does not apply where that is NaN.
    pub cost: Linear,
}

impl NumericEffect {
    /// What it adds to an expression, in terms of the state before it.
    pub fn rise(&self, linear: &Linear) -> Linear {
        let add =
            |sum: Linear, it: &Assignment| sum.plus(linear.factor(it.fluent), &it.difference());
        self.assignments.iter().fold(Linear::default(), add)
    }

    /// Whether it replaces the value of one of an expression's fluents, rather than add to it.
    pub fn sets(&self, linear: &Linear) -> bool {
        self.assignments.iter().any(|it| !it.is_additive && linear.factor(it.fluent) != 0.0)
    }
}

impl NumericTask {
    /// An operator as a step of a plan: `(move a b)`.
    pub fn show(&self, operator: Operator, domain: &Domain, problem: &Problem) -> String {
        let step = &self.steps[operator];
        problem.show(domain.actions.name(step[0]), &step[1..])
    }
}
