//! Weka's ARFF: a line for each attribute, then rows of values.

use bdl_source::{Diagnostic, Source, SourceError};

/// What a value that is not known looks like.
pub(super) const UNKNOWN: &str = "?";

/// Visits each row, with the attributes' names and as many values. Its complaint is put at the row.
pub(super) fn rows(
    source: &Source,
    mut visit: impl FnMut(&[&str], &[&str]) -> Result<(), String>,
) -> Result<(), SourceError> {
    let mut names = Vec::new();
    let mut start = 0;
    for line in source.text.split_inclusive('\n') {
        let span = start..start + line.trim_end().len();
        start += line.len();
        let error = |message: String| Diagnostic::new(span.clone(), message).locate(source);
        let mut words = split(line, char::is_whitespace).filter(|word| !word.is_empty());
        match words.next() {
            Some(keyword) if keyword.eq_ignore_ascii_case("@attribute") => {
                names.push(words.next().unwrap_or_default());
            }
            Some(first) if !first.starts_with(['@', '%']) => {
                let cells: Vec<_> = split(line, |character| character == ',').collect();
                if cells.len() != names.len() {
                    let (expected, found) = (names.len(), cells.len());
                    return Err(error(format!("expected {expected} values, found {found}")));
                }
                visit(&names, &cells).map_err(error)?;
            }
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn number(cell: &str) -> Result<f64, String> {
    cell.parse().map_err(|_| format!("`{cell}` is not a number"))
}

pub(super) fn unquote(cell: &str) -> &str {
    cell.trim().trim_matches(['\'', '"'])
}

/// Splits at separators that are not within quotes.
fn split(line: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let ends_cell = move |character| {
        quoted ^= matches!(character, '\'' | '"');
        is_separator(character) && !quoted
    };
    line.split(ends_cell).map(unquote)
}
