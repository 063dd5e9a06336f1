//! The four types of the language, and their values.

use std::{fmt, sync::Arc};

use crate::Real;

/// The type of a param or an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A whole number.
    Int,
    /// An exact fraction.
    Real,
    /// `true` or `false`.
    Bool,
    /// A text.
    Text,
}

impl Type {
    /// Reads a value of this type as a user would type it on a command line.
    pub fn parse(self, text: &str) -> Option<Value> {
        match self {
            Self::Int => text.trim().parse::<Real>().ok()?.to_int().map(Value::Int),
            Self::Real => text.trim().parse().ok().map(Value::Real),
            Self::Bool => text.trim().to_lowercase().parse().ok().map(Value::Bool),
            Self::Text => Some(Value::Text(text.into())),
        }
    }

    /// The type as a message calls it.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Int => "a whole number",
            Self::Real => "a number",
            Self::Bool => "`true` or `false`",
            Self::Text => "a text",
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Int => "int",
            Self::Real => "real",
            Self::Bool => "bool",
            Self::Text => "text",
        })
    }
}

/// The value of a param. A param of type real is always [`Value::Real`], also when it is whole.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub enum Value {
    Int(i64),
    Real(Real),
    Bool(bool),
    Text(Arc<str>),
}

impl Value {
    /// Its type.
    pub fn ty(&self) -> Type {
        match self {
            Self::Int(_) => Type::Int,
            Self::Real(_) => Type::Real,
            Self::Bool(_) => Type::Bool,
            Self::Text(_) => Type::Text,
        }
    }

    /// The value as a model sees it: `false` is 0, `true` is 1, and a text has no number.
    pub fn to_f64(&self) -> Option<f64> {
        match self {
            Self::Bool(truth) => Some(f64::from(*truth)),
            _ => self.to_real().map(Real::to_f64),
        }
    }

    /// The number, if this is one.
    pub fn to_real(&self) -> Option<Real> {
        match self {
            Self::Int(whole) => Some(Real::from(*whole)),
            Self::Real(real) => Some(*real),
            Self::Bool(_) | Self::Text(_) => None,
        }
    }

    /// The number, if this is an int that `T` can hold.
    pub fn to_int<T: TryFrom<i64>>(&self) -> Option<T> {
        match self {
            Self::Int(whole) => T::try_from(*whole).ok(),
            _ => None,
        }
    }

    /// The truth value, if this is one.
    pub fn to_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(truth) => Some(*truth),
            _ => None,
        }
    }

    /// The text, if this is one.
    pub fn to_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value in JSON. A real that no JSON number holds exactly becomes a string like `"1/3"`.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Int(whole) => (*whole).into(),
            Self::Real(real) if real.survives_f64() => real.to_f64().into(),
            Self::Bool(truth) => (*truth).into(),
            Self::Real(_) | Self::Text(_) => self.to_string().into(),
        }
    }

    /// What `{name}` becomes. Other programs read no fractions, so a real is always a decimal.
    pub(crate) fn filled_in(&self) -> String {
        match self {
            Self::Real(real) => real.to_f64().to_string(),
            _ => self.to_string(),
        }
    }
}

/// What [`Type::parse`] reads back.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(whole) => whole.fmt(formatter),
            Self::Real(real) => real.fmt(formatter),
            Self::Bool(truth) => truth.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}
