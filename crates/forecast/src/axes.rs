//! Tasks as points in a space where times are smooth.

use std::collections::BTreeSet;

use bdl_spec::{Parameters, Value};

/// A choice spans as much of its axis as doubling a size does.
const CHOICE_SPAN: f64 = std::f64::consts::LN_2;

/// Further values of a choice get no axis of their own, and further axes do not interact. That
/// keeps the features few for any spec.
pub(crate) const MOST_AXES: usize = 12;

/// One axis for each number that varies, and one for each value of any other choice.
pub struct Axes(Vec<Axis>);

struct Axis {
    parameter: usize,
    reading: Reading,
}

enum Reading {
    /// The logarithm of a number that grows along a sequence.
    Size { nth: usize },
    /// The logarithm of a chosen number, mapped to the span of a choice.
    Chosen { nth: usize, lowest: f64, unit: f64 },
    /// Whether the parameter has this value.
    Is(Value),
}

impl Axes {
    /// The axes for tasks like the `examples`. `growing` says which parameters may grow.
    pub fn new(growing: &[bool], examples: &[Parameters]) -> Self {
        let axes_of = |(parameter, &grows): (usize, &bool)| {
            let values = examples.iter().map(|task| &task[parameter]).collect();
            readings(&values, grows).into_iter().map(move |reading| Axis { parameter, reading })
        };
        Self(growing.iter().enumerate().flat_map(axes_of).collect())
    }

    /// For each axis, whether it is a size.
    pub(crate) fn sizes(&self) -> Vec<bool> {
        self.0.iter().map(|axis| matches!(axis.reading, Reading::Size { .. })).collect()
    }

    /// Whether a coordinate stands for one value of a choice, and not for a size or for all but one value.
    pub(crate) fn names_a_value(&self, axis: usize, coordinate: f64) -> bool {
        let Axis { parameter, reading } = &self.0[axis];
        let has_two_values = || self.0.iter().filter(|it| it.parameter == *parameter).count() == 1;
        match reading {
            Reading::Size { .. } => false,
            Reading::Chosen { .. } => true,
            Reading::Is(_) => coordinate != 0.0 || has_two_values(),
        }
    }

    /// The point of a task.
    pub fn coordinates(&self, task: &Parameters) -> Vec<f64> {
        let coordinate = |axis: &Axis| {
            let value = &task[axis.parameter];
            match &axis.reading {
                Reading::Size { nth } => logarithm(value, *nth),
                Reading::Chosen { nth, lowest, unit } => (logarithm(value, *nth) - lowest) * unit,
                Reading::Is(own) => f64::from(value == own) * CHOICE_SPAN,
            }
        };
        self.0.iter().map(coordinate).collect()
    }

    /// Whether `task` makes the same choices as `other` and is nowhere smaller.
    pub fn dominates(&self, task: &[f64], other: &[f64]) -> bool {
        self.0.iter().zip(task.iter().zip(other)).all(|(axis, (own, other))| match axis.reading {
            Reading::Size { .. } => own >= other,
            _ => own == other,
        })
    }
}

pub(crate) fn distance(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

fn readings(values: &BTreeSet<&Value>, grows: bool) -> Vec<Reading> {
    // Texts such as `40%` or `empty-7x9` are numbers in a frame.
    let frame = |value: &&Value| match value {
        Value::Text(text) => text.replace(is_numeric, ""),
        _ => String::new(),
    };
    let count = values.iter().map(|value| numbers(value).count()).min().unwrap_or(0);
    if count == 0 || values.iter().map(frame).collect::<BTreeSet<_>>().len() > 1 {
        let categories = values.iter().skip(usize::from(values.len() <= 2)).take(MOST_AXES);
        return categories.map(|&value| Reading::Is(value.clone())).collect();
    }
    let reading = |nth| {
        let logarithms = values.iter().map(|value| logarithm(value, nth));
        let lowest = logarithms.clone().fold(f64::INFINITY, f64::min);
        let width = logarithms.fold(lowest, f64::max) - lowest;
        let chosen = Reading::Chosen { nth, lowest, unit: CHOICE_SPAN / width };
        (width > 0.0).then_some(if grows { Reading::Size { nth } } else { chosen })
    };
    (0..count).filter_map(reading).collect()
}

/// `ln(1 + n)` of the value's `nth` number, mirrored for negative ones.
fn logarithm(value: &Value, nth: usize) -> f64 {
    let number = numbers(value).nth(nth).unwrap_or(0.0);
    (1.0 + number.abs()).ln().copysign(number)
}

fn numbers(value: &Value) -> impl Iterator<Item = f64> {
    let text = if let Value::Text(text) = value { &**text } else { "" };
    let in_text = text.split(|letter| !is_numeric(letter)).filter_map(|word| word.parse().ok());
    value.to_f64().into_iter().chain(in_text.filter(|number: &f64| number.is_finite()))
}

fn is_numeric(letter: char) -> bool {
    letter.is_ascii_digit() || letter == '.'
}
