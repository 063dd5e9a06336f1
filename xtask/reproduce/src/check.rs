//! A figure of ours beside the value that it should have.

use std::fmt::{self, Display};

use bdl::report::{Cell, Table, Tone};

/// One measured figure, its reference and how far the two may differ.
#[derive(Clone, Debug)]
pub(super) struct Check {
    figure: String,
    ours: f64,
    reference: f64,
    source: Source,
    tolerance: Tolerance,
    /// What we are known to get instead of the reference.
    known_miss: Option<(f64, Tolerance)>,
    decimals: usize,
}

/// Where a reference comes from.
#[derive(Clone, Copy, Debug)]
enum Source {
    Published,
    Recorded,
    Target,
}

/// How a figure may differ from its reference. Not being a number is outside of each.
#[derive(Clone, Copy, Debug)]
pub(super) enum Tolerance {
    Exact,
    /// By so much, either way.
    Within(f64),
    /// It may be lower, or higher by so much.
    AtMost(f64),
    /// It may be higher, or lower by so much.
    AtLeast(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Verdict {
    Holds,
    /// It misses the reference, as it did when it was recorded.
    KnownMiss,
    Fails,
}

impl Check {
    /// Against what the authors of a paper printed or logged.
    pub(super) fn published(figure: impl Display, ours: f64, value: f64, by: Tolerance) -> Self {
        Self {
            figure: figure.to_string(),
            ours,
            reference: value,
            source: Source::Published,
            tolerance: by,
            known_miss: None,
            decimals: 0,
        }
    }

    /// Against an earlier measurement of ours, of this program or of another.
    pub(super) fn recorded(figure: impl Display, ours: f64, value: f64, by: Tolerance) -> Self {
        Self { source: Source::Recorded, ..Self::published(figure, ours, value, by) }
    }

    /// Against what theory or our own promise demands.
    pub(super) fn target(figure: impl Display, ours: f64, value: f64, by: Tolerance) -> Self {
        Self { source: Source::Target, ..Self::published(figure, ours, value, by) }
    }

    /// Admits that we miss the reference. The report says so, and fails the figure only if it also
    /// strays from the value that we recorded.
    pub(super) fn known_miss(self, recorded: f64, by: Tolerance) -> Self {
        Self { known_miss: Some((recorded, by)), ..self }
    }

    /// Shows so many decimals instead of none. Verdicts and CSV files use unrounded values.
    pub(super) fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub(super) fn verdict(&self) -> Verdict {
        match self.known_miss {
            _ if self.tolerance.admits(self.ours - self.reference) => Verdict::Holds,
            Some((recorded, by)) if by.admits(self.ours - recorded) => Verdict::KnownMiss,
            _ => Verdict::Fails,
        }
    }

    /// The same check, with its table's name before its own.
    pub(super) fn within(&self, table: &str) -> Self {
        Self { figure: format!("{table}: {}", self.figure), ..self.clone() }
    }
}

impl Tolerance {
    fn admits(self, excess: f64) -> bool {
        match self {
            Self::Exact => excess == 0.0,
            Self::Within(most) => excess.abs() <= most,
            Self::AtMost(most) => excess <= most,
            Self::AtLeast(most) => -excess <= most,
        }
    }
}

/// A row for each check.
pub(super) fn table(checks: &[Check]) -> Table {
    let columns = ["Figure", "Ours", "Reference", "Source", "Tolerance", "Verdict"];
    let mut table = Table::new(columns.into_iter().chain(["Ours, as recorded", "Its tolerance"]));
    for check in checks {
        let number = |value: f64| Cell::shown_as(value, format!("{value:.0$}", check.decimals));
        let (verdict, tone) = match check.verdict() {
            Verdict::Holds => ("holds", Tone::Faint),
            Verdict::KnownMiss => ("known miss", Tone::Plain),
            Verdict::Fails => ("FAILS", Tone::Strong),
        };
        let recorded = |(value, by): (f64, Tolerance)| [number(value), Cell::label(by.to_string())];
        let cells = [
            Cell::label(&check.figure),
            number(check.ours),
            number(check.reference),
            Cell::label(format!("{:?}", check.source).to_lowercase()),
            Cell::label(check.tolerance.to_string()),
            Cell::label(verdict).tone(tone),
        ];
        table.push(cells.into_iter().chain(check.known_miss.map(recorded).unwrap_or_default()));
    }
    table.without_empty_columns()
}

impl Display for Tolerance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // Three significant digits, without trailing zeros.
        let number = |value: f64| format!("{value:.2e}").parse().unwrap_or(value);
        match *self {
            Self::Exact => write!(out, "exact"),
            Self::Within(most) => write!(out, "within {}", number(most)),
            Self::AtMost(0.0) => write!(out, "no higher"),
            Self::AtMost(most) => write!(out, "at most {} higher", number(most)),
            Self::AtLeast(0.0) => write!(out, "no lower"),
            Self::AtLeast(most) => write!(out, "at most {} lower", number(most)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Tolerance::*, Verdict::*, *};

    #[test]
    fn each_tolerance_has_its_sides() {
        let verdicts = |by| {
            let holds = |ours| Check::published("", ours, 10.0, by).verdict() == Holds;
            [7.0, 9.0, 10.0, 11.0, 13.0, f64::NAN].map(|ours| u8::from(holds(ours)))
        };
        assert_eq!(verdicts(Exact), [0, 0, 1, 0, 0, 0]);
        assert_eq!(verdicts(Within(1.0)), [0, 1, 1, 1, 0, 0]);
        assert_eq!(verdicts(AtMost(1.0)), [1, 1, 1, 1, 0, 0]);
        assert_eq!(verdicts(AtLeast(1.0)), [0, 1, 1, 1, 1, 0]);
    }

    #[test]
    fn a_known_miss_is_shown_beside_both_values_and_may_not_get_worse() {
        let check = |ours| Check::published("a", ours, 88.0, Exact).known_miss(65.0, AtLeast(1.0));
        assert_eq!([88.0, 65.0, 60.0].map(|it| check(it).verdict()), [Holds, KnownMiss, Fails]);
        let csv = table(&[check(65.5)]).to_csv();
        assert!(csv.contains("a,65.5,88,published,exact,known miss,65,at most 1 lower"), "{csv}");
    }
}
