//! The values of fluents, in exact arithmetic.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use crate::{Arithmetic, Atom, Domain, Expression, Facts, ObjectId, Problem, Update};

/// Squaring a fluent doubles its length, so a short plan can ask for any amount of memory.
const MAX_BITS: u64 = 1 << 16;

pub(super) struct Numbers<'a> {
    problem: &'a Problem,
    /// Every fluent that has been read or changed.
    fluents: Facts,
    values: Vec<Option<BigRational>>,
    /// The steps so far.
    pub(super) total_time: usize,
    /// Whether a number has grown too long, so that later answers mean nothing.
    pub(super) has_overflowed: bool,
    buffer: Vec<ObjectId>,
}

/// What a step does to one fluent.
#[derive(PartialEq)]
pub(super) struct Change {
    pub(super) fluent: u32,
    /// Only such changes can be made together, since their order makes no difference.
    pub(super) is_additive: bool,
    amount: BigRational,
}

impl<'a> Numbers<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        let (fluents, values, buffer) = Default::default();
        Self { problem, fluents, values, total_time: 0, has_overflowed: false, buffer }
    }

    pub(super) fn fluent(&mut self, atom: &Atom, binding: &[ObjectId]) -> u32 {
        let arguments = atom.arguments(binding, &mut self.buffer);
        let id = self.fluents.insert(atom.symbol, arguments);
        if id as usize == self.values.len() {
            self.values.push(self.problem.initial_value(atom.symbol, arguments).map(exact));
        }
        id
    }

    pub(super) fn show(&self, fluent: u32, domain: &Domain) -> String {
        let (function, arguments) = self.fluents.get(fluent);
        self.problem.show(domain.functions.name(function), arguments)
    }

    /// `None` if it has a fluent without a value, or divides by zero.
    pub(super) fn evaluate(
        &mut self,
        expression: &Expression,
        binding: &[ObjectId],
    ) -> Option<BigRational> {
        match expression {
            Expression::Number(number) => Some(exact(*number)),
            Expression::Function(atom) => {
                let fluent = self.fluent(atom, binding);
                self.values[fluent as usize].clone()
            }
            Expression::TotalTime => Some(BigInt::from(self.total_time).into()),
            Expression::Operation(operation, operands) => {
                let first = self.evaluate(&operands[0], binding)?;
                if let (Arithmetic::Subtract, 1) = (operation, operands.len()) {
                    return Some(-first);
                }
                operands[1..].iter().try_fold(first, |left, operand| {
                    let right = self.evaluate(operand, binding)?;
                    self.compute(*operation, left, right)
                })
            }
        }
    }

    fn compute(
        &mut self,
        operation: Arithmetic,
        left: BigRational,
        right: BigRational,
    ) -> Option<BigRational> {
        let result = match operation {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide if right.is_zero() => return None,
            Arithmetic::Divide => left / right,
        };
        self.has_overflowed |= result.numer().bits().max(result.denom().bits()) > MAX_BITS;
        Some(result).filter(|_| !self.has_overflowed)
    }

    /// `None` if the fluent would have no value afterwards.
    pub(super) fn change(
        &mut self,
        update: Update,
        fluent: u32,
        amount: &Expression,
        binding: &[ObjectId],
    ) -> Option<Change> {
        let amount = self.evaluate(amount, binding)?;
        let (is_additive, amount) = match (update, self.values[fluent as usize].clone()) {
            (Update::Assign, _) => (false, amount),
            (_, None) => return None,
            (Update::Increase, _) => (true, amount),
            (Update::Decrease, _) => (true, -amount),
            (Update::ScaleUp, Some(old)) => {
                (false, self.compute(Arithmetic::Multiply, old, amount)?)
            }
            (Update::ScaleDown, Some(old)) => {
                (false, self.compute(Arithmetic::Divide, old, amount)?)
            }
        };
        Some(Change { fluent, is_additive, amount })
    }

    pub(super) fn apply(&mut self, Change { fluent, is_additive, amount }: &Change) {
        self.values[*fluent as usize] =
            match self.values[*fluent as usize].take().filter(|_| *is_additive) {
                Some(old) => self.compute(Arithmetic::Add, old, amount.clone()),
                None => Some(amount.clone()),
            };
    }

    /// Each fluent that was looked at and has a value, with the nearest `f64`.
    pub(super) fn rounded(&self) -> impl Iterator<Item = (u32, &[ObjectId], f64)> {
        let all = self.fluents.iter().zip(&self.values);
        all.filter_map(|((function, arguments), value)| {
            Some((function, arguments, value.as_ref()?.to_f64()?))
        })
    }
}

/// The decimal that a number was read from.
fn exact(number: f64) -> BigRational {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return BigInt::from(number as i64).into();
    }
    let text = number.to_string();
    let places = text.split_once('.').map_or(0, |(_, places)| places.len());
    let digits = text.replace('.', "").parse().expect("a finite number is shown as a decimal");
    BigRational::new(digits, BigInt::from(10).pow(places as u32))
}
