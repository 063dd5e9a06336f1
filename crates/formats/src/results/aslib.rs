//! Scenarios of the Algorithm Selection Library: runs in ARFF, described in YAML.

use std::path::Path;

use bdl_source::{Diagnostic, Source};

use super::{
    ReadError, Reader,
    record::{Attribute, Number, Record},
};

pub(super) const RUNS: &str = "algorithm_runs.arff";

pub(super) fn read(path: &Path, reader: &mut Reader<'_>) -> Result<(), ReadError> {
    let description = Source::read(path.with_file_name("description.txt"))?;
    let setting = |key| first_value(&description.text, key);
    if let Some(kind) = setting("performance_type").filter(|&kind| kind != "runtime") {
        let name = &description.name;
        return Err(ReadError::Content(format!(
            "{name}: the scenario measures {kind}, not runtime"
        )));
    }
    let limit = setting("algorithm_cutoff_time").and_then(|seconds| seconds.parse().ok());
    let measure = setting("performance_measures").unwrap_or("runtime");

    let source = Source::read(path)?;
    let mut columns = Vec::new();
    let mut start = 0;
    for line in source.text.split_inclusive('\n') {
        let span = start..start + line.trim_end().len();
        start += line.len();
        let error = |message: String| Diagnostic::new(span.clone(), message).locate(&source);
        let mut words = line.split_whitespace();
        match words.next() {
            Some(keyword) if keyword.eq_ignore_ascii_case("@attribute") => {
                columns.push(match unquote(words.next().unwrap_or_default()) {
                    name if name == measure => Some(Attribute::Time(0)),
                    name => Attribute::named(&name.to_lowercase(), reader.options),
                });
            }
            Some(first) if !first.starts_with(['@', '%']) => {
                let mut record = record(line, &columns).map_err(error)?;
                if let Some(limit) = limit {
                    record.set_number(Attribute::Number(Number::TimeLimit), limit);
                }
                reader.add(record).map_err(error)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn record(line: &str, columns: &[Option<Attribute>]) -> Result<Record, String> {
    let mut quoted = false;
    let cells: Vec<_> = line
        .split(|character| {
            quoted ^= matches!(character, '\'' | '"');
            character == ',' && !quoted
        })
        .map(unquote)
        .collect();
    if cells.len() != columns.len() {
        return Err(format!("expected {} values, found {}", columns.len(), cells.len()));
    }
    let mut record = Record::default();
    for (cell, attribute) in cells.into_iter().zip(columns) {
        match *attribute {
            _ if cell == "?" => {}
            Some(Attribute::Word(word)) => record.set_word(word, cell),
            Some(attribute) => {
                let value = cell.parse().map_err(|_| format!("`{cell}` is not a number"))?;
                record.set_number(attribute, value);
            }
            None => {}
        }
    }
    Ok(record)
}

/// The value of a top-level key, or the first item of its list. We need no more of YAML.
fn first_value<'a>(yaml: &'a str, key: &str) -> Option<&'a str> {
    let mut lines = yaml.lines();
    let inline = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?.trim();
    let value = if inline.is_empty() { lines.next()?.trim().strip_prefix('-')? } else { inline };
    value.trim_matches(['[', ']']).split(',').next().map(unquote)
}

fn unquote(cell: &str) -> &str {
    cell.trim().trim_matches(['\'', '"'])
}
