//! `bdl report`, `bdl compare` and `bdl assess`.

use crate::{Answer, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self) -> Result<Answer> {
        match self {}
    }
}
