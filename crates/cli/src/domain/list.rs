//! `bdl domains`

use bdl::{domain::Registry, spec::Spec};
use itertools::Itertools;
use serde_json::json;

use crate::{Result, terminal};

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Print this domain's spec. Save it and change its ranges to scale the domain differently.
    domain: Option<String>,
    /// Print a list of names and parameters as JSON.
    #[arg(long)]
    json: bool,
}

impl Flags {
    pub(super) fn run(self, domains: &Registry) -> Result<()> {
        let one = self.domain.map(|name| domains.find(&name)).transpose()?;
        match (one, self.json) {
            (Some(domain), true) => terminal::print_json(&[entry(domain.spec())]),
            (Some(domain), false) => terminal::print(&domain.spec().source().text),
            (None, true) => terminal::print_json(&domains.specs().map(entry).collect_vec()),
            (None, false) => {
                let width = domains.specs().map(|spec| spec.name().len()).max().unwrap_or_default();
                let line =
                    |spec: &Spec| format!("{:width$}  {}\n", spec.name(), names(spec).join(" "));
                terminal::print(domains.specs().map(line).join(""))
            }
        }
    }
}

fn entry(spec: &Spec) -> serde_json::Value {
    json!({ "name": spec.name(), "parameters": names(spec) })
}

fn names(spec: &Spec) -> Vec<&str> {
    spec.params().iter().map(|param| &*param.name).collect()
}
