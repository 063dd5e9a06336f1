//! One expression over named numbers, outside any spec.

use bdl_source::{Diagnostic, Span};

use super::{Checker, Place, expression::mismatch};
use crate::{
    Real, Type, Value,
    evaluate::{Arithmetic, Expression, Frame, Number},
};

/// An expression such as `pruned / seen`, in which every name stands for a measured number.
#[derive(Clone, Debug)]
pub struct Formula {
    names: Vec<String>,
    expression: Expression,
}

impl Formula {
    /// Reads a number or a condition.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let syntax = bdl_grammar::parse_expression(text)?;
        let mut checker = Checker::new(text, &[]);
        checker.enter(Place::Formula);
        let expression = checker.expression(&syntax)?;
        if !checker.attributes.is_empty() {
            let message = "`linear` and `choice` have a meaning only in a spec";
            return Err(Diagnostic::new(syntax.span, message));
        } else if expression.ty() == Type::Text {
            return Err(mismatch(&syntax, Type::Real, Type::Text));
        }
        Ok(Self { names: checker.all_names.into_iter().map(str::to_owned).collect(), expression })
    }

    /// The names that it uses, each once.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Its value, given one for each of its [`names`](Self::names). A condition is 1 or 0. There is
    /// none if it needs a value that is absent, divides by zero, or passes the range of a [`Real`].
    pub fn value(&self, inputs: impl IntoIterator<Item = Option<f64>>) -> Option<f64> {
        let slots = inputs.into_iter().flat_map(|input| match input.and_then(Real::nearest) {
            Some(number) => [Value::Real(number), Value::Int(1)],
            None => [Value::Int(0), Value::Int(0)],
        });
        let frame = Frame { slots: &slots.collect::<Vec<_>>(), rounds: true, ..Frame::default() };
        frame.value(&self.expression).ok()?.to_f64()
    }
}

impl<'a> Checker<'a> {
    /// Each name has two slots, and stands for their quotient. So an absent value, which is 0 / 0,
    /// does harm only in a branch that is taken.
    pub(super) fn input(&mut self, name: &'a str, span: Span) -> Expression {
        let index = self.all_names.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.all_names.push(name);
            self.all_names.len() - 1
        });
        let slots = Box::new([2 * index, 2 * index + 1].map(Number::Slot));
        Expression::Real(Number::Arithmetic(Arithmetic::Divide, slots, span))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str, inputs: &[Option<f64>]) -> Option<f64> {
        Formula::parse(text).unwrap().value(inputs.iter().copied())
    }

    #[test]
    fn a_value_is_absent_only_if_it_cannot_be_computed() {
        let penalised = "if solved == 1 then time else 10 * limit";
        assert_eq!(value(penalised, &[Some(0.0), None, Some(1800.0)]), Some(18000.0));
        assert_eq!(value(penalised, &[Some(1.0), None, Some(1800.0)]), None);
        assert_eq!(value("a / b", &[Some(1.0), Some(0.0)]), None);
        assert_eq!(value("floor(size * 100) + size", &[Some(0.29)]), Some(29.29));
        assert_eq!(value(" step > 2\n", &[Some(3.0)]), Some(1.0));
    }

    #[test]
    fn measurements_with_many_digits_are_rounded_and_not_lost() {
        let [a, b, c] = [0.123_456_789_012_345_67, 98_765_432_109.0, 3.141_592_653_589_793e-5];
        let found = value("a * a / c + c / b - b / a", &[Some(a), Some(c), Some(b)]).unwrap();
        assert!((found / (a * a / c + c / b - b / a) - 1.0).abs() < 1e-12);
    }

    #[test]
    fn only_numbers_and_conditions_are_formulas() {
        for text in ["", "a +", "a b", "\"a\"", "choice(1, 2)", "base(a)", "a\nsize 3"] {
            assert!(Formula::parse(text).is_err(), "{text}");
        }
    }
}
