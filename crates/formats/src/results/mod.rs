//! The one reader of results: experiment folders, Lab's `properties`, CSV and ASlib scenarios.
//!
//! Each format only finds the attributes of its runs. What they mean is decided once, in `record`.
//! Nothing is guessed: where a file leaves open how a run ended, the error names the flag to give.

mod arff;
mod aslib;
mod attribute;
mod features;
mod file;
mod lab;
mod logs;
mod numbers;
mod options;
mod reader;
mod record;
mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod unread;
mod vocabulary;

use std::{io::BufRead, path::Path};

use bdl_observe::Observer;
use bdl_runs::Results;

pub use self::{
    attribute::Attribute,
    features::{TaskName, TaskTable, read_domains, read_features, read_task_column, scenario_file},
    file::{ReadError, results_file},
    numbers::DecimalMark,
    options::Options,
    record::split_task_name,
    table::read_sizes,
};
use self::{file::unreadable, reader::Reader};

/// Reads all `paths` into one table. The observer is told of anything that was left out.
pub fn read(
    paths: &[impl AsRef<Path>],
    options: &Options,
    observer: &dyn Observer,
) -> Result<Results, ReadError> {
    read_labelled(paths.iter().map(|path| (None, path.as_ref())), options, observer)
}

/// As [`read`], where a path with a label gets `LABEL/` before its planners' names.
pub fn read_labelled<'a>(
    paths: impl IntoIterator<Item = (Option<&'a str>, &'a Path)>,
    options: &Options,
    observer: &dyn Observer,
) -> Result<Results, ReadError> {
    let mut reader = Reader { options, observer, label: None, found: Default::default() };
    for (label, path) in paths {
        reader.label = label;
        read_file(&results_file(path)?, &mut reader)?;
        reader.end_file(path)?;
    }
    reader.finish()
}

fn read_file(path: &Path, reader: &mut Reader<'_>) -> Result<(), ReadError> {
    if path.ends_with(file::ASLIB_RUNS) {
        return aslib::read(path, reader);
    }
    let mut file = crate::open(path)?;
    let start = file.fill_buf().map_err(|error| unreadable(path, error))?;
    let start = start.strip_prefix(lab::BYTE_ORDER_MARK).unwrap_or(start);
    if start.trim_ascii_start().starts_with(b"{") {
        return lab::read(path, file, reader);
    }
    table::read(&file::read_text(path, file)?, reader)
}
