//! Reading results and saying what they mean.

mod output;
mod read;
mod selection;
mod sizes;

use std::path::PathBuf;

use bdl_formats::results::Attribute;
use bdl_observe::Observer;
use bdl_report::{AssessedSet, Contents, Document, NoSuchItem};
pub use bdl_report::{difficulty_plot, set_page};
use bdl_runs::Results;
use bdl_stats::{Comparison, paired_tasks};
use itertools::Itertools;

pub(crate) use self::read::split_label;
pub use self::{
    output::{Format, Output},
    read::{ReadOptions, read},
    selection::Selection,
};
use crate::{Error, Result};

/// Tables and plots of results. `pair` names the two planners to look at closely.
pub fn report(
    paths: &[PathBuf],
    pair: Option<[&str; 2]>,
    options: &ReadOptions,
    contents: &Contents,
    observer: &dyn Observer,
) -> Result<Document> {
    let results = prepare(|options, observer| read(paths, options, observer), options, observer)?;
    let pair = pair.map(|names| find_pair(&results, names)).transpose()?;
    Ok(bdl_report::report(&results, pair, contents)?)
}

/// How two planners compare, as figures and as a document. Results with just two need no `names`.
pub fn compare(
    paths: &[PathBuf],
    names: Option<[&str; 2]>,
    options: &ReadOptions,
    contents: &Contents,
    observer: &dyn Observer,
) -> Result<(Comparison, Document)> {
    let read_pair =
        |options: &_, observer: &dyn Observer| pair_of(&read(paths, options, observer)?, names);
    let results = prepare(read_pair, options, observer)?;
    let comparison = Comparison::new(&results, [0, 1]);
    let document = bdl_report::comparison(&results, [0, 1], &comparison, contents)?;
    Ok((comparison, document))
}

/// How well each benchmark set tells its planners apart, as figures and as a document.
pub fn assess(
    paths: &[PathBuf],
    options: &ReadOptions,
    contents: &Contents,
    observer: &dyn Observer,
) -> Result<(Vec<AssessedSet>, Document)> {
    let mut contradictions = Vec::new();
    let assess = |(name, mut results): (String, Results)| {
        contradictions.extend(results.contradictions());
        read::note_memory(&results, observer);
        if let Some(seconds) = read::common_limit(&results, observer) {
            results.cut_off(seconds);
        }
        AssessedSet { name, domains: bdl_stats::assess(&results) }
    };
    let sets: Vec<_> = read::read_sets(paths, options, observer)?.into_iter().map(assess).collect();
    let document = bdl_report::assessment(&sets, contents)?;
    Ok((sets, Document { contradictions, ..document }))
}

/// What `read` gives, with one time limit for all runs, and with the sizes that sweeps imply.
fn prepare(
    read: impl Fn(&ReadOptions, &dyn Observer) -> Result<Results>,
    options: &ReadOptions,
    observer: &dyn Observer,
) -> Result<Results> {
    let mut results = read(options, observer)?;
    read::note_memory(&results, observer);
    if let cut_off @ Some(_) = read::common_limit(&results, observer) {
        // Only the files know which plans an anytime planner had by then.
        results = read(&ReadOptions { cut_off, ..options.clone() }, &|_| {})?;
    }
    if options.sizes.is_none()
        && options.benchmarks.is_none()
        && options.files.titles(Attribute::Size).next().is_none()
    {
        sizes::from_sweeps(&mut results);
    }
    Ok(results)
}

/// The table of two planners alone, since the others' limits and tasks must have no say.
fn pair_of(all: &Results, names: Option<[&str; 2]>) -> Result<Results> {
    let names @ [a, b] = names.map_or_else(|| only_pair(all), Ok)?;
    let columns = find_pair(all, names)?;
    if paired_tasks(all, all.all_tasks(), columns).next().is_none() {
        return Err(Error::input(format_args!(
            "`{a}` and `{b}` were not run on any task in common"
        )));
    }
    read::join([(all, columns.into())])
}

fn only_pair(results: &Results) -> Result<[&str; 2]> {
    let names = || results.planners().iter().map(|planner| &*planner.name);
    names().collect_array().ok_or_else(|| {
        Error::input(format_args!(
            "name the two planners to compare: bdl compare RESULTS A B\nhelp: {}",
            selection::there_are(&names().collect_vec())
        ))
    })
}

fn find_pair(results: &Results, [a, b]: [&str; 2]) -> Result<[usize; 2]> {
    if a == b {
        return Err(Error::input(format_args!("`{a}` cannot be compared with itself")));
    }
    let known = || results.planners().iter().map(|planner| &*planner.name);
    let find =
        |name| results.planner(name).ok_or_else(|| selection::unknown("planner", name, known()));
    Ok([find(a)?, find(b)?])
}

impl From<NoSuchItem> for Error {
    fn from(error: NoSuchItem) -> Self {
        Self::input(error)
    }
}
