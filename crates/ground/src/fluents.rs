//! Instantiating the numeric parts of a rule as linear expressions.

use bdl_pddl::{Arithmetic, Atom, Domain, Expression, Facts, ObjectId, Problem, Update};

use crate::{GroundError, Linear, Result};

const NOT_LINEAR: GroundError = GroundError::Unsupported("expressions that are not linear");

/// The ground fluents that have been mentioned, of the functions that some action changes.
#[derive(Default)]
pub(crate) struct Fluents {
    is_static: Vec<bool>,
    atoms: Facts,
    /// NaN where there is no value.
    pub(crate) initial: Vec<f64>,
    buffer: Vec<ObjectId>,
}

/// A change to a fluent, by an expression over the state before it.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// What changes.
    pub fluent: u32,
    /// Whether the value is added to the old one, or replaces it.
    pub is_additive: bool,
    /// The value.
    pub value: Linear,
}

impl Assignment {
    /// The new value less the old one.
    pub fn difference(&self) -> Linear {
        self.value
            .clone()
            .plus(if self.is_additive { 0.0 } else { -1.0 }, &Linear::fluent(self.fluent))
    }
}

impl Fluents {
    /// The fluent that stands for the length of the plan.
    pub(crate) const TOTAL_TIME: u32 = 0;

    pub(crate) fn new(domain: &Domain) -> Self {
        let mut fluents =
            Self { is_static: domain.static_functions(), initial: vec![0.0], ..Self::default() };
        fluents.atoms.insert(u32::MAX, &[]);
        fluents
    }

    pub(crate) fn linear(
        &mut self,
        expression: &Expression,
        problem: &Problem,
        binding: &[ObjectId],
    ) -> Result<Linear> {
        let (operation, operands) = match expression {
            Expression::Number(number) => return Ok(Linear::constant(*number)),
            Expression::TotalTime => return Ok(Linear::fluent(Self::TOTAL_TIME)),
            Expression::Function(atom) if self.is_static[atom.symbol as usize] => {
                let value =
                    problem.initial_value(atom.symbol, atom.arguments(binding, &mut self.buffer));
                return Ok(Linear::constant(value.unwrap_or(f64::NAN)));
            }
            Expression::Function(atom) => {
                return Ok(Linear::fluent(self.find(atom, problem, binding)));
            }
            Expression::Operation(operation, operands) => (*operation, operands),
        };
        let first = self.linear(&operands[0], problem, binding)?;
        if let (Arithmetic::Subtract, 1) = (operation, operands.len()) {
            return Ok(first.times(-1.0));
        }
        operands[1..].iter().try_fold(first, |left, right| {
            combine(operation, left, &self.linear(right, problem, binding)?)
        })
    }

    pub(crate) fn assignment(
        &mut self,
        (update, atom, amount): (Update, &Atom, &Expression),
        problem: &Problem,
        binding: &[ObjectId],
    ) -> Result<Assignment> {
        let (fluent, amount) =
            (self.find(atom, problem, binding), self.linear(amount, problem, binding)?);
        let (is_additive, value) = match update {
            Update::Assign => (false, amount),
            Update::Increase => (true, amount),
            Update::Decrease => (true, amount.times(-1.0)),
            Update::ScaleUp => {
                (false, combine(Arithmetic::Multiply, Linear::fluent(fluent), &amount)?)
            }
            Update::ScaleDown => {
                (false, combine(Arithmetic::Divide, Linear::fluent(fluent), &amount)?)
            }
        };
        Ok(Assignment { fluent, is_additive, value })
    }

    fn find(&mut self, atom: &Atom, problem: &Problem, binding: &[ObjectId]) -> u32 {
        let arguments = atom.arguments(binding, &mut self.buffer);
        let id = self.atoms.insert(atom.symbol, arguments);
        if id as usize == self.initial.len() {
            self.initial.push(problem.initial_value(atom.symbol, arguments).unwrap_or(f64::NAN));
        }
        id
    }
}

fn combine(operation: Arithmetic, left: Linear, right: &Linear) -> Result<Linear> {
    Ok(match (operation, left.as_constant(), right.as_constant()) {
        (Arithmetic::Add, ..) => left.plus(1.0, right),
        (Arithmetic::Subtract, ..) => left.plus(-1.0, right),
        (Arithmetic::Multiply, _, Some(factor)) => left.times(factor),
        (Arithmetic::Multiply, Some(factor), _) => right.times(factor),
        (Arithmetic::Divide, _, Some(0.0)) => Linear::constant(f64::NAN),
        (Arithmetic::Divide, _, Some(divisor)) => left.times(divisor.recip()),
        (Arithmetic::Multiply | Arithmetic::Divide, _, None) => return Err(NOT_LINEAR),
    })
}
