//! Numbers as they are written for people.

use bdl_runs::Outcome;
use bdl_stats::{Estimate, Time};

/// With three significant digits, or all digits before the point.
pub fn number(value: f64) -> String {
    let magnitude = value.abs();
    // Counts and costs are exact, and keep more digits than estimates do.
    let largest = if value.fract() == 0.0 { 1e12 } else { 1e6 };
    if magnitude != 0.0 && !(1e-4..largest).contains(&magnitude) {
        return format!("{value:.1e}");
    }
    if value.fract() == 0.0 {
        return format!("{:.0}", value + 0.0);
    }
    let decimals = (2.0 - magnitude.log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}

/// `1 task`, `2 tasks`.
pub fn count(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// A number of tasks, which may be a mean over repetitions.
pub(crate) fn amount(tasks: f64) -> String {
    ((tasks * 100.0).round() / 100.0 + 0.0).to_string()
}

pub(crate) fn interval(estimate: Estimate) -> String {
    format!("{} to {}", number(estimate.low), number(estimate.high))
}

pub(crate) fn with_interval(estimate: Estimate, unit: &str) -> String {
    format!("{}{unit} (95% interval {})", number(estimate.value), interval(estimate))
}

/// The interval of a ratio, which time-outs may leave open on either side.
pub(crate) fn ratio_interval(ratio: Estimate) -> String {
    match (ratio.low > 0.0, ratio.high.is_finite()) {
        (true, true) => interval(ratio),
        (true, false) => format!("above {}", number(ratio.low)),
        (false, true) => format!("below {}", number(ratio.high)),
        (false, false) => "unbounded".to_owned(),
    }
}

pub(crate) fn p_value(value: f64) -> String {
    if value < 0.001 { "<0.001".to_owned() } else { format!("{value:.3}") }
}

/// An estimated probability, which is never shown as certain.
pub(crate) fn probability(value: f64) -> String {
    if value > 0.999 { ">0.999".to_owned() } else { p_value(value) }
}

/// Tasks won and lost.
pub(crate) fn balance(won: f64, lost: f64) -> String {
    format!("+{}/-{}", amount(won), amount(lost))
}

/// What a planner did in the runs that had an outcome.
pub(crate) fn failure(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::OutOfTime => "runs out of time",
        Outcome::OutOfWallTime => "runs out of wall-clock time",
        Outcome::OutOfMemory => "runs out of memory",
        Outcome::Unsolvable => "calls the task unsolvable",
        Outcome::GaveUp => "gives up",
        Outcome::Unsupported => "does not support the task",
        Outcome::InvalidPlan => "writes an invalid plan",
        Outcome::UncheckedPlan => "writes a plan that could not be checked",
        Outcome::Crashed => "crashes",
        _ => "fails for no stated cause",
    }
}

pub(crate) fn time(time: Time) -> String {
    match time {
        Time::Exactly(seconds) => number(seconds),
        Time::MoreThan(seconds) => format!(">{}", number(seconds)),
        Time::Unknown => String::new(),
    }
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn list(things: &[impl AsRef<str>]) -> String {
    let things: Vec<&str> = things.iter().map(AsRef::as_ref).collect();
    match things.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => things.concat(),
    }
}

/// A [`list`] of at most so many things, and then the number of the rest.
pub(crate) fn first_of<'a>(things: impl ExactSizeIterator<Item = &'a str>, most: usize) -> String {
    let rest =
        things.len().checked_sub(most).filter(|&rest| rest > 0).map(|rest| format!("{rest} more"));
    list(&things.take(most).map(str::to_owned).chain(rest).collect::<Vec<_>>())
}

pub(crate) fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What a table calls two planners, and the sentence that explains it if need be.
pub(crate) fn short_names([a, b]: [&str; 2]) -> ([&str; 2], String) {
    const LONGEST: usize = "cannot tell".len();
    if a.chars().count().max(b.chars().count()) <= LONGEST {
        return ([a, b], String::new());
    }
    (["A", "B"], format!("A is {a}, B is {b}. "))
}

#[test]
fn numbers_keep_three_digits() {
    let shown = [0.0, -0.0, 7.0, 0.012345, 12.345, 12345.6, -1.5, 3e20].map(number);
    assert_eq!(shown, ["0", "0", "7", "0.0123", "12.3", "12346", "-1.50", "3.0e20"]);
}
