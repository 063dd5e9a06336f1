//! A figure of ours beside the value that it should have.

use std::fmt::{self, Display};

use bdl::report::{Cell, Table, Tone};

/// One measured figure, its reference and how far the two may differ.
#[derive(Clone, Debug)]
pub(super) struct Check {
    figure: String,
    ours: f64,
    reference: f64,
    pub(super) kind: Kind,
    tolerance: Tolerance,
    is_known_to_miss: bool,
    decimals: usize,
}

/// What a reference is. Only a published one can be reproduced, so the report never mixes kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The authors of a paper printed or logged it.
    Published,
    /// Theory, a peer's result or our own promise demands it.
    Target,
    /// We measured it earlier. It shows only that nothing has changed.
    Baseline,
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

impl Check {
    pub(super) fn published(figure: impl Display, ours: f64, value: f64, by: Tolerance) -> Self {
        Self {
            figure: figure.to_string(),
            ours,
            reference: value,
            kind: Kind::Published,
            tolerance: by,
            is_known_to_miss: false,
            decimals: 0,
        }
    }

    pub(super) fn target(figure: impl Display, ours: f64, value: f64, by: Tolerance) -> Self {
        Self { kind: Kind::Target, ..Self::published(figure, ours, value, by) }
    }

    pub(super) fn baseline(figure: impl Display, ours: f64, value: f64, by: Tolerance) -> Self {
        Self { kind: Kind::Baseline, ..Self::published(figure, ours, value, by) }
    }

    /// A miss still counts as one, but is no news, and leaves the exit code alone. A baseline
    /// should then keep the figure from getting worse.
    pub(super) fn known_to_miss(self, is_known_to_miss: bool) -> Self {
        Self { is_known_to_miss, ..self }
    }

    /// Shows so many decimals instead of none. Verdicts and CSV files use unrounded values.
    pub(super) fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub(super) fn holds(&self) -> bool {
        self.tolerance.admits(self.ours - self.reference)
    }

    pub(super) fn is_new_miss(&self) -> bool {
        !self.holds() && !self.is_known_to_miss
    }

    /// The same check, with its table's name before its own.
    pub(super) fn within(&self, table: &str) -> Self {
        Self { figure: format!("{table}: {}", self.figure), ..self.clone() }
    }

    fn verdict(&self) -> Cell {
        let [held, missed] = self.kind.verdicts();
        match self.holds() {
            true => Cell::label(held).tone(Tone::Faint),
            false if self.is_known_to_miss => Cell::label(missed),
            false => Cell::label(format!("{missed} (NEW)")).tone(Tone::Strong),
        }
    }
}

impl Kind {
    pub(super) const ALL: [Self; 3] = [Self::Published, Self::Target, Self::Baseline];

    /// For the name of a file.
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Published => "published",
            Self::Target => "targets",
            Self::Baseline => "baselines",
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Published => "Published figures",
            Self::Target => "Our targets",
            Self::Baseline => "Our baselines",
        }
    }

    /// The words for a figure that holds, and for one that does not.
    pub(super) fn verdicts(self) -> [&'static str; 2] {
        match self {
            Self::Published => ["reproduced", "not reproduced"],
            Self::Target => ["met", "missed"],
            Self::Baseline => ["unchanged", "changed"],
        }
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
    let mut table = Table::new(["Figure", "Ours", "Reference", "Tolerance", "Verdict"]);
    for check in checks {
        let number = |value: f64| Cell::shown_as(value, format!("{value:.0$}", check.decimals));
        table.push([
            Cell::label(&check.figure),
            number(check.ours),
            number(check.reference),
            Cell::label(check.tolerance.to_string()),
            check.verdict(),
        ]);
    }
    table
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
    use super::{Tolerance::*, *};

    #[test]
    fn each_tolerance_has_its_sides() {
        let verdicts = |by| {
            let holds = |ours| Check::published("", ours, 10.0, by).holds();
            [7.0, 9.0, 10.0, 11.0, 13.0, f64::NAN].map(|ours| u8::from(holds(ours)))
        };
        assert_eq!(verdicts(Exact), [0, 0, 1, 0, 0, 0]);
        assert_eq!(verdicts(Within(1.0)), [0, 1, 1, 1, 0, 0]);
        assert_eq!(verdicts(AtMost(1.0)), [1, 1, 1, 1, 0, 0]);
        assert_eq!(verdicts(AtLeast(1.0)), [0, 1, 1, 1, 1, 0]);
    }

    #[test]
    fn a_known_miss_is_a_miss_all_the_same() {
        let check = Check::published("a", 65.5, 88.0, Exact);
        insta::assert_snapshot!(table(&[check.clone().known_to_miss(true), check]).to_csv(), @"
        Figure,Ours,Reference,Tolerance,Verdict
        a,65.5,88,exact,not reproduced
        a,65.5,88,exact,not reproduced (NEW)
        ");
    }
}
