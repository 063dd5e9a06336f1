//! The types of expressions.

use bdl_grammar::{Expression as Syntax, Form, Operator, Token};
use bdl_source::Diagnostic;

use super::{Checker, Result, literal};
use crate::{
    ArithmeticError, Real, Track, Type,
    evaluate::{Arithmetic, Branch, Comparison, Condition, Expression, Fault, Number, Text},
    template,
};

const FUNCTIONS: [&str; 10] =
    ["min", "max", "floor", "ceil", "round", "base", "slope", "linear", "choice", "grid"];

impl<'a> Checker<'a> {
    pub(super) fn expression(&mut self, syntax: &Syntax<'a>) -> Result<Expression> {
        Ok(match &syntax.form {
            Form::Number(token) => {
                let (constant, ty) = literal(*token)?;
                numeric(Number::Constant(constant), [ty])
            }
            Form::Bool(truth) => Expression::Bool(Condition::Constant(*truth)),
            Form::Text(text) => {
                let pieces = template::parse(&text.value, self.text, &text.span, |name, span| {
                    Ok(self.resolve(name, span)?.1)
                })?;
                Expression::Text(Text::Template(pieces, text.span.clone()))
            }
            Form::Name(name) => self.name(*name)?,
            Form::Negate(operand) => {
                let zero = (Number::Constant(Real::from(0)), Type::Int);
                arithmetic(Arithmetic::Subtract, [zero, self.number(operand)?], syntax)?
            }
            Form::Not(operand) => Expression::Bool(not(self.condition(operand)?)),
            Form::Binary(operator, operands) => self.binary(syntax, *operator, operands)?,
            Form::If(parts) => self.conditional(parts)?,
            Form::Call(function, arguments) => self.call(syntax, *function, arguments)?,
            Form::Linear(settings) => {
                let slot = self.new_slots(1);
                Expression::slot(self.linear(syntax, settings, slot)?, slot)
            }
            Form::Grid(_) => {
                return Err(Diagnostic::new(syntax.span.clone(), "a `grid` gives two values")
                    .hint("it stands alone after a pair of names: `param (x, y) = grid(...)`"));
            }
        })
    }

    /// An expression that must be an int or a real, and which of the two it is.
    pub(super) fn number(&mut self, syntax: &Syntax<'a>) -> Result<(Number, Type)> {
        let expression = self.expression(syntax)?;
        as_number(expression).map_err(|ty| {
            let error = mismatch(syntax, Type::Real, ty);
            match syntax.form {
                Form::Binary(..)
                    if ty == Type::Bool && !self.text[syntax.span.clone()].starts_with('(') =>
                {
                    error.hint("comparisons do not chain: write `a < b and b < c`")
                }
                _ if ty == Type::Text => error.hint("to join texts, write `\"{a}{b}\"`"),
                _ => error,
            }
        })
    }

    pub(super) fn condition(&mut self, syntax: &Syntax<'a>) -> Result<Condition> {
        match self.expression(syntax)? {
            Expression::Bool(condition) => Ok(condition),
            other => Err(mismatch(syntax, Type::Bool, other.ty())),
        }
    }

    fn binary(
        &mut self,
        whole: &Syntax<'a>,
        operator: Operator,
        [left, right]: &[Syntax<'a>; 2],
    ) -> Result<Expression> {
        let calculate = |checker: &mut Self, operation| {
            arithmetic(operation, [checker.number(left)?, checker.number(right)?], whole)
        };
        let conditions = |checker: &mut Self| -> Result<_> {
            Ok(Box::new([checker.condition(left)?, checker.condition(right)?]))
        };
        let compare = |checker: &mut Self, comparison, high, low| -> Result<_> {
            let sides = [checker.number(high)?.0, checker.number(low)?.0];
            Ok(Condition::Compare(comparison, Box::new(sides)))
        };
        Ok(Expression::Bool(match operator {
            Operator::Add => return calculate(self, Arithmetic::Add),
            Operator::Subtract => return calculate(self, Arithmetic::Subtract),
            Operator::Multiply => return calculate(self, Arithmetic::Multiply),
            Operator::Divide => return calculate(self, Arithmetic::Divide),
            Operator::Power => {
                let operands = [self.number(left)?, self.number(right)?];
                let is_whole = operands.iter().all(|(_, ty)| *ty == Type::Int);
                let power = if is_whole { Arithmetic::WholePower } else { Arithmetic::Power };
                return arithmetic(power, operands, whole);
            }
            Operator::Or => Condition::Or(conditions(self)?),
            Operator::And => Condition::And(conditions(self)?),
            Operator::Equal => self.equality(left, right)?,
            Operator::Unequal => not(self.equality(left, right)?),
            Operator::Greater => compare(self, Comparison::Greater, left, right)?,
            Operator::AtLeast => compare(self, Comparison::AtLeast, left, right)?,
            Operator::Less => compare(self, Comparison::Greater, right, left)?,
            Operator::AtMost => compare(self, Comparison::AtLeast, right, left)?,
        }))
    }

    fn equality(&mut self, left: &Syntax<'a>, right: &Syntax<'a>) -> Result<Condition> {
        for (name, text) in [(left, right), (right, left)] {
            if let (Form::Name(Token { text: "track", .. }), Form::Text(text)) =
                (&name.form, &text.form)
                && !Track::ALL.iter().any(|track| track.name() == text.value)
            {
                return Err(Diagnostic::new(text.span.clone(), "there is no such track")
                    .hint("`track` is \"optimal\" or \"agile\""));
            }
        }
        Ok(match self.alike(left, right)? {
            Alike::Numbers(sides, _) => Condition::Compare(Comparison::Equal, Box::new(sides)),
            Alike::Conditions(sides) => Condition::SameTruth(Box::new(sides)),
            Alike::Texts(sides) => Condition::SameText(Box::new(sides)),
        })
    }

    fn conditional(
        &mut self,
        [condition, then, otherwise]: &[Syntax<'a>; 3],
    ) -> Result<Expression> {
        fn branch<T>(condition: Condition, [then, otherwise]: [T; 2]) -> Box<Branch<T>> {
            Box::new(Branch { condition, then, otherwise })
        }
        let condition = self.condition(condition)?;
        Ok(match self.alike(then, otherwise)? {
            Alike::Numbers(both, types) => numeric(Number::If(branch(condition, both)), types),
            Alike::Conditions(both) => Expression::Bool(Condition::If(branch(condition, both))),
            Alike::Texts(both) => Expression::Text(Text::If(branch(condition, both))),
        })
    }

    fn alike(&mut self, first: &Syntax<'a>, second: &Syntax<'a>) -> Result<Alike> {
        let (a, b) = (self.expression(first)?, self.expression(second)?);
        let types = [a.ty(), b.ty()];
        match (a, b) {
            (Expression::Bool(a), Expression::Bool(b)) => Ok(Alike::Conditions([a, b])),
            (Expression::Text(a), Expression::Text(b)) => Ok(Alike::Texts([a, b])),
            (a, b) => match (as_number(a), as_number(b)) {
                (Ok((a, _)), Ok((b, _))) => Ok(Alike::Numbers([a, b], types)),
                _ => Err(mismatch(second, types[0], types[1])),
            },
        }
    }

    fn call(
        &mut self,
        whole: &Syntax<'a>,
        function: Token<'a>,
        arguments: &[Syntax<'a>],
    ) -> Result<Expression> {
        let takes = |what| {
            Err(Diagnostic::new(whole.span.clone(), format!("`{}` takes {what}", function.text)))
        };
        Ok(match (function.text, arguments) {
            ("choice", _) => self.choice(whole, arguments)?,
            ("base", _) => Expression::Int(Number::Base(self.line(function, arguments)?)),
            ("slope", _) => Expression::Real(Number::Slope(self.line(function, arguments)?)),
            ("floor", [only]) => Expression::Int(Number::Floor(Box::new(self.number(only)?.0))),
            ("ceil", [only]) => Expression::Int(Number::Ceil(Box::new(self.number(only)?.0))),
            ("round", [only]) => Expression::Int(Number::Round(Box::new(self.number(only)?.0))),
            ("floor" | "ceil" | "round", _) => return takes("one number"),
            ("min" | "max", [_]) => return takes("two numbers or more"),
            (name @ ("min" | "max"), _) => {
                let checked = arguments.iter().map(|argument| self.number(argument));
                let (numbers, types): (_, Vec<_>) = checked.collect::<Result<_>>()?;
                numeric(
                    if name == "min" { Number::Min(numbers) } else { Number::Max(numbers) },
                    types,
                )
            }
            (name, _) => {
                let error = Diagnostic::new(function.span(), format!("unknown function `{name}`"))
                    .suggest(name, FUNCTIONS);
                return Err(match error.hints.is_empty() {
                    true => error.hint(format!("the functions are {}", FUNCTIONS.join(", "))),
                    false => error,
                });
            }
        })
    }
}

/// Two expressions of one kind.
enum Alike {
    Numbers([Number; 2], [Type; 2]),
    Conditions([Condition; 2]),
    Texts([Text; 2]),
}

/// Constants are computed at once, so that their faults show when the spec is read.
fn arithmetic(
    operation: Arithmetic,
    [(left, left_type), (right, right_type)]: [(Number, Type); 2],
    Syntax { span, .. }: &Syntax<'_>,
) -> Result<Expression> {
    let divides = operation == Arithmetic::Divide;
    let number = match (left, right) {
        (Number::Constant(left), Number::Constant(right)) => {
            Number::Constant(operation.apply(left, right, span)?)
        }
        (_, Number::Constant(right)) if divides && right == Real::from(0) => {
            return Err(Fault(span.clone(), ArithmeticError::DivisionByZero).into());
        }
        (left, right) => Number::Arithmetic(operation, Box::new([left, right]), span.clone()),
    };
    Ok(if divides { Expression::Real(number) } else { numeric(number, [left_type, right_type]) })
}

/// A number is an int if all its operands are.
fn numeric(number: Number, operands: impl IntoIterator<Item = Type>) -> Expression {
    let is_whole = operands.into_iter().all(|ty| ty == Type::Int);
    if is_whole { Expression::Int(number) } else { Expression::Real(number) }
}

fn as_number(expression: Expression) -> std::result::Result<(Number, Type), Type> {
    match expression {
        Expression::Int(number) => Ok((number, Type::Int)),
        Expression::Real(number) => Ok((number, Type::Real)),
        other => Err(other.ty()),
    }
}

fn not(condition: Condition) -> Condition {
    Condition::Not(Box::new(condition))
}

pub(super) fn mismatch(syntax: &Syntax<'_>, expected: Type, found: Type) -> Diagnostic {
    let noun = |ty| match ty {
        Type::Int | Type::Real => "a number",
        Type::Bool => "a condition",
        Type::Text => "a text",
    };
    let message = format!("expected {}, found {}", noun(expected), noun(found));
    Diagnostic::new(syntax.span.clone(), message).label(format!("this has type {found}"))
}
