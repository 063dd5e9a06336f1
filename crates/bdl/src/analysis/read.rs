//! From the files that the user names to the table that is analysed.

use std::path::{Path, PathBuf};

use bdl_formats::results::{self, Attribute, ReadError};
use bdl_observe::Observer;
use bdl_runs::{Builder, Results, TableError};
use itertools::Itertools;

use super::{Selection, sizes};
use crate::{Error, Result};

/// How to read results, and what to keep of them.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// What the files may not say about themselves, such as their time limit.
    pub files: results::Options,
    /// The folder of the tasks, for their sizes and to find duplicates.
    pub benchmarks: Option<PathBuf>,
    /// A table of the tasks' sizes.
    pub sizes: Option<PathBuf>,
    /// The planners and domains to keep, and their names.
    pub selection: Selection,
    /// Runs that took more seconds than these count as time-outs.
    pub cut_off: Option<f64>,
    /// The attributes that a report or a comparison is to show, besides the usual ones.
    pub attributes: Vec<String>,
    /// The file that declares them, in place of `./bdl.toml`.
    pub config: Option<PathBuf>,
}

/// Reads results of any kind into one table. A path written `LABEL=PATH` gets `LABEL/` before its
/// planners' names. The observer is told of anything that was inferred.
pub fn read(paths: &[PathBuf], options: &ReadOptions, observer: &dyn Observer) -> Result<Results> {
    refuse_counts_as_times(&options.files)?;
    let paths = paths.iter().map(|path| split_label(path));
    let files = results::Options { plans_until: options.cut_off, ..options.files.clone() };
    refine(results::read_labelled(paths, &files, observer)?, options, observer)
}

/// Reads each path as a benchmark set with a name. Paths are parts of one set if they have the
/// same label or, without labels, if they hold other planners' runs on the very same tasks.
pub(super) fn read_sets(
    paths: &[PathBuf],
    options: &ReadOptions,
    observer: &dyn Observer,
) -> Result<Vec<(String, Results)>> {
    refuse_counts_as_times(&options.files)?;
    let mut sets: Vec<(Option<&str>, &Path, Results)> = Vec::new();
    let paths = paths.iter().map(|path| split_label(path)).collect_vec();
    for &(label, path) in paths.iter().unique_by(|(label, path)| label.ok_or(path)) {
        let parts =
            paths.iter().filter(|other| other.0 == label && (label.is_some() || other.1 == path));
        let part =
            results::read(&parts.map(|part| part.1).collect_vec(), &options.files, observer)?;
        let mut unnamed = sets.iter_mut().filter(|(name, ..)| name.or(label).is_none());
        match unnamed.find(|(.., set)| complements(&part, set)) {
            Some((_, first, set)) => {
                observer.note(format_args!(
                    "{} and {} have the same tasks and count as one set; \
                     NAME=FILE keeps sets apart",
                    first.display(),
                    path.display()
                ));
                let all = |table: &Results| (0..table.planners().len()).collect();
                *set = join([(&*set, all(set)), (&part, all(&part))])?;
            }
            None => sets.push((label, path, part)),
        }
    }
    let named = |(label, path, set): (Option<&str>, &Path, Results)| {
        let name = label.map_or_else(|| path.display().to_string(), str::to_owned);
        Ok((name, refine(set, options, observer)?))
    };
    sets.into_iter().map(named).collect()
}

/// The label and the path in `LABEL=PATH`, unless a file has that very name.
pub(crate) fn split_label(argument: &Path) -> (Option<&str>, &Path) {
    match argument.to_str().and_then(|text| text.split_once('=')) {
        Some((label, path)) if !argument.exists() => (Some(label), Path::new(path)),
        _ => (None, argument),
    }
}

/// A time-out would be taken for a count as low as the limit, and so for a good result.
fn refuse_counts_as_times(options: &results::Options) -> Result<()> {
    const COUNTS: [&str; 11] = [
        "expansions",
        "expanded",
        "evaluations",
        "evaluated",
        "generated",
        "nodes",
        "states",
        "cost",
        "length",
        "steps",
        "memory",
    ];
    let is_count = |title: &&str| {
        let title = title.to_lowercase();
        !title.contains("time") && title.split(['_', ' ', '-']).any(|word| COUNTS.contains(&word))
    };
    match options.titles(Attribute::Time).find(is_count) {
        Some(count) => Err(Error::input(format_args!(
            "`{count}` is not a time, so the time limit would not bound it\n\
             help: --attribute {count} gives its tables and its scatter plot"
        ))),
        None => Ok(()),
    }
}

fn complements(a: &Results, b: &Results) -> bool {
    fn names(table: &Results) -> impl Iterator<Item = (&str, &str)> {
        table.tasks().iter().map(|task| (&*table.domains()[task.domain].name, &*task.name))
    }
    let contents = a.tasks().iter().zip(b.tasks());
    let mut contents =
        contents.filter_map(|(a, b)| a.fingerprint.as_ref().zip(b.fingerprint.as_ref()));
    a.planners().iter().all(|planner| b.planner(&planner.name).is_none())
        && names(a).eq(names(b))
        && contents.all(|(a, b)| a == b)
}

/// One table from some columns of several.
pub(super) fn join<'a>(
    tables: impl IntoIterator<Item = (&'a Results, Vec<usize>)>,
) -> Result<Results> {
    let mut joined = Builder::default();
    for (table, columns) in tables {
        let named = |column: usize| (column, table.planners()[column].name.clone());
        joined.add_table(table, &columns.into_iter().map(named).collect_vec(), |domain, task| {
            Some((domain.name.clone(), task.name.clone()))
        });
    }
    Ok(joined.finish()?)
}

fn refine(mut table: Results, options: &ReadOptions, observer: &dyn Observer) -> Result<Results> {
    if !table.runs().iter().any(|run| run.outcome.was_run()) {
        return Err(Error::input(
            "none of the runs has been made yet\nhelp: `bdl status` shows how far they are",
        ));
    }
    // Sizes are found by the names of the folders, which the selection may change.
    if let Some(folder) = &options.benchmarks {
        sizes::from_benchmarks(&mut table, folder, observer)?;
    }
    if let Some(file) = &options.sizes {
        sizes::from_table(&mut table, file, &options.files, observer)?;
    }
    let mut table = options.selection.apply(table, observer)?;
    if let Some(seconds) = options.cut_off {
        refuse_budgeted(&table, "be held to another time limit")?;
        table.cut_off(seconds);
    } else if let Some(limit) = options.files.time_limit {
        if let Some(time) = table
            .all_runs()
            .iter()
            .find(|run| run.is_far_beyond_its_limit())
            .and_then(|run| run.time)
        {
            return Err(Error::input(format_args!(
                "a solved run cannot take {time} s under the limit of {limit} s\n\
                 help: give the unit, as in --time-unit ms; or --cut-off {limit}s to count slower runs as unsolved"
            )));
        }
        let late = table.all_runs().iter().filter(|run| run.time.is_some_and(|time| time > limit));
        if let late @ 1.. = late.count() {
            observer.note(format_args!(
                "solved runs that took more than {limit} s: {late}; \
                 --cut-off {limit}s counts them as unsolved"
            ));
        }
    }
    Ok(table)
}

/// For the uses of results that take their runs for a sample. `purpose` completes "they cannot".
pub(crate) fn refuse_budgeted(table: &Results, purpose: &str) -> Result<()> {
    if !table.is_budgeted() {
        return Ok(());
    }
    Err(Error::input(format_args!(
        "a budget has chosen which of these runs to make, so they cannot {purpose}\n\
         help: the same `bdl run` without --budget makes the others"
    )))
}

/// Unlike time, memory cannot be made equal afterwards.
pub(super) fn note_memory(table: &Results, observer: &dyn Observer) {
    if bdl_report::unequal_memory(table).is_some() {
        observer.warn("the runs had different memory limits, which favours those that had more");
    }
}

/// The shortest of the runs' limits, if some had longer. A planner with more time would win unfairly,
/// so the caller must hold all to this one.
pub(super) fn common_limit(table: &Results, observer: &dyn Observer) -> Option<f64> {
    let shortest = table.time_limit()?;
    let made = || table.all_runs().iter().filter(|run| run.outcome.was_run());
    if let unstated @ 1.. = made().filter(|run| run.time_limit.is_none()).count() {
        observer.note(format_args!(
            "runs that state no time limit: {unstated}; \
             if they had less than {shortest} s, give their limit with --time-limit"
        ));
    }
    made().filter_map(|run| run.time_limit.or(run.time)).find(|&allowed| allowed > shortest)?;
    observer
        .note(format_args!("the runs had different time limits; all are cut off at {shortest} s"));
    Some(shortest)
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Self::input(error)
    }
}

impl From<TableError> for Error {
    fn from(error: TableError) -> Self {
        Self::input(error)
    }
}
