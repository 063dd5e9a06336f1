//! `bdl domains`, `bdl check` and `bdl generate`.

use crate::{Answer, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self, _domains: &bdl::domain::Registry) -> Result<Answer> {
        match self {}
    }
}
