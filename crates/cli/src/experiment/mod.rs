//! `bdl run`, `bdl sweep`, `bdl status` and `bdl planners`.

use crate::{Answer, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self, _domains: &bdl::domain::Registry) -> Result<Answer> {
        match self {}
    }
}
