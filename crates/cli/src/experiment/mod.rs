//! `bdl run`, `bdl sweep`, `bdl status` and `bdl planners`.

mod flags;
pub(crate) mod units;

pub(crate) use flags::{RunFlags, worker};
pub(crate) use units::parse_duration;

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
