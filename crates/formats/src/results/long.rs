//! Tables with a row per run, and tables of sizes with a row per task.

use std::{collections::HashMap, path::Path};

use bdl_runs::Outcome;
use itertools::Itertools;

use super::{
    Options, ReadError, Reader,
    attribute::{Attribute, Number, Spellings, Word},
    read_text,
    record::Record,
    sheet::{Row, Sheet, is_any_of},
    time_cells::{self, TimeCells},
};

const YES: [&str; 5] = ["true", "yes", "y", "solved", "wahr"];
const NO: [&str; 6] = ["false", "no", "n", "unsolved", "falsch", "-"];
const COLUMNS: &str =
    "a table with a row per run has domain, problem, algorithm, coverage and time";

/// Whether any column is about a run, which no planner in a wide table would be named after.
pub(super) fn fits(sheet: &Sheet<'_>) -> bool {
    sheet.columns.iter().filter_map(|column| column.attribute).any(|attribute| {
        !matches!(
            attribute,
            Attribute::Word(Word::Domain | Word::Problem) | Attribute::Number(Number::Size)
        )
    })
}

pub(super) fn read(sheet: &Sheet<'_>, reader: &mut Reader<'_>) -> Result<(), ReadError> {
    let has = |word| sheet.column(Attribute::Word(word)).is_some();
    let lacks = |name| sheet.header_error(format!("no column is named `{name}`"), COLUMNS);
    if !has(Word::Problem) {
        return Err(lacks("problem"));
    }
    if !has(Word::Algorithm) && !has(Word::Planner) {
        return Err(lacks("algorithm"));
    }
    let known = sheet.columns.iter().filter(|column| column.attribute.is_some());
    if let Some(title) = known.map(|column| column.title.to_lowercase()).duplicates().next() {
        return Err(sheet.header_error(format!("two columns are named `{title}`"), COLUMNS));
    }
    // Of several columns for one attribute, one is read.
    let columns = sheet.columns.iter().enumerate();
    let columns = columns
        .filter(|(index, column)| {
            column.attribute.is_none_or(|it| sheet.column(it) == Some(*index))
        })
        .collect_vec();
    let ranks = columns.iter().filter_map(|&(index, column)| match column.attribute {
        Some(Attribute::Time(rank)) => Some((rank, index)),
        _ => None,
    });
    let time_column = ranks.min();
    let states_outcome =
        sheet.column(Attribute::Number(Number::Coverage)).is_some() || has(Word::Outcome);
    let times = match time_column {
        _ if states_outcome => None,
        Some((rank, column)) => Some((rank, column, TimeCells::survey(sheet, &[column], reader)?)),
        None => return Err(lacks("coverage")),
    };

    let mut spellings = Spellings::default();
    let (mut any_blank, mut any_failure) = (false, false);
    sheet.rows(|row| {
        let mut record = Record::default();
        for &(index, column) in &columns {
            let text = row.text(index);
            match column.attribute {
                Some(Attribute::Word(word @ (Word::Domain | Word::Problem))) if text.is_empty() => {
                    let name = if word == Word::Domain { "domain" } else { "problem" };
                    return Err(row.error(format!("the run has no `{name}`")));
                }
                Some(Attribute::Word(word)) => record.set_word(word, spellings.of(word, text)),
                Some(Attribute::Time(_)) if times.is_some() => {}
                Some(attribute) => {
                    if let Some(value) = number(&row, index, attribute)? {
                        record.set_number(attribute, value);
                    }
                }
                None if text.is_empty() => {}
                None => set_setting(&mut record, &column.title, text),
            }
        }
        if let Some((rank, column, cells)) = &times {
            record.set_run(Attribute::Time(*rank), cells.run(&row, *column)?);
        } else if record.word(Word::Outcome).is_none() && record.outcome() == Ok(Outcome::Missing) {
            // The cell for the outcome is blank, but that for the time may say `timeout`.
            let time = time_column.map(|(_, column)| time_cells::cell(&row, column)).transpose()?;
            let failure = time.flatten().filter(|run| !run.is_solved()).map(|run| run.outcome);
            any_blank |= failure.is_none();
            let outcome = failure.or(reader.options.blank).unwrap_or(Outcome::Missing);
            record.set_word(Word::Outcome, outcome.to_string());
        }
        any_failure =
            any_failure || record.outcome().is_ok_and(|it| it.was_run() && it != Outcome::Solved);
        reader.add(record).map_err(|cause| row.error(cause))
    })?;
    match any_blank && !any_failure && reader.options.blank.is_none() {
        true => Err(time_cells::unclear_blanks(sheet, "an outcome")),
        false => Ok(()),
    }
}

/// Reads a table with the columns `domain`, `problem` and `size`.
pub fn read_sizes(
    path: &Path,
    options: &Options,
) -> Result<HashMap<(String, String), f64>, ReadError> {
    let source = read_text(path, crate::open(path)?)?;
    let sheet = Sheet::new(&source, options)?;
    let wanted = [
        Attribute::Word(Word::Domain),
        Attribute::Word(Word::Problem),
        Attribute::Number(Number::Size),
    ];
    let [Some(domain), Some(problem), Some(size)] = wanted.map(|column| sheet.column(column))
    else {
        return Err(
            sheet.header_error("a column is missing", "sizes need domain, problem and size")
        );
    };
    let mut sizes = HashMap::new();
    sheet.rows(|row| {
        if !row.is_blank(size) {
            sizes.insert((row.text(domain).into(), row.text(problem).into()), row.number(size)?);
        }
        Ok(())
    })?;
    Ok(sizes)
}

fn number(row: &Row<'_>, column: usize, attribute: Attribute) -> Result<Option<f64>, ReadError> {
    use Number::{Coverage, OutOfMemory, OutOfTime, Unsolvable};
    match attribute {
        Attribute::Number(Coverage | OutOfTime | OutOfMemory | Unsolvable) => {
            match row.text(column) {
                _ if row.is_blank(column) => Ok(None),
                text if is_any_of(text, &YES) => Ok(Some(1.0)),
                text if is_any_of(text, &NO) => Ok(Some(0.0)),
                _ => row.number(column).map(Some),
            }
        }
        _ => Ok(time_cells::cell(row, column)?.and_then(|run| run.time)),
    }
}

/// Takes in the columns `factor:NAME`, `param:NAME` and `sweep:NAME`.
fn set_setting(record: &mut Record, title: &str, value: &str) {
    let Some((kind, name)) = title.split_once(':') else { return };
    match &*kind.to_ascii_lowercase() {
        "factor" => drop(record.factors.insert(name.into(), value.into())),
        "param" => drop(record.parameters.insert(name.into(), value.into())),
        "sweep" => {
            record.set_word(Word::SweepParameter, name);
            record.set_word(Word::SweepValue, value);
        }
        _ => {}
    }
}
