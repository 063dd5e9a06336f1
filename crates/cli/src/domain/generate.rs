//! `bdl generate`

use std::path::PathBuf;

use bdl::{build::Regeneration, domain::Registry, experiment::Settings, files::Kind};

use crate::{
    Error, Result,
    experiment::{units::parse_pair, worker},
    force::ForceFlag,
    terminal,
};

/// Some generators take 0 to mean a random seed.
const DEFAULT_SEED: u64 = 1;

#[derive(clap::Args)]
#[command(override_usage = "bdl generate <DOMAIN> [NAME=VALUE]... [OPTIONS]
       bdl generate --from <FILE> --out <DIR> [OPTIONS]")]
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
    /// Write the task's PDDL domain to this file.
    #[arg(long, value_name = "FILE")]
    domain_file: Option<PathBuf>,
    /// Write the whole set that this set.json describes, without running a planner.
    #[arg(long, value_name = "FILE", requires = "out")]
    #[arg(conflicts_with_all = ["domain", "parameters", "plan", "domain_file"])]
    from: Option<PathBuf>,
    /// The folder in which --from puts the set's folder.
    #[arg(long, value_name = "DIR", requires = "from", conflicts_with = "domain")]
    out: Option<PathBuf>,
    /// With --from, also write each task's witness plan, as p01.plan and so on.
    #[arg(long, requires = "from", conflicts_with = "domain")]
    witnesses: bool,
    /// The folder with the files that the set's spec names, if the set has moved without them.
    #[arg(long, value_name = "DIR", requires = "from", conflicts_with = "domain")]
    spec_folder: Option<PathBuf>,
    /// Run the command in the set's spec, though the store did not build the set.
    #[arg(long, requires = "from")]
    trust: bool,
    /// The store whose own sets need no --trust.
    #[arg(long, value_name = "DIR", default_value = Settings::DEFAULT_STORE, requires = "from")]
    store: PathBuf,
    #[command(flatten)]
    force: ForceFlag,
}

impl Flags {
    pub(super) fn run(self, domains: &Registry) -> Result<()> {
        let writer = self.force.writer();
        if let (Some(from), Some(out)) = (self.from, self.out) {
            let (store, force, notify) = (self.store, writer.force, writer.notify);
            let settings = Settings { store, force, notify, ..Settings::new(worker()?) };
            let Self { seed, spec_folder, trust, witnesses, .. } = self;
            let regeneration = Regeneration { from, out, seed, spec_folder, trust, witnesses };
            let folder = regeneration.run(domains, &settings)?;
            return terminal::print(format_args!("Wrote {}\n", folder.display()));
        }
        let domain = super::find(domains, &self.domain.expect("clap demands a domain or a set"))?;
        let parameters = domain.spec().from_pairs(self.parameters)?;
        let task = domain.generate_usable(&parameters, self.seed.unwrap_or(DEFAULT_SEED))?;
        let mut files = Vec::new();
        if let Some(file) = self.plan {
            let witness = task.witness.ok_or_else(|| {
                Error::input(format_args!(
                    "the generator of {} gave no plan\n\
                     help: let its command write one to `{{plan}}`, or search with `bdl plan`",
                    domain.name()
                ))
            })?;
            files.push((file, Kind::Plan, witness));
        }
        files.extend(self.domain_file.map(|file| (file, Kind::Domain, task.domain)));
        writer.reading(domain.inputs()).write_all(files)?;
        terminal::print(task.problem)
    }
}
