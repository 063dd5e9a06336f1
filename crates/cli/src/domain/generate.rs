//! `bdl generate`

use std::path::PathBuf;

use bdl::{build::regenerate, domain::Registry};

use crate::{
    Error, Result,
    experiment::{units::parse_pair, worker},
    terminal,
};

/// Some generators take 0 to mean a random seed.
const DEFAULT_SEED: u64 = 1;

#[derive(clap::Args)]
#[command(override_usage = "bdl generate <DOMAIN> [NAME=VALUE]... [OPTIONS]
       bdl generate --from <FILE> --out <DIR> [--seed <N>]")]
pub(crate) struct Flags {
    /// A built-in name or a .bdl file.
    #[arg(required_unless_present = "from", value_hint = clap::ValueHint::FilePath)]
    domain: Option<String>,
    /// A value for each of the domain's params.
    #[arg(value_name = "NAME=VALUE", value_parser = parse_pair)]
    parameters: Vec<(String, String)>,
    /// The generator's seed [default: 1]. With --from, it gives an equally hard set of new tasks.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write a plan for the task to this file.
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Write the task's PDDL domain to this file. One of your own that was there moves to FILE.previous.
    #[arg(long, value_name = "FILE")]
    domain_file: Option<PathBuf>,
    /// Write the whole set that this set.json describes, without running a planner.
    #[arg(long, value_name = "FILE", requires = "out")]
    #[arg(conflicts_with_all = ["domain", "parameters", "plan", "domain_file"])]
    from: Option<PathBuf>,
    /// The folder in which --from puts the set's folder.
    #[arg(long, value_name = "DIR", requires = "from", conflicts_with = "domain")]
    out: Option<PathBuf>,
}

impl Flags {
    pub(super) fn run(self, domains: &Registry) -> Result<()> {
        if let (Some(set), Some(out)) = (&self.from, &self.out) {
            let folder = regenerate(domains, set, out, self.seed, &worker()?)?;
            return terminal::print(format_args!("Wrote {}\n", folder.display()));
        }
        let domain = super::find(domains, &self.domain.expect("clap demands a domain or a set"))?;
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
        if let Some(file) = self.domain_file
            && let Some(copy) = domains.save_domain_file(&file, &task.domain)?
        {
            let [file, copy] = [file.display(), copy.display()];
            terminal::message(format_args!("{file} held another domain, which is now in {copy}"));
        }
        terminal::print(task.problem)
    }
}
