//! `bdl run`, `bdl sweep`, `bdl status` and `bdl planners`.

use crate::{Answer, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Run commands under limits for another bdl process.
    #[command(name = bdl::experiment::SUPERVISE, hide = true)]
    Supervise,
}

impl Command {
    pub(crate) fn run(self, _domains: &bdl::domain::Registry) -> Result<Answer> {
        match self {
            Self::Supervise => bdl::experiment::supervise()?,
        }
        Ok(Answer::Done)
    }
}
