//! The tables of the reference data, as parameters for our generators.

use std::{path::PathBuf, process::Command};

use anyhow::{Result, ensure};
use bdl::{
    domain::{Domain, Registry},
    spec::{Parameters, Spec},
};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use tempfile::TempDir;

#[derive(clap::Args)]
pub(crate) struct Reference {
    /// The reference data, whose folders `generators` and `pddl` have the released tasks.
    #[arg(long, env = "BDL_DATA")]
    data: PathBuf,
    /// Measure only these domains.
    domains: Vec<String>,
}

impl Reference {
    pub(super) fn is_chosen(&self, domain: &str) -> bool {
        self.domains.is_empty() || self.domains.iter().any(|chosen| chosen == domain)
    }

    /// A folder with the contents of these archives.
    pub(super) fn unpack(&self, archives: &[&str]) -> Result<TempDir> {
        let folder = tempfile::tempdir()?;
        for archive in archives {
            let mut tar = Command::new("tar");
            tar.arg("-xf").arg(self.data.join(archive)).arg("-C").arg(folder.path());
            ensure!(tar.status()?.success(), "cannot unpack {archive}");
        }
        Ok(folder)
    }

    /// Each chosen domain that a table has, with the parameters and the other columns of its rows.
    pub(super) fn table<Row: DeserializeOwned>(&self, file: &str) -> Result<Vec<Rows<Row>>> {
        #[derive(serde::Deserialize)]
        struct Key {
            domain: String,
            parameters: String,
        }
        let mut table =
            csv::Reader::from_reader(fs_err::File::open(self.data.join("generators").join(file))?);
        let (titles, registry) = (table.headers()?.clone(), Registry::built_in());
        let mut all: Vec<Rows<Row>> = Vec::new();
        for record in table.records() {
            let record = record?;
            let Key { domain, parameters } = record.deserialize(Some(&titles))?;
            if !self.is_chosen(&domain) {
                continue;
            }
            let index = all.iter().position(|rows| rows.domain.name() == domain);
            let rows = match index {
                Some(index) => &mut all[index],
                None => all.push_mut(Rows { domain: registry.find(&domain)?, rows: Vec::new() }),
            };
            let parameters = params_among(rows.domain.spec(), serde_json::from_str(&parameters)?)?;
            rows.rows.push((parameters, record.deserialize(Some(&titles))?));
        }
        Ok(all)
    }
}

pub(super) struct Rows<Row> {
    pub(super) domain: Domain,
    pub(super) rows: Vec<(Parameters, Row)>,
}

/// A row of `reference-parameters.csv`.
#[derive(serde::Deserialize)]
pub(super) struct Released {
    pub(super) track: String,
    pub(super) problem: String,
    source: String,
}

impl Released {
    pub(super) const TABLE: &str = "reference-parameters.csv";

    /// Some termes tasks were taken from a competition.
    pub(super) fn is_generated(&self) -> bool {
        self.source != "ipc-file"
    }
}

/// The tables also have values that a generator never receives.
fn params_among(spec: &Spec, mut values: Map<String, Value>) -> Result<Parameters> {
    values.retain(|name, _| spec.param_index(name).is_ok());
    Ok(spec.from_json(&values)?)
}
