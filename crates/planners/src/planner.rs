//! A planner that is ready to run.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use bdl_runs::{Outcome, Provenance};
use bdl_store::{Digest, Stamp};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Factors, Result, Revision, Validator,
    reading::{Claim, Reading},
    words::{Slot, Word},
};

/// A planner that was found and is ready to run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Planner {
    /// Its name in results.
    pub name: String,
    /// Whether its plans are optimal, if that is known.
    pub optimal: Option<bool>,
    /// The values of the options that an experiment varies.
    pub factors: Factors,
    /// Changes with the command and with any file that the planner is known to consist of.
    pub identity: Digest,
    /// Changes when one of its listed files is renamed. It stands beside the identity, which knows
    /// only their contents, so that the runs of the first release still count.
    #[serde(default)]
    pub file_names: Option<Digest>,
    /// Whether it may call programs that the identity does not cover, as a script can.
    /// A later command then uses its runs only on the user's word.
    pub opaque: bool,
    /// Where it was named, unless that was as a part of another planner.
    #[serde(skip)]
    pub provenance: Option<Provenance>,
    /// What it was built from, if it is from git.
    #[serde(default)]
    pub revision: Option<Revision>,
    /// What judges its plans for a task that we cannot read. It is no part of the identity.
    #[serde(default)]
    pub validator: Option<Validator>,
    pub(crate) command: Vec<Word>,
    /// Each is `NAME=VALUE`.
    #[serde(default)]
    pub(crate) environment: Vec<Word>,
    pub(crate) plan_file: String,
    pub(crate) reading: Reading,
    /// The portfolio that its command runs.
    pub(crate) lineup: Option<Arc<Lineup>>,
    /// The files that must not change while runs are made under this identity.
    pub(crate) guarded: BTreeMap<PathBuf, Stamp>,
}

/// A portfolio whose members were found.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Lineup {
    pub(crate) text: String,
    pub(crate) members: Vec<Arc<Planner>>,
    pub(crate) goes_by_domain: bool,
}

impl Planner {
    /// Whether the command passes a limit on, so that its runs say nothing about other limits.
    pub fn knows_its_limits(&self) -> bool {
        let slots = [Slot::TimeLimit, Slot::MemoryLimit, Slot::DriverTimeLimit, Slot::Assignment];
        self.words().any(|word| slots.iter().any(|&slot| word.has(slot)))
    }

    /// Its environment and its command, as a shell would take them once the placeholders are filled.
    pub fn command_line(&self) -> String {
        let quoted = |word: &str| match shlex::try_quote(word) {
            Ok(quoted) if word.is_empty() || !word.chars().all(needs_no_quotes) => quoted.into(),
            _ => word.to_owned(),
        };
        let variables = self.environment.iter().map(Word::to_string).filter_map(|variable| {
            variable.split_once('=').map(|(name, value)| format!("{name}={}", quoted(value)))
        });
        variables.chain(self.command.iter().map(|word| quoted(&word.to_string()))).join(" ")
    }

    fn words(&self) -> impl Iterator<Item = &Word> {
        self.environment.iter().chain(&self.command)
    }

    /// Whether the name of a task's folder has a say in its runs.
    pub fn goes_by_domain(&self) -> bool {
        self.lineup.as_ref().is_some_and(|lineup| lineup.goes_by_domain)
    }

    /// Whether this is its name, or that of the table in `bdl.toml` whose options it combines.
    pub fn goes_by(&self, name: &str) -> bool {
        self.name == name || self.family() == name
    }

    /// Its name without the values of its options.
    pub fn family(&self) -> &str {
        let first = self.factors.keys().next();
        let split = first.and_then(|option| self.name.split_once(&format!(":{option}=")));
        split.map_or(&self.name, |(family, _)| family)
    }

    /// The name of its plan in a run's folder.
    pub fn plan_file(&self) -> &str {
        &self.plan_file
    }

    /// Whether its command runs a portfolio.
    pub fn is_portfolio(&self) -> bool {
        self.lineup.is_some()
    }

    /// What it says about a run without a plan, by its exit code or in its log.
    pub fn claim(&self, exit_code: Option<i32>, log: &str) -> Option<Outcome> {
        self.reading.claim(exit_code, log).map(Claim::outcome)
    }

    /// What its patterns find in a log.
    pub fn figures(&self, log: &[u8]) -> Vec<(String, f64)> {
        self.reading.figures(log)
    }

    /// Changes with its patterns.
    pub fn figures_version(&self) -> u64 {
        self.reading.version()
    }

    /// Fails if the planner was rebuilt since it was identified.
    pub fn check_unchanged(&self) -> Result<()> {
        for (path, stamp) in &self.guarded {
            if Stamp::of(path)? != *stamp {
                return Err(Error::Setup(format!(
                    "`{}` changed while the planner `{}` was in use\nhelp: repeat the command to run \
                     the new version",
                    path.display(),
                    self.name
                )));
            }
        }
        Ok(())
    }
}

fn needs_no_quotes(character: char) -> bool {
    character.is_alphanumeric() || "{}_-+=/.:,".contains(character)
}
