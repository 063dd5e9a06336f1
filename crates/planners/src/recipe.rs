//! A planner as it is described, before its files have been looked at.

use std::{path::PathBuf, sync::Arc};

use crate::{
    Planner,
    checkout::Checkout,
    planner::Lineup,
    reading::Reading,
    words::{PLAN_FILE, Word},
};

#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub(crate) command: Vec<Word>,
    /// Each is `NAME=VALUE`.
    pub(crate) environment: Vec<Word>,
    /// The files and folders that its environment and a preset's options name.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) origin: Origin,
    /// Where it was built, if it is from git.
    pub(crate) checkout: Option<Checkout>,
    pub(crate) optimal: Option<bool>,
    /// The files and folders that the planner needs besides those in its command, if someone said.
    pub(crate) files: Option<Vec<PathBuf>>,
    pub(crate) plan_file: String,
    pub(crate) reading: Reading,
}

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// The user wrote the command, and its relative paths start in this folder.
    User(PathBuf),
    Preset,
    /// For this and the rest, the program is the worker.
    Embedded,
    Portfolio(Arc<Lineup>),
    /// A planner, and the file by which its tasks are rewritten.
    Encoded(Box<Planner>, PathBuf),
}

impl Recipe {
    pub(crate) fn new(command: Vec<Word>, origin: Origin) -> Self {
        let (plan_file, reading) = (PLAN_FILE.to_owned(), Reading::default());
        let (environment, inputs, checkout, optimal, files) = Default::default();
        Self { command, environment, inputs, origin, checkout, optimal, files, plan_file, reading }
    }
}
