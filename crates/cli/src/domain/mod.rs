//! `bdl domains`, `bdl check` and `bdl generate`.

mod check;
mod generate;
mod list;

use bdl::{
    domain::{Domain, Registry},
    exec::Stop,
};

use crate::{Answer, Result, experiment::worker};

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

/// These commands have nothing to save, so Ctrl-C just ends them, and with them any generator.
fn find(domains: &Registry, name_or_file: &str) -> Result<Domain> {
    Ok(domains.find(name_or_file)?.supervised(&worker()?, &Stop::default()))
}
