//! Checked expressions and their evaluation. There is a tree for each kind of result, and names
//! have become slots, so nothing is left to go wrong but the arithmetic.

use std::{borrow::Cow, cmp::Ordering};

use bdl_source::{Diagnostic, Span};

use crate::{ArithmeticError, Real, Setting, Track, Type, Value, template::Piece};

/// How the values of a step follow from the attributes. The first slots hold the params, so a
/// task's [`crate::Parameters`] serve as the slots of an expression over params only.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(crate) slots: usize,
    /// Where each attribute puts its value. A grid also fills the slot after that.
    pub(crate) inputs: Vec<usize>,
    /// The declarations that depend on no `linear` or `grid`, with their slots.
    pub(crate) once: Vec<(usize, Expression)>,
    pub(crate) each_step: Vec<(usize, Expression)>,
    /// The share of `accelerate`, which is the same at every step.
    pub(crate) acceleration: Option<Number>,
}

#[derive(Clone, Debug)]
pub(crate) enum Expression {
    Int(Number),
    Real(Number),
    Bool(Condition),
    Text(Text),
}

#[derive(Clone, Debug)]
pub(crate) enum Number {
    Constant(Real),
    Slot(usize),
    Step,
    /// Of the attribute at this position.
    Base(usize),
    Slope(usize),
    Arithmetic(Arithmetic, Box<[Number; 2]>, Span),
    Min(Vec<Number>),
    Max(Vec<Number>),
    Floor(Box<Number>),
    Ceil(Box<Number>),
    Round(Box<Number>),
    If(Box<Branch<Number>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    /// Of two ints, so that the result must be one.
    WholePower,
}

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Constant(bool),
    Slot(usize),
    Not(Box<Condition>),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
    Compare(Comparison, Box<[Number; 2]>),
    SameTruth(Box<[Condition; 2]>),
    SameText(Box<[Text; 2]>),
    If(Box<Branch<Condition>>),
}

/// The checker turns `a < b` into `b > a`, and `a != b` into `not a == b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Greater,
    AtLeast,
}

#[derive(Clone, Debug)]
pub(crate) enum Text {
    Slot(usize),
    Track,
    Template(Vec<Piece<usize>>, Span),
    If(Box<Branch<Text>>),
}

#[derive(Clone, Debug)]
pub(crate) struct Branch<T> {
    pub(crate) condition: Condition,
    pub(crate) then: T,
    pub(crate) otherwise: T,
}

/// All that an expression can refer to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Frame<'a> {
    pub(crate) slots: &'a [Value],
    pub(crate) settings: &'a [Setting],
    pub(crate) step: i64,
    pub(crate) track: Track,
    /// Whether a result with too many digits is rounded, as suits measurements, or is a fault.
    pub(crate) rounds: bool,
}

/// A calculation without a result, and where it is written.
#[derive(Debug)]
pub(crate) struct Fault(pub(crate) Span, pub(crate) ArithmeticError);

impl From<Fault> for Diagnostic {
    fn from(Fault(span, error): Fault) -> Self {
        Self::new(span, error.to_string())
    }
}

/// Without a bound, a few lines that each double a text would fill the memory.
const MAX_TEXT_BYTES: usize = 4096;
const CHECKED: &str = "the checker has settled the type of each slot";

impl Expression {
    pub(crate) fn slot(ty: Type, slot: usize) -> Self {
        match ty {
            Type::Int => Self::Int(Number::Slot(slot)),
            Type::Real => Self::Real(Number::Slot(slot)),
            Type::Bool => Self::Bool(Condition::Slot(slot)),
            Type::Text => Self::Text(Text::Slot(slot)),
        }
    }

    pub(crate) fn ty(&self) -> Type {
        match self {
            Self::Int(_) => Type::Int,
            Self::Real(_) => Type::Real,
            Self::Bool(_) => Type::Bool,
            Self::Text(_) => Type::Text,
        }
    }
}

impl Arithmetic {
    pub(crate) fn apply(self, left: Real, right: Real, span: &Span) -> Result<Real, Fault> {
        let result = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div(right),
            Self::WholePower if right.numerator() < 0 => Err(ArithmeticError::NegativeExponent),
            Self::Power | Self::WholePower => left.checked_pow(right),
        };
        result.map_err(|error| Fault(span.clone(), error))
    }

    fn rounded(self, left: Real, right: Real) -> Option<Real> {
        let (left, right) = (left.to_f64(), right.to_f64());
        Real::nearest(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            // A power is rounded in any case.
            Self::Power | Self::WholePower => return None,
        })
    }
}

impl Frame<'_> {
    pub(crate) fn value(&self, expression: &Expression) -> Result<Value, Fault> {
        Ok(match expression {
            Expression::Int(number) => Value::Int(self.number(number)?.floor()),
            Expression::Real(number) => Value::Real(self.number(number)?),
            Expression::Bool(condition) => Value::Bool(self.holds(condition)?),
            Expression::Text(text) => Value::Text(self.text(text)?.into()),
        })
    }

    /// Most operands are leaves, which are not worth a call.
    #[inline]
    pub(crate) fn number(&self, number: &Number) -> Result<Real, Fault> {
        match number {
            Number::Constant(constant) => Ok(*constant),
            Number::Slot(slot) => Ok(self.slots[*slot].to_real().expect(CHECKED)),
            _ => self.calculate(number),
        }
    }

    fn calculate(&self, number: &Number) -> Result<Real, Fault> {
        let extreme = |numbers: &[Number], pick: fn(Real, Real) -> Real| {
            let first = self.number(&numbers[0])?;
            numbers[1..].iter().try_fold(first, |best, next| Ok(pick(best, self.number(next)?)))
        };
        Ok(match number {
            Number::Constant(_) | Number::Slot(_) => self.number(number)?,
            Number::Step => self.step.into(),
            Number::Base(attribute) => self.settings[*attribute].line().0.into(),
            Number::Slope(attribute) => Real::from_hundredths(self.settings[*attribute].line().1),
            Number::Arithmetic(operation, operands, span) => {
                let (left, right) = (self.number(&operands[0])?, self.number(&operands[1])?);
                operation.apply(left, right, span).or_else(|fault| {
                    operation.rounded(left, right).filter(|_| self.rounds).ok_or(fault)
                })?
            }
            Number::Min(numbers) => extreme(numbers, Real::min)?,
            Number::Max(numbers) => extreme(numbers, Real::max)?,
            Number::Floor(number) => self.number(number)?.floor().into(),
            Number::Ceil(number) => self.number(number)?.ceil().into(),
            Number::Round(number) => self.number(number)?.round().into(),
            Number::If(branch) => self.number(self.taken(branch)?)?,
        })
    }

    pub(crate) fn holds(&self, condition: &Condition) -> Result<bool, Fault> {
        Ok(match condition {
            Condition::Constant(truth) => *truth,
            Condition::Slot(slot) => self.slots[*slot].to_bool().expect(CHECKED),
            Condition::Not(condition) => !self.holds(condition)?,
            Condition::And(both) => self.holds(&both[0])? && self.holds(&both[1])?,
            Condition::Or(either) => self.holds(&either[0])? || self.holds(&either[1])?,
            Condition::Compare(comparison, sides) => {
                match self.number(&sides[0])?.cmp(&self.number(&sides[1])?) {
                    Ordering::Less => false,
                    Ordering::Equal => *comparison != Comparison::Greater,
                    Ordering::Greater => *comparison != Comparison::Equal,
                }
            }
            Condition::SameTruth(sides) => self.holds(&sides[0])? == self.holds(&sides[1])?,
            Condition::SameText(sides) => self.text(&sides[0])? == self.text(&sides[1])?,
            Condition::If(branch) => self.holds(self.taken(branch)?)?,
        })
    }

    fn text<'a>(&'a self, text: &'a Text) -> Result<Cow<'a, str>, Fault> {
        Ok(match text {
            Text::Slot(slot) => self.slots[*slot].to_text().expect(CHECKED).into(),
            Text::Track => self.track.name().into(),
            Text::Template(pieces, span) => {
                let mut whole = Cow::default();
                for piece in pieces {
                    whole += match piece {
                        Piece::Literal(literal) => Cow::from(literal),
                        Piece::Hole(slot) => Cow::from(self.slots[*slot].filled_in()),
                    };
                    if whole.len() > MAX_TEXT_BYTES {
                        return Err(Fault(span.clone(), ArithmeticError::Overflow));
                    }
                }
                whole
            }
            Text::If(branch) => self.text(self.taken(branch)?)?,
        })
    }

    fn taken<'b, T>(&self, branch: &'b Branch<T>) -> Result<&'b T, Fault> {
        Ok(if self.holds(&branch.condition)? { &branch.then } else { &branch.otherwise })
    }
}
