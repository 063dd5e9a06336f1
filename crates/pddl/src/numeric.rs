//! The numbers of PDDL 2.1: expressions, and what compares them, changes fluents by them and minimises them.

use std::cmp::Ordering;

use crate::Atom;

/// A number that may depend on the state.
#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// It stands for the shortest decimal that reads as it, and so for what was written.
    Number(f64),
    /// The value of a function.
    Function(Atom),
    /// The length of the plan. Only a metric has it.
    TotalTime,
    /// The operands from left to right. A lone one of [`Arithmetic::Subtract`] is negated.
    Operation(Arithmetic, Vec<Expression>),
}

/// An operation on numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// A relation between numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Comparator {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
}

/// A way to change a fluent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Update {
    Assign,
    Increase,
    Decrease,
    ScaleUp,
    ScaleDown,
}

/// What makes a plan for a numeric task good.
#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    /// Whether more is better. A plan's cost is then the negated value.
    pub is_maximized: bool,
    /// It is evaluated in the last state.
    pub expression: Expression,
}

impl Expression {
    /// Calls `visit` on each function in it.
    pub fn functions<'a>(&'a self, visit: &mut impl FnMut(&'a Atom)) {
        match self {
            Self::Function(atom) => visit(atom),
            Self::Operation(_, operands) => operands.iter().for_each(|it| it.functions(visit)),
            Self::Number(_) | Self::TotalTime => {}
        }
    }
}

impl Arithmetic {
    pub(crate) const ALL: [Self; 4] = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide];

    /// How PDDL writes it.
    pub fn word(self) -> &'static str {
        ["+", "-", "*", "/"][self as usize]
    }
}

impl Comparator {
    pub(crate) const ALL: [Self; 5] =
        [Self::Less, Self::AtMost, Self::Equal, Self::AtLeast, Self::Greater];

    /// How PDDL writes it.
    pub fn word(self) -> &'static str {
        ["<", "<=", "=", ">=", ">"][self as usize]
    }

    /// Whether it holds where the left side compares so with the right.
    pub fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::AtLeast => ordering.is_ge(),
            Self::Greater => ordering.is_gt(),
        }
    }
}

impl Update {
    pub(crate) const ALL: [Self; 5] =
        [Self::Assign, Self::Increase, Self::Decrease, Self::ScaleUp, Self::ScaleDown];

    /// How PDDL writes it.
    pub fn word(self) -> &'static str {
        ["assign", "increase", "decrease", "scale-up", "scale-down"][self as usize]
    }
}
