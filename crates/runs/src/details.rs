//! What only reports need to know about runs and planners.

use std::path::PathBuf;

use crate::Forecast;

/// What a file says about a run besides its [`Run`](crate::Run).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    /// Those of the attributes that the reader was asked for, in that order. The list may end early.
    pub values: Vec<Option<f64>>,
    /// The file with what the planner printed.
    pub log: Option<PathBuf>,
    /// What went wrong: one line, and then perhaps more about it.
    pub error: Option<String>,
    /// What it would give, if a budget has left it out.
    pub forecast: Option<Box<Forecast>>,
}

impl Details {
    pub(crate) const NONE: &Self =
        &Self { values: Vec::new(), log: None, error: None, forecast: None };
}

/// What was run under a planner's name. A text that the results lack is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// The branch, tag or other name by which its commit was chosen.
    pub revision: String,
    /// The hash of that commit.
    pub commit: String,
    /// How it was built.
    pub build: String,
    /// How it was called.
    pub command: String,
}
