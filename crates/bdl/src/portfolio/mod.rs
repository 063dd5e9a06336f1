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

use std::path::Path;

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
use crate::{
    Error, Result,
    files::{self, Writer},
};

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

/// Writes a portfolio that was just learned.
pub fn save(path: &Path, portfolio: &Portfolio, writer: &Writer) -> Result<()> {
    writer.check(path, files::Kind::Portfolio)?;
    let folder = std::path::absolute(path)?.with_file_name("");
    fs_err::create_dir_all(&folder)?;
    let mut portfolio = portfolio.clone();
    for provenance in portfolio.definitions.values_mut() {
        *provenance = provenance.clone().relative_to(&folder)?;
    }
    writer.write(path, files::Kind::Portfolio, portfolio.to_json())
}

fn recipe(method: &str, data: &Dataset, goal: &Goal) -> Result<Recipe> {
    Ok(if method == DEFAULT { Recipe::default_for(data, goal) } else { method.parse()? })
}

impl From<bdl_portfolio::Error> for Error {
    fn from(error: bdl_portfolio::Error) -> Self {
        Self::input(error)
    }
}
