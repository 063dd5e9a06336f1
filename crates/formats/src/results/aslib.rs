//! Scenarios of the Algorithm Selection Library: runs in ARFF, described in YAML.

use std::path::Path;

use bdl_source::Source;

use super::{
    arff::{self, unquote},
    attribute::{Attribute, Field},
    file::ReadError,
    reader::Reader,
    record::Record,
};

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

    let mut columns = Vec::new();
    Ok(arff::rows(&Source::read(path)?, |names, cells| {
        columns.extend(names[columns.len()..].iter().map(|&name| match name == measure {
            true => Some(Field::of(Attribute::Time)),
            false => reader.options.field(name),
        }));
        let mut record = Record::default();
        for (&cell, field) in cells.iter().zip(&columns) {
            if let Some(field) = *field {
                record.set_text(field, cell, reader.options, arff::number)?;
            }
        }
        if let Some(limit) = limit {
            record.set_number(Field::of(Attribute::TimeLimit), limit, reader.options);
        }
        reader.add(record, false)
    })?)
}

/// The value of a top-level key, or the first item of its list. We need no more of YAML.
fn first_value<'a>(yaml: &'a str, key: &str) -> Option<&'a str> {
    let mut lines = yaml.lines();
    let inline = lines.find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?.trim();
    let value = if inline.is_empty() { lines.next()?.trim().strip_prefix('-')? } else { inline };
    value.trim_matches(['[', ']']).split(',').next().map(unquote)
}
