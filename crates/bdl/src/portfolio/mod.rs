//! Learning, judging, explaining and exporting portfolios.

mod evaluate;
mod explain;
mod export;
mod names;
mod study;
mod subject;

use std::{io::Read, path::Path};

pub use bdl_portfolio::{
    Choice, Contribution, Dataset, Evaluation, Features, Fold, Gap, Goal, Kind, METHODS, Method,
    Named, Overview, Performance, Portfolio, Recipe, Rule, Schedule, Scope, Setting, Slice,
    SmallestSet, Split, Target, Task, Trial,
};
use bdl_source::Source;
use serde::Serialize;

pub use self::{
    evaluate::{Findings, Protocol, evaluate},
    explain::{Explanation, explain},
    export::export,
    study::{Sources, Study},
    subject::Subject,
};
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
}

/// Learns a portfolio from a study's training tasks, by a method as it is typed.
pub fn train(study: &Study, method: &str, goal: &Goal) -> Result<Trained> {
    let Study { data, train, .. } = study;
    let portfolio = recipe(method, data, goal)?.learn(data, train, goal)?;
    let solved = data.solved_by(&portfolio, train);
    Ok(Trained { overview: portfolio.overview(), portfolio, solved })
}

/// Reads a portfolio file.
pub fn read(path: &Path) -> Result<Portfolio> {
    Ok(Portfolio::parse(&Source::read(path)?)?)
}

/// Writes a portfolio or its export. It replaces an earlier one, and refuses any other file.
pub fn write(path: &Path, text: &str) -> Result<()> {
    /// So many bytes are the same in all files of one kind.
    const SIGNATURE: u64 = 12;
    if path.is_file() {
        let mut start = Vec::new();
        fs_err::File::open(path)?.take(SIGNATURE).read_to_end(&mut start)?;
        if !text.as_bytes().starts_with(&start) {
            return Err(Error::input(format_args!(
                "{} exists and holds something else\nhelp: choose another name, or remove it",
                path.display()
            )));
        }
    }
    path.parent().map_or(Ok(()), fs_err::create_dir_all)?;
    Ok(fs_err::write(path, text)?)
}

fn recipe(method: &str, data: &Dataset, goal: &Goal) -> Result<Recipe> {
    Ok(if method == DEFAULT { Recipe::default_for(data, goal) } else { method.parse()? })
}

impl From<bdl_portfolio::Error> for Error {
    fn from(error: bdl_portfolio::Error) -> Self {
        Self::input(error)
    }
}
