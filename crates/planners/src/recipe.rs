//! A planner as it is described, before its files have been looked at.

use std::{path::PathBuf, sync::Arc};

use crate::{Planner, planner::Lineup, reading::Reading, words::Word};

/// The name that Fast Downward made usual.
const PLAN_FILE: &str = "sas_plan";

#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub(crate) command: Vec<Word>,
    pub(crate) origin: Origin,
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
        Self { command, origin, optimal: None, files: None, plan_file, reading }
    }
}
