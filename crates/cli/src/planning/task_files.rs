//! The two arguments that name one task.

use std::path::PathBuf;

use bdl::planning::{Task, TaskError};

use crate::terminal;

#[derive(clap::Args)]
pub(super) struct TaskFiles {
    /// The PDDL domain.
    pub(super) domain: PathBuf,
    /// The PDDL problem.
    pub(super) problem: PathBuf,
}

impl TaskFiles {
    pub(super) fn read(&self) -> Result<Task, TaskError> {
        Task::read(&self.domain, &self.problem)
            .inspect(|task| task.warnings.iter().for_each(terminal::message))
    }
}
