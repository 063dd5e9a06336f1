//! Columns and Lab attributes that are not read, but may say which runs are solved.

use bdl_runs::Outcome;
use itertools::Itertools;
use serde_json::Value;

use super::{
    attribute::{meaning, words},
    file::ReadError,
    options::Options,
    reader::Reader,
    sheet::{Row, Sheet},
    vocabulary::{is_blank, outcome, truth},
};

/// Words of titles, by the attribute that they suggest. Of several, the first counts.
#[rustfmt::skip]
const TOPICS: [(&str, &str); 7] = [
    ("invalid", "invalid incorrect rejected"),
    ("out_of_time", "timeout timeouts timedout timed oot tle"),
    ("out_of_memory", "memout oom mle"),
    ("unsolvable", "unsolvable unsat infeasible"),
    ("error", "fail failed fails failure crash crashed error errors killed aborted unsolved \
        exceeded out no not"),
    ("valid", "valid validated validation validity correct verified"),
    ("solved", "solved success successful succeeded goal found result outcome status verdict"),
];

/// The attribute that a title suggests.
fn topic(title: &str) -> Option<&'static str> {
    let words = words(title).replace("time_out", "timeout").replace("out_of_time", "timeout");
    let words = words.replace("mem_out", "memout").replace("out_of_memory", "memout");
    let suggests = |entry| words.split('_').any(|word| meaning(word, &[entry]).is_some());
    TOPICS.into_iter().find(|&entry| suggests(entry)).map(|entry| entry.0)
}

/// Whether a word is a no or a failure.
fn denies(text: &str, options: &Options) -> bool {
    let by_outcome = || outcome(text, &options.outcomes).map(|it| it == Outcome::Solved);
    truth(text).or_else(by_outcome) == Some(false)
}

/// Whether a Lab attribute, by its name, says if the plan is valid.
pub(super) fn is_about_validity(name: &str) -> bool {
    topic(name) == Some("valid")
}

/// Whether such an attribute says that it is not. A `validation_time` of 0 does not.
pub(super) fn rejects_plan(name: &str, value: &Value, options: &Options) -> bool {
    match value {
        Value::Bool(valid) => !valid,
        Value::String(text) => denies(text, options),
        _ => value == 0 && words(name).rsplit('_').next().is_some_and(is_about_validity),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Whether a row is one run.
    pub(super) is_long: bool,
    /// Whether no column that is read states outcomes.
    pub(super) by_time: bool,
}

/// The kinds of cells in a column.
#[derive(Clone, Default)]
struct Cells {
    zero: bool,
    one: bool,
    number: bool,
    truth: bool,
    outcome: bool,
    other_word: bool,
    /// A no or a failure, for a run that would count as solved.
    dissent: bool,
    /// How the column says yes.
    yes: Option<String>,
}

/// Refuses a table if one of the `unread` columns may say which runs are solved. Where times alone
/// decide that, it warns of the others that hold no measure.
pub(super) fn check(
    sheet: &Sheet<'_>,
    unread: &[usize],
    layout: Layout,
    may_be_solved: impl Fn(&Row<'_>) -> bool,
    reader: &Reader<'_>,
) -> Result<(), ReadError> {
    let (options, mut columns) = (reader.options, vec![Cells::default(); unread.len()]);
    sheet.rows(|row| {
        for (&column, cells) in unread.iter().zip(&mut columns) {
            let text = row.text(column);
            if cells.add(text, options) && layout.is_long && !cells.dissent {
                cells.dissent = denies(text, options) && may_be_solved(&row);
            }
        }
        Ok(())
    })?;
    let mut doubtful = Vec::new();
    for (&column, cells) in unread.iter().zip(columns) {
        let title = &sheet.columns[column].title;
        let could_decide = layout.is_long && layout.by_time && !cells.number;
        let could_decide = could_decide && (cells.zero || cells.one || cells.other_word);
        if cells.states_outcomes(layout) || (could_decide && topic(title).is_some()) {
            let hint = format!("give {} or --ignore-column '{title}'", cells.flags(title));
            let message = format!("`{title}` may say which runs are solved");
            return Err(sheet.header_error(message, &hint));
        }
        doubtful.extend(could_decide.then_some(title));
    }
    if !doubtful.is_empty() {
        reader.observer.warn(format_args!(
            "times alone decide which runs of {} are solved, and these columns are unread: `{}`\n\
             help: give --column outcome=NAME or --ignore-column NAME",
            sheet.source.name,
            doubtful.iter().join("`, `")
        ));
    }
    Ok(())
}

impl Cells {
    /// Notes a cell, and says whether it is a word.
    fn add(&mut self, text: &str, options: &Options) -> bool {
        let is_number = text.trim_start_matches('-').starts_with(char::is_numeric);
        let (kind, is_yes) = match text {
            "0" | "0.0" => (&mut self.zero, false),
            "1" | "1.0" => (&mut self.one, true),
            _ if is_number => (&mut self.number, false),
            _ if is_blank(text) || text == "-" => return false,
            _ if let Some(is_yes) = truth(text) => (&mut self.truth, is_yes),
            _ if outcome(text, &options.outcomes).is_some() => (&mut self.outcome, false),
            _ => (&mut self.other_word, false),
        };
        *kind = true;
        if is_yes {
            self.yes.get_or_insert_with(|| text.to_owned());
        }
        !is_number
    }

    fn states_outcomes(&self, Layout { is_long, by_time }: Layout) -> bool {
        let is_pure = !self.number && !self.other_word;
        let is_binary = self.zero && self.one;
        let in_any_table = is_pure && (self.truth || is_binary);
        let by_outcomes = self.outcome && (is_pure || by_time);
        in_any_table || is_long && (by_outcomes || !self.number && (self.dissent || is_binary))
    }

    /// The flags that read the column the right way round.
    fn flags(&self, title: &str) -> String {
        let has_words = self.outcome || (self.other_word && !self.truth);
        let what = match topic(title) {
            Some(what @ ("valid" | "invalid")) => what,
            _ if has_words => "outcome",
            Some("error") => {
                let yes = self.yes.as_deref().unwrap_or("1");
                return format!("--column 'error={title}' --outcome '{yes}=unsolved'");
            }
            what => what.unwrap_or("solved"),
        };
        format!("--column '{what}={title}'")
    }
}
