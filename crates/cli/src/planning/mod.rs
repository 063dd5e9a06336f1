//! `bdl plan`, `bdl validate` and `bdl features`.

mod features;
mod plan;
mod validate;

use std::path::PathBuf;

use bdl::planning::{Task, TaskError};

use crate::{Answer, Result, terminal};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Solve one task with an embedded planner.
    Plan(plan::Flags),
    /// Check a plan and recompute its cost.
    Validate(validate::Flags),
    /// Describe tasks by numbers, as CSV or JSON.
    Features(features::Flags),
}

impl Command {
    pub(crate) fn run(self) -> Result<Answer> {
        match self {
            Self::Plan(flags) => flags.run(),
            Self::Validate(flags) => flags.run(),
            Self::Features(flags) => flags.run(),
        }
    }
}

#[derive(clap::Args)]
struct TaskFiles {
    /// The PDDL domain.
    domain: PathBuf,
    /// The PDDL problem.
    problem: PathBuf,
}

impl TaskFiles {
    fn read(&self) -> Result<Task, TaskError> {
        Task::read(&self.domain, &self.problem)
            .inspect(|task| task.warnings.iter().for_each(terminal::message))
    }
}

/// A number for JSON, in which a whole one has no decimal point.
pub(crate) fn number(value: f64) -> serde_json::Value {
    if value == value as i64 as f64 { (value as i64).into() } else { value.into() }
}
