//! The flags of every command that takes tasks from benchmark folders.

use std::path::PathBuf;

use bdl::{Result, formats::suite::SuiteTask, planning::find_tasks};
use clap::ValueHint;

use crate::terminal::Terminal;

#[derive(clap::Args)]
pub(crate) struct SuiteFlags {
    /// A folder with tasks at any depth, a task file, FOLDER:TASK, a glob, a suite such as optimal_strips, or DOMAIN.pddl PROBLEM.pddl.
    #[arg(required = true, value_name = "SUITE", value_hint = ValueHint::AnyPath)]
    suites: Vec<String>,
    /// The domain file of all tasks [default: the one beside or above each].
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    domain_file: Option<PathBuf>,
}

impl SuiteFlags {
    pub(crate) fn tasks(&self) -> Result<Vec<SuiteTask>> {
        find_tasks(&self.suites, self.domain_file.as_deref(), &Terminal::default())
    }
}
