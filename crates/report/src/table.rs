//! Tables, whose cells have a text for people and a value for scripts.

use std::path::{Path, PathBuf};

use bdl_runs::Run;
use bdl_stats::{Estimate, Ratio, Time, Verdict};
use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::words;

/// Rows under a header.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The header.
    pub columns: Vec<String>,
    /// The body.
    pub rows: Vec<Vec<Cell>>,
    /// How many of the last rows sum up the others.
    pub totals: usize,
    /// How many of the last columns are named after planners, whose names may not fit across.
    pub planner_columns: usize,
    /// For a table by domain, the name of the item that has the same planners by domain and task.
    pub opens: Option<String>,
}

/// One entry of a [`Table`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub(crate) text: String,
    /// Unrounded.
    pub(crate) value: Option<f64>,
    pub(crate) is_label: bool,
    /// Whether its text may be long, and so is broken into lines.
    pub(crate) is_prose: bool,
    pub(crate) tone: Tone,
    /// Whether its value lacks some tasks, and so cannot be the best.
    pub(crate) is_partial: bool,
    /// What else the text says. Scripts get a column for each, and never the text.
    pub(crate) fields: Vec<Field>,
    /// A page shows these in place of the text, if there are any.
    pub(crate) links: Box<[Link]>,
}

/// A text that leads to a run's log, if that is at hand.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    pub(crate) text: String,
    pub(crate) log: Option<PathBuf>,
}

/// Something that a cell's text says, for a column of its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    /// In it, `{}` stands for the title of the cell's column.
    title: &'static str,
    /// Whether it takes the place of that column. Otherwise it follows all the columns.
    is_in_place: bool,
    cell: Cell,
}

/// How much a cell stands out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    /// Not at all.
    #[default]
    Plain,
    /// The best of its kind, or a finding.
    Strong,
    /// The absence of a result.
    Faint,
}

impl Table {
    /// A table without rows.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Adds a column for each planner.
    #[must_use]
    pub fn with_planners<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let before = self.columns.len();
        self.columns.extend(names.into_iter().map(str::to_owned));
        self.planner_columns = self.columns.len() - before;
        self
    }

    /// Adds a row, which must have a cell for each column.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
        debug_assert_eq!(self.rows.last().map(Vec::len), Some(self.columns.len()));
    }

    /// Removes the columns in which no cell has anything to say.
    #[must_use]
    pub fn without_empty_columns(mut self) -> Self {
        for column in (1..self.columns.len() - self.planner_columns).rev() {
            if self.rows.iter().all(|row| row[column].text.is_empty()) {
                self.columns.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    /// The table as scripts get it, in which no cell mixes numbers with text.
    pub(crate) fn for_scripts(&self) -> Self {
        let (mut columns, mut further) = (Vec::new(), Vec::new());
        for column in 0..self.columns.len() {
            let fields = self.rows.iter().flat_map(|row| &row[column].fields);
            let titles =
                fields.map(|field| (field.title, field.is_in_place)).dedup().unique().collect_vec();
            if !titles.iter().any(|title| title.1) {
                columns.push((column, None));
            }
            for (title, is_in_place) in titles {
                if is_in_place { &mut columns } else { &mut further }.push((column, Some(title)));
            }
        }
        columns.extend(further);
        let titles = columns
            .iter()
            .map(|&(column, title)| title.unwrap_or("{}").replace("{}", &self.columns[column]));
        let mut table = Self::new(titles);
        for row in &self.rows {
            table.push(columns.iter().map(|&(column, title)| {
                let cell = &row[column];
                let field = cell.fields.iter().find(|field| Some(field.title) == title);
                let cell =
                    if title.is_some() { field.map(|field| &field.cell) } else { Some(cell) };
                match cell {
                    Some(cell) if cell.value.is_none() && cell.fields.is_empty() => {
                        Cell::figure(&cell.text)
                    }
                    _ => Cell {
                        value: cell.and_then(|cell| cell.value).filter(|it| it.is_finite()),
                        ..Cell::default()
                    },
                }
            }));
        }
        table
    }

    /// For each column, whether it holds words, which are aligned left.
    pub(crate) fn label_columns(&self) -> Vec<bool> {
        (0..self.columns.len()).map(|i| self.rows.iter().any(|row| row[i].is_label)).collect()
    }

    /// For each column, whether it is broken into lines.
    pub(crate) fn prose_columns(&self) -> Vec<bool> {
        (0..self.columns.len()).map(|i| self.rows.iter().any(|row| row[i].is_prose)).collect()
    }

    /// The first column from which on the planners' names need more room than a page has.
    pub(crate) fn crowded_from(&self) -> Option<usize> {
        const ROOM: usize = 70;
        let first = self.columns.len() - self.planner_columns;
        let width: usize = self.columns[first..].iter().map(|name| name.chars().count() + 2).sum();
        (width > ROOM).then_some(first)
    }

    pub(crate) fn begins_totals(&self, row: usize) -> bool {
        self.totals > 0 && row + self.totals == self.rows.len()
    }
}

impl Cell {
    /// Words.
    pub fn label(text: impl Into<String>) -> Self {
        Self { is_label: true, ..Self::figure(text) }
    }

    /// Words that may take several lines.
    pub(crate) fn prose(text: impl Into<String>) -> Self {
        Self { is_prose: true, ..Self::label(text) }
    }

    /// Any number of runs. A page has them all, and other formats the first few.
    pub(crate) fn list(links: Vec<Link>) -> Self {
        const MOST_NAMED: usize = 3;
        let text = words::first_of(links.iter().map(|link| &*link.text), MOST_NAMED);
        Self { links: links.into(), ..Self::prose(text) }
    }

    /// The cell as a link to a log, if there is one.
    pub(crate) fn leading_to(self, log: Option<&Path>) -> Self {
        let link = |log: &Path| Link { text: self.text.clone(), log: Some(log.to_owned()) };
        Self { links: log.map(link).into_iter().collect(), ..self }
    }

    /// How some runs ended, in the place of a number.
    pub(crate) fn outcomes(runs: &[Run]) -> Self {
        let outcomes = match runs {
            [run] => run.outcome.to_string(),
            _ => runs.iter().map(|run| run.outcome).sorted().dedup().join(", "),
        };
        Self::figure(&outcomes).tone(Tone::Faint).with("{} outcome", Self::label(outcomes))
    }

    /// The one of two planners that a verdict names.
    pub(crate) fn winner(verdict: Verdict, [a, b]: [&str; 2]) -> Self {
        match verdict {
            Verdict::A => Self::label(a).tone(Tone::Strong),
            Verdict::B => Self::label(b).tone(Tone::Strong),
            Verdict::CannotTell => Self::label("cannot tell").tone(Tone::Faint),
        }
    }

    /// Text that stands among numbers.
    pub fn figure(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// A number, and how people see it.
    pub fn shown_as(value: f64, text: String) -> Self {
        Self { value: Some(value), ..Self::figure(text) }
    }

    /// A whole number.
    pub fn count(count: usize) -> Self {
        Self::shown_as(count as f64, count.to_string())
    }

    /// A number with three significant digits, or an empty cell.
    pub fn number(value: impl Into<Option<f64>>) -> Self {
        value.into().map_or_else(Self::default, |value| Self::shown_as(value, words::number(value)))
    }

    /// A number of tasks, which may be a mean over repetitions.
    pub(crate) fn amount(tasks: f64) -> Self {
        Self::shown_as(tasks, words::amount(tasks))
    }

    /// A text that shows some numbers. Scripts get those in its place, under these titles, in
    /// which `{}` stands for the title of the cell's column.
    pub fn numbers<const N: usize>(text: String, numbers: [(&'static str, f64); N]) -> Self {
        let field = |(title, value)| Field {
            title,
            is_in_place: true,
            cell: Self::shown_as(value, String::new()),
        };
        Self { fields: numbers.map(field).into(), ..Self::figure(text) }
    }

    /// An interval, with the titles under which scripts get its ends.
    pub fn interval(text: String, estimate: Estimate, [low, high]: [&'static str; 2]) -> Self {
        Self::numbers(text, [(low, estimate.low), (high, estimate.high)])
    }

    /// The cell with something more for scripts, which get it in a further column.
    #[must_use]
    pub fn with(mut self, title: &'static str, cell: Self) -> Self {
        self.fields.reserve_exact(1);
        self.fields.push(Field { title, is_in_place: false, cell });
        self
    }

    /// Tasks won and lost.
    pub(crate) fn balance(won: f64, lost: f64, titles: [&'static str; 2]) -> Self {
        Self::numbers(words::balance(won, lost), [(titles[0], won), (titles[1], lost)])
    }

    /// A time, or a bound on one.
    pub(crate) fn time(time: Time) -> Self {
        match time {
            Time::MoreThan(bound) => Self::figure(words::time(time))
                .with("{} more than", Self::number(bound))
                .tone(Tone::Faint),
            _ => Self::number(time.measured()),
        }
    }

    /// A ratio and its interval. Bounds alone give no ratio, but may give half an interval.
    pub(crate) fn ratio(ratio: Option<Ratio>, titles: [&'static str; 2]) -> [Self; 2] {
        let Some(Ratio { b_over_a, .. }) = ratio else { return Default::default() };
        let value = Some(b_over_a.value).filter(|value| value.is_normal());
        [Self::number(value), Self::interval(words::ratio_interval(b_over_a), b_over_a, titles)]
    }

    /// The same cell in another tone.
    #[must_use]
    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }
}

/// Makes the best of some cells strong, unless all are equal. Partial ones do not compete.
pub(crate) fn mark_best(cells: &mut [Cell], better: fn(f64, f64) -> f64) {
    let value = |cell: &Cell| cell.value.filter(|_| !cell.is_partial);
    let best = cells.iter().filter_map(value).reduce(better);
    if cells.iter().filter_map(value).any(|value| Some(value) != best) {
        cells
            .iter_mut()
            .filter(|cell| value(cell) == best)
            .for_each(|cell| cell.tone = Tone::Strong);
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Plain {
            columns: Vec<String>,
            rows: Vec<Vec<Cell>>,
        }
        let Self { columns, rows, .. } = self.for_scripts();
        Plain { columns, rows }.serialize(serializer)
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Some(whole) if whole == whole as i64 as f64 => serializer.serialize_i64(whole as i64),
            Some(value) => serializer.serialize_f64(value),
            None if self.text.is_empty() => serializer.serialize_none(),
            None => serializer.serialize_str(&self.text),
        }
    }
}
