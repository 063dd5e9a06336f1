//! `bdl domains`, `bdl check` and `bdl generate`.

mod check;
mod find;
mod generate;
mod list;

use bdl::domain::Registry;
use find::find;

use crate::{Answer, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the built-in domains, or print the spec of one.
    Domains(list::Flags),
    /// Check a spec, show a sample sequence and try its generator.
    Check(check::Flags),
    /// Print one task, or write a whole set again.
    Generate(generate::Flags),
}

impl Command {
    pub(crate) fn run(self, domains: &Registry) -> Result<Answer> {
        match self {
            Self::Domains(flags) => flags.run(domains)?,
            Self::Check(flags) => flags.run(domains)?,
            Self::Generate(flags) => flags.run(domains)?,
        }
        Ok(Answer::Done)
    }
}
