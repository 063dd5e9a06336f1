//! Tables, whose cells have a text for people and a value for scripts.

use bdl_stats::Ratio;
use serde::{Serialize, Serializer};

use crate::words;

/// Rows under a header.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Table {
    /// The header.
    pub columns: Vec<String>,
    /// The body.
    pub rows: Vec<Vec<Cell>>,
    /// Whether the last row sums up the others.
    #[serde(skip)]
    pub has_total: bool,
    /// How many of the last columns are named after planners, whose names may not fit across.
    #[serde(skip)]
    pub planner_columns: usize,
}

/// One entry of a [`Table`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    pub(crate) text: String,
    /// Unrounded.
    pub(crate) value: Option<f64>,
    pub(crate) is_label: bool,
    pub(crate) tone: Tone,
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

    /// For each column, whether it holds words, which are aligned left.
    pub(crate) fn label_columns(&self) -> Vec<bool> {
        (0..self.columns.len()).map(|i| self.rows.iter().any(|row| row[i].is_label)).collect()
    }

    /// The first column from which on the planners' names need more room than a page has.
    pub(crate) fn crowded_from(&self) -> Option<usize> {
        const ROOM: usize = 70;
        let first = self.columns.len() - self.planner_columns;
        let width: usize = self.columns[first..].iter().map(|name| name.chars().count() + 2).sum();
        (width > ROOM).then_some(first)
    }

    pub(crate) fn is_total(&self, row: usize) -> bool {
        self.has_total && row + 1 == self.rows.len()
    }
}

impl Cell {
    /// Words.
    pub fn label(text: impl Into<String>) -> Self {
        Self { is_label: true, ..Self::figure(text) }
    }

    /// Text that stands among numbers, such as `+3/-1`.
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

    /// A ratio and its interval. Bounds alone give no ratio, but may give half an interval.
    pub(crate) fn ratio(ratio: Option<Ratio>) -> [Self; 2] {
        let Some(Ratio { b_over_a, .. }) = ratio else { return Default::default() };
        let value = Some(b_over_a.value).filter(|value| value.is_normal());
        [Self::number(value), Self::figure(words::ratio_interval(b_over_a))]
    }

    /// The same cell in another tone.
    #[must_use]
    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }
}

/// Makes the best of some cells strong, unless all are equal. Cells without a value do not compete.
pub(crate) fn mark_best(cells: &mut [Cell], better: fn(f64, f64) -> f64) {
    let best = cells.iter().filter_map(|cell| cell.value).reduce(better);
    if cells.iter().any(|cell| cell.value.is_some() && cell.value != best) {
        cells
            .iter_mut()
            .filter(|cell| cell.value == best)
            .for_each(|cell| cell.tone = Tone::Strong);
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
