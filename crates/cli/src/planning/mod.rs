//! `bdl plan`, `bdl validate` and `bdl features`.

use crate::{Answer, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self) -> Result<Answer> {
        match self {}
    }
}
