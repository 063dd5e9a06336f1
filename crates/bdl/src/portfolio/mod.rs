//! Learning, judging, explaining, running and exporting portfolios.

mod cedalion;
mod definitions;
mod evaluate;
mod explain;
mod export;
mod names;
mod solve;
mod study;
mod subject;

use std::{io::Read, path::Path};

pub use bdl_portfolio::{
    Cedalion, Choice, Contribution, Dataset, Evaluation, Features, Fold, Gap, Goal, Kind, METHODS,
    Method, Mode, Named, Overview, Performance, Portfolio, Recipe, Rule, Schedule, Scope, Setting,
    Slice, SmallestSet, Split, Target, Task, Trial,
};
use bdl_source::Source;
use bdl_spec::Track;
use serde::Serialize;

pub use self::{
    cedalion::{Configurator, Effort},
    evaluate::{Findings, Protocol, evaluate},
    explain::{Explanation, explain},
    export::export,
    solve::{Found, MemberRun, Sharing, Solution, Solver, work},
    study::{Sources, Study},
    subject::Subject,
};
pub(crate) use self::{definitions::record_planners, solve::portfolio_file};
use crate::{Error, Result};

/// The name under which the default method is asked for and reported.
pub const DEFAULT: &str = "default";

/// A portfolio that was just learned.
#[derive(Clone, Debug, Serialize)]
pub struct Trained {
    /// What to store.
    #[serde(skip)]
    pub portfolio: Portfolio,
    /// What it has learned.
    #[serde(flatten)]
    pub overview: Overview,
    /// The training tasks that it solves, which overstates what it will do on others.
    pub solved: usize,
    /// What it cost, if it was learned from runs of its own.
    #[serde(flatten)]
    pub effort: Option<Effort>,
}

/// Learns a portfolio from a study's training tasks, by a method as it is typed.
pub fn train(study: &Study, method: &str, goal: &Goal) -> Result<Trained> {
    let Study { data, train, .. } = study;
    let mut portfolio = recipe(method, data, goal)?.learn(data, train, goal)?;
    let known =
        |name: &String| Some((name.clone(), study.definitions.get(name)?.provenance.clone()));
    portfolio.definitions = portfolio.members().into_iter().filter_map(known).collect();
    portfolio.optimal = study.track == Some(Track::Optimal);
    let solved = data.solved_by(&portfolio, train);
    Ok(Trained { overview: portfolio.overview(), portfolio, solved, effort: None })
}

/// Reads a portfolio file.
pub fn read(path: &Path) -> Result<Portfolio> {
    Ok(Portfolio::parse(&Source::read(path)?)?)
}

/// Writes a portfolio that was just learned. It replaces an earlier one, and refuses any other file.
pub fn save(path: &Path, portfolio: &Portfolio) -> Result<()> {
    check_destination(path)?;
    let folder = std::path::absolute(path)?.with_file_name("");
    fs_err::create_dir_all(&folder)?;
    let mut portfolio = portfolio.clone();
    for provenance in portfolio.definitions.values_mut() {
        *provenance = provenance.clone().relative_to(&folder)?;
    }
    write(path, &portfolio.to_json())
}

/// Refuses, before a long training, a file that [`save`] would refuse.
pub fn check_destination(path: &Path) -> Result<()> {
    refuse_others(path, "{\n \"version\"")
}

/// Writes a portfolio's export. It replaces an earlier one, and refuses any other file.
pub fn write(path: &Path, text: &str) -> Result<()> {
    refuse_others(path, text)?;
    path.parent().map_or(Ok(()), fs_err::create_dir_all)?;
    Ok(fs_err::write(path, text)?)
}

/// Fails if there is something that does not begin like `text`.
fn refuse_others(path: &Path, text: &str) -> Result<()> {
    /// So many bytes are the same in all files of one kind.
    const SIGNATURE: u64 = 12;
    let mut start = Vec::new();
    if path.is_file() {
        fs_err::File::open(path)?.take(SIGNATURE).read_to_end(&mut start)?;
    }
    if path.is_dir() || !text.as_bytes().starts_with(&start) {
        return Err(Error::input(format_args!(
            "{} exists and holds something else\nhelp: choose another name, or remove it",
            path.display()
        )));
    }
    Ok(())
}

fn recipe(method: &str, data: &Dataset, goal: &Goal) -> Result<Recipe> {
    Ok(if method == DEFAULT { Recipe::default_for(data, goal) } else { method.parse()? })
}

impl From<bdl_portfolio::Error> for Error {
    fn from(error: bdl_portfolio::Error) -> Self {
        Self::input(error)
    }
}
