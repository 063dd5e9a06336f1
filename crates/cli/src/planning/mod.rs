//! `bdl plan`, `bdl validate` and `bdl features`.

mod features;
mod plan;
mod task_files;
mod validate;

use task_files::TaskFiles;

use crate::{Answer, Result};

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
