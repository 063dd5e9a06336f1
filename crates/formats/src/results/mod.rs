//! The one reader of results: experiment folders, Lab's `properties`, CSV and ASlib scenarios.
//!
//! Each format only finds the attributes of its runs. What they mean is decided once, in `record`.

mod arff;
mod aslib;
mod attribute;
mod features;
mod lab;
mod long;
mod numbers;
mod record;
mod sheet;
#[cfg(test)]
mod tests;
mod time_cells;
mod wide;

use std::{
    collections::BTreeSet,
    io::{self, BufRead},
    path::{Path, PathBuf},
};

use bdl_observe::Observer;
use bdl_runs::{Builder, Outcome, Results, TableError};
use bdl_source::{Source, SourceError};
use itertools::Itertools;

use self::sheet::Sheet;
pub use self::{
    features::{TaskName, TaskTable, read_domains, read_features, read_task_column, scenario_file},
    long::read_sizes,
    numbers::DecimalMark,
};

/// What a file may not say about itself.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Seconds, for runs that state no limit.
    pub time_limit: Option<f64>,
    /// The attributes or columns that hold a run's time, if not the usual ones. The first that a
    /// run has counts.
    pub time_attributes: Vec<String>,
    /// The attribute or column that holds a task's size, if not `size`.
    pub size_attribute: Option<String>,
    /// What an empty cell stands for, in a table that has only times.
    pub blank: Option<Outcome>,
    /// For tables in which `1,234` could be either number.
    pub decimal_mark: Option<DecimalMark>,
    /// A table of plan costs, laid out like the wide table of times that it belongs to.
    pub costs: Option<PathBuf>,
    /// Whether tasks with the same name count as one even if their content or size differs.
    pub pair_by_name: bool,
    /// The seconds after which an anytime planner's better plans do not count.
    pub plans_until: Option<f64>,
}

/// Why results cannot be read. Each message names the cause and, if there is one, the flag.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// A file cannot be opened.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A cell is wrong.
    #[error(transparent)]
    Cell(#[from] SourceError),
    /// The runs do not make a table.
    #[error(transparent)]
    Table(#[from] TableError),
    /// A file as a whole is wrong or ambiguous.
    #[error("{0}")]
    Content(String),
}

/// Reads all `paths` into one table. The observer is told of anything that was inferred.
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
    let mut reader = Reader {
        options,
        label: None,
        observer,
        table: Builder::default(),
        clocks: BTreeSet::new(),
        processors: BTreeSet::new(),
        untimed: 0,
        costs_used: false,
    };
    for (label, path) in paths {
        reader.label = label;
        let runs_before = reader.table.runs();
        reader.read(path)?;
        if reader.table.runs() == runs_before {
            return Err(ReadError::Content(format!("{} holds no runs", path.display())));
        }
    }
    reader.finish()
}

/// The domain and problem in a task's full name: `domain:problem`, a path, or a bare problem.
pub fn split_task_name(name: &str) -> (&str, &str) {
    name.rsplit_once('/').or_else(|| name.split_once(':')).unwrap_or(("tasks", name))
}

struct Reader<'a> {
    options: &'a Options,
    /// That of the file in hand.
    label: Option<&'a str>,
    observer: &'a dyn Observer,
    table: Builder,
    /// What the times read so far have measured.
    clocks: BTreeSet<&'static str>,
    processors: BTreeSet<String>,
    /// Solved runs without a time.
    untimed: usize,
    costs_used: bool,
}

impl Reader<'_> {
    fn read(&mut self, path: &Path) -> Result<(), ReadError> {
        let path = &results_file(path)?;
        if path.ends_with(aslib::RUNS) {
            return aslib::read(path, self);
        }
        let mut file = crate::open(path)?;
        let start = file.fill_buf().map_err(|error| unreadable(path, error))?;
        let start = start.strip_prefix(lab::BYTE_ORDER_MARK).unwrap_or(start);
        if start.trim_ascii_start().starts_with(b"{") {
            return lab::read(path, file, self);
        }
        let source = read_text(path, file)?;
        let sheet = Sheet::new(&source, self.options)?;
        if long::fits(&sheet) { long::read(&sheet, self) } else { wide::read(&sheet, self) }
    }

    fn finish(self) -> Result<Results, ReadError> {
        if self.clocks.len() > 1 {
            return Err(ReadError::Content(format!(
                "the runs' times measure different things: {}\n\
                 help: choose with --time-attribute NAME, or NAME,NAME to mix them",
                self.clocks.iter().join(", ")
            )));
        }
        if self.options.costs.is_some() && !self.costs_used {
            return Err(ReadError::Content(
                "--costs needs a table with a column per planner".into(),
            ));
        }
        let results = self.table.finish()?;
        let named = &self.options.time_attributes;
        if self.untimed > 0 && self.clocks.is_empty() && !named.is_empty() {
            return Err(ReadError::Content(format!(
                "no solved run has `{}`",
                named.join("` or `")
            )));
        }
        if let Some(name) = &self.options.size_attribute
            && results.tasks().iter().all(|task| task.size.is_none())
        {
            return Err(ReadError::Content(format!("no run has `{name}`")));
        }
        if self.untimed > 0 {
            self.observer.warn(format_args!(
                "solved runs without a time: {}; if it has an unusual name, give that \
                 with --time-attribute",
                self.untimed
            ));
        }
        if self.processors.len() > 1 {
            let processors = self.processors.iter().join("; ");
            self.observer.warn(format_args!("the runs used different processors: {processors}"));
        }
        Ok(results)
    }
}

/// The file that holds the runs of a folder, or else `path` itself.
pub fn results_file(path: &Path) -> Result<PathBuf, ReadError> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    // Lab fetches the results of `exp` into `exp-eval`.
    let mut fetched = path.components().as_path().as_os_str().to_owned();
    fetched.push("-eval");
    [path, Path::new(&fetched)]
        .into_iter()
        .flat_map(|folder| {
            ["properties", "properties.xz", aslib::RUNS].map(|name| folder.join(name))
        })
        .find(|file| file.is_file())
        .ok_or_else(|| {
            ReadError::Content(format!(
                "{} holds no results: it has neither `properties` nor `{}`\n\
                 help: `bdl run TASKS --planner NAME --out DIR` makes results from tasks",
                path.display(),
                aslib::RUNS
            ))
        })
}

fn read_text(path: &Path, mut file: impl BufRead) -> Result<Source, ReadError> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| unreadable(path, error))?;
    Ok(Source::decode(path.display().to_string(), &bytes))
}

fn unreadable(path: &Path, error: io::Error) -> ReadError {
    ReadError::Content(format!("cannot read {}: {error}", path.display()))
}
