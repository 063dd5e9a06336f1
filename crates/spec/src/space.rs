//! The search space of a spec, and the points in it.

use std::{fmt, ops::RangeInclusive};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Real, Value};

/// Slopes are counted in hundredths, so this is a slope of 1.
pub(crate) const UNIT_SLOPE: i64 = 100;

/// One `linear`, `choice` or `grid` of a spec. It displays as it would be written there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// The name of its declaration, or `grid`, or [`Attribute::ACCELERATION`].
    pub name: String,
    /// The settings that it allows.
    pub range: Range,
}

/// The settings that an [`Attribute`] allows. No range is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Range {
    /// `floor(base + step * slope)`
    Linear {
        /// The values at step 0.
        base: RangeInclusive<i64>,
        /// The growth per step.
        slope: Slopes,
    },
    /// One of these distinct values, through the whole sequence.
    Choice(Vec<Value>),
    /// Two sides: entry `floor(step * slope)` of a list of rectangles in order of area.
    Grid {
        /// The sides of the first entry, which is a square.
        base: RangeInclusive<i64>,
        /// The entries passed per step.
        slope: Slopes,
        /// The most by which the second side may exceed the first.
        skew: RangeInclusive<i64>,
    },
}

/// The slopes that an attribute allows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slopes {
    /// In hundredths. None is negative.
    pub hundredths: RangeInclusive<i64>,
    /// Whether 0 is allowed as well.
    pub may_be_off: bool,
}

/// A point in the search space: one setting for each [`Attribute`], in their order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Configuration(pub Vec<Setting>);

/// The setting of one attribute, with the fields of its [`Range`]. Slopes are in hundredths, and
/// 0 is off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs)]
pub enum Setting {
    Linear {
        base: i64,
        slope: i64,
    },
    /// The position of the value.
    Choice(usize),
    Grid {
        base: i64,
        slope: i64,
        skew: i64,
    },
}

impl Attribute {
    /// The name of the `choice` in an `accelerate` statement. No declaration can have it.
    pub const ACCELERATION: &str = "steps skipped";
}

impl Range {
    /// Whether a setting is of this kind and within these bounds.
    pub fn allows(&self, setting: Setting) -> bool {
        match (self, setting) {
            (Self::Linear { base: bases, slope: slopes }, Setting::Linear { base, slope }) => {
                bases.contains(&base) && slopes.contains(slope)
            }
            (Self::Choice(values), Setting::Choice(index)) => index < values.len(),
            (
                Self::Grid { base: bases, slope: slopes, skew: skews },
                Setting::Grid { base, slope, skew },
            ) => bases.contains(&base) && slopes.contains(slope) && skews.contains(&skew),
            _ => false,
        }
    }

    /// The value that a setting picks, if this is a choice.
    pub(crate) fn value(&self, setting: Setting) -> Option<&Value> {
        match (self, setting) {
            (Self::Choice(values), Setting::Choice(index)) => values.get(index),
            _ => None,
        }
    }

    pub(crate) fn lowest(&self) -> Setting {
        let near_one = |slopes: &Slopes| {
            UNIT_SLOPE.clamp(*slopes.hundredths.start(), *slopes.hundredths.end())
        };
        match self {
            Self::Linear { base, slope } => {
                Setting::Linear { base: *base.start(), slope: near_one(slope) }
            }
            Self::Choice(_) => Setting::Choice(0),
            Self::Grid { base, slope, skew } => {
                Setting::Grid { base: *base.start(), slope: near_one(slope), skew: *skew.start() }
            }
        }
    }
}

impl Slopes {
    /// Whether a slope, in hundredths, is allowed.
    pub fn contains(&self, slope: i64) -> bool {
        self.hundredths.contains(&slope) || (self.may_be_off && slope == 0)
    }
}

impl Setting {
    /// The base and the slope. A choice has neither.
    pub(crate) fn line(self) -> (i64, i64) {
        match self {
            Self::Linear { base, slope } | Self::Grid { base, slope, .. } => (base, slope),
            Self::Choice(_) => (0, 0),
        }
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} = {}", self.name, self.range)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = |range| bounds(range, Real::from);
        let literal = |value: &Value| match value {
            Value::Text(text) => format!("{text:?}"),
            _ => value.to_string(),
        };
        match self {
            Self::Linear { base, slope } => {
                write!(formatter, "linear(base {}, slope {slope})", whole(base))
            }
            Self::Choice(values) => {
                write!(formatter, "choice({})", values.iter().map(literal).format(", "))
            }
            Self::Grid { base, slope, skew } => {
                write!(formatter, "grid(base {}, slope {slope}, skew {})", whole(base), whole(skew))
            }
        }
    }
}

impl fmt::Display for Slopes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let off = if self.may_be_off { "0 or " } else { "" };
        write!(formatter, "{off}{}", bounds(&self.hundredths, Real::from_hundredths))
    }
}

fn bounds(range: &RangeInclusive<i64>, number: fn(i64) -> Real) -> String {
    [range.start(), range.end()].into_iter().dedup().map(|&bound| number(bound)).join("..")
}
