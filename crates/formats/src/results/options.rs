//! What the user can say about a file of results.

use std::path::PathBuf;

use bdl_runs::Outcome;

use super::{
    attribute::{Attribute, Field, words},
    numbers::DecimalMark,
};

/// What a file may not say about itself.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Seconds, for runs that state no limit.
    pub time_limit: Option<f64>,
    /// Attributes, each with the title of its column. Of several, the first that a run has counts.
    pub columns: Vec<(Attribute, String)>,
    /// The titles of columns that are not to be read.
    pub ignored_columns: Vec<String>,
    /// The files' own words for outcomes.
    pub outcomes: Vec<(String, Outcome)>,
    /// The seconds in the unit of times whose title names none.
    pub time_unit: Option<f64>,
    /// What an empty cell stands for, where it would say how a run ended.
    pub blank: Option<Outcome>,
    /// For tables in which `1,234` could be either number.
    pub decimal_mark: Option<DecimalMark>,
    /// A table of plan costs, laid out like the wide table of times that it belongs to.
    pub costs: Option<PathBuf>,
    /// Whether tasks with the same name count as one even if their content or size differs.
    pub pair_by_name: bool,
    /// The seconds after which an anytime planner's better plans do not count.
    pub plans_until: Option<f64>,
    /// The titles of further numbers to keep, among each run's [`Details`](bdl_runs::Details).
    pub attributes: Vec<String>,
    /// Whether to keep each run's log and error, and each planner's version.
    pub wants_details: bool,
}

impl Options {
    /// The titles that were given for an attribute.
    pub fn titles(&self, attribute: Attribute) -> impl Iterator<Item = &str> {
        self.columns.iter().filter(move |column| column.0 == attribute).map(|column| &*column.1)
    }

    /// The place of a title among [`Self::attributes`].
    pub fn attribute(&self, title: &str) -> Option<usize> {
        self.attributes.iter().position(|wanted| words(wanted) == words(title))
    }

    pub(super) fn field(&self, title: &str) -> Option<Field> {
        Field::titled(title, &self.columns).filter(|_| !self.ignores(title))
    }

    pub(super) fn ignores(&self, title: &str) -> bool {
        self.ignored_columns.iter().any(|ignored| words(ignored) == words(title))
    }
}
