//! `bdl generate`

use std::path::PathBuf;

use bdl::domain::Registry;

use crate::{Error, Result, terminal};

/// Some generators take 0 to mean a random seed.
const DEFAULT_SEED: u64 = 1;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// A built-in name or a .bdl file.
    domain: String,
    /// A value for each of the domain's params.
    #[arg(value_name = "NAME=VALUE", value_parser = pair)]
    parameters: Vec<(String, String)>,
    /// The generator's seed [default: 1].
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write a plan for the task to this file.
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Write the task's PDDL domain to this file.
    #[arg(long, value_name = "FILE")]
    domain_file: Option<PathBuf>,
}

impl Flags {
    pub(super) fn run(self, domains: &Registry) -> Result<()> {
        let domain = super::find(domains, &self.domain)?;
        let parameters = domain.spec().from_pairs(self.parameters)?;
        let task = domain.generate_usable(&parameters, self.seed.unwrap_or(DEFAULT_SEED))?;
        if let Some(file) = self.plan {
            let witness = task.witness.ok_or_else(|| {
                Error::input(format_args!(
                    "the generator of {} gave no plan\n\
                     help: let its command write one to `{{plan}}`, or search with `bdl plan`",
                    domain.name()
                ))
            })?;
            fs_err::write(file, witness)?;
        }
        if let Some(file) = self.domain_file {
            fs_err::write(file, task.domain)?;
        }
        terminal::print(task.problem)
    }
}

fn pair(argument: &str) -> Result<(String, String), &'static str> {
    let (name, value) = argument.split_once('=').ok_or("expected a pair such as `cars=3`")?;
    Ok((name.to_owned(), value.to_owned()))
}
