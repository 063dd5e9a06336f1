//! Reading results and saying what they mean.

mod attributes;
mod output;
mod overlap;
mod read;
mod selection;
mod sizes;

use std::path::PathBuf;

use bdl_formats::results::Attribute;
use bdl_observe::Observer;
use bdl_report::{AssessedSet, Contents, Document, Measure, NoSuchItem};
pub use bdl_report::{difficulty_plot, set_page};
use bdl_runs::Results;
use bdl_stats::{Comparison, Lead, paired_tasks};
use itertools::Itertools;

use self::attributes::Declarations;
pub(crate) use self::read::{refuse_budgeted, split_label};
pub use self::{
    output::{Format, Output},
    overlap::{Overlap, Shared, are_task_folders, overlap},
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
    let declarations = Declarations::read(options.config.as_deref())?;
    let read_all = |options: &_, observer: &dyn Observer| read(paths, options, observer);
    let (results, measures) = prepare(read_all, options, &declarations, observer)?;
    let pair = pair.map(|names| find_pair(&results, names)).transpose()?;
    let document = bdl_report::report(&results, pair, &measures, contents)?;
    Ok(Document { latex: declarations.latex, ..document })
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
    let declarations = Declarations::read(options.config.as_deref())?;
    let (results, measures) = prepare(read_pair, options, &declarations, observer)?;
    let attributes = measures.iter().filter_map(|it| it.contrasts(&results, [0, 1])).collect();
    let comparison = Comparison { attributes, ..Comparison::new(&results, [0, 1]) };
    let document = bdl_report::comparison(&results, [0, 1], &comparison, &measures, contents)?;
    Ok((comparison, Document { latex: declarations.latex, ..document }))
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
    let sets = read::read_sets(paths, options, observer)?;
    sets.iter().try_for_each(|(_, results)| refuse_budgeted(results, "judge a set"))?;
    let sets: Vec<_> = sets.into_iter().map(assess).collect();
    let document = bdl_report::assessment(&sets, contents)?;
    let latex = Declarations::read(options.config.as_deref())?.latex;
    Ok((sets, Document { contradictions, latex, ..document }))
}

/// What `read` gives, with one time limit for all runs, and with the sizes that sweeps imply; and
/// the attributes that were asked for.
fn prepare(
    read: impl Fn(&ReadOptions, &dyn Observer) -> Result<Results>,
    options: &ReadOptions,
    declarations: &Declarations,
    observer: &dyn Observer,
) -> Result<(Results, Vec<Measure>)> {
    let mut options = options.clone();
    options.files.attributes = declarations.titles(&options.attributes);
    options.files.wants_details = true;
    let mut results = read(&options, observer)?;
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
    let measure = |name: &String| declarations.measure(name, &results, &options.files);
    let measures = options.attributes.iter().unique().map(measure).try_collect()?;
    Ok((results, measures))
}

/// The table of two planners alone, since the others' limits and tasks must have no say.
fn pair_of(all: &Results, names: Option<[&str; 2]>) -> Result<Results> {
    let names @ [a, b] = names.map_or_else(|| only_pair(all), Ok)?;
    let columns = find_pair(all, names)?;
    let pair = read::join([(all, columns.into())])?;
    let in_common = match pair.is_budgeted() {
        true => Lead::new(&pair, pair.all_tasks(), [0, 1]).tasks,
        false => paired_tasks(&pair, pair.all_tasks(), [0, 1]).count(),
    };
    if in_common == 0 {
        return Err(Error::input(format_args!(
            "`{a}` and `{b}` were not run on any task in common"
        )));
    }
    Ok(pair)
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
