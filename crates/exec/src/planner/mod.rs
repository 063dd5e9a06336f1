//! Planners: from what the user typed to a command line with an identity.

mod catalog;
mod declared;
mod downward;
mod factors;
mod identity;
mod presets;
mod programs;
mod provenance;
mod python;
mod reading;
mod words;
mod worker;

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use bdl_store::{Digest, Stamp};
pub use catalog::{Availability, Catalog};
pub use downward::downward_arguments;
pub use factors::{Combination, Factors, Space};
pub use provenance::Provenance;
pub(crate) use reading::{Pattern, Reading, Sign};
use serde::{Deserialize, Serialize};
pub(crate) use words::{Slot, Word};
pub use worker::{Embedded, Encoding, PortfolioFile, Worker};

use crate::{Error, Result, assignment::Lineup};

/// The names of a run's files in its folder. The plan's is the one that Fast Downward made usual.
pub(crate) const DOMAIN_FILE: &str = "domain.pddl";
pub(crate) const PROBLEM_FILE: &str = "problem.pddl";
const PLAN_FILE: &str = "sas_plan";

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
    /// Whether it may call programs that the identity does not cover, as a script can.
    /// Its runs are then used again only within the attempt that made them.
    pub opaque: bool,
    /// Where it was named, unless that was as a part of another planner.
    #[serde(skip)]
    pub provenance: Option<Provenance>,
    pub(crate) command: Vec<Word>,
    pub(crate) plan_file: String,
    pub(crate) reading: Reading,
    /// The portfolio that its command runs.
    pub(crate) lineup: Option<Arc<Lineup>>,
    /// The files that must not change while runs are made under this identity.
    guarded: BTreeMap<PathBuf, Stamp>,
}

impl Planner {
    /// Whether the command passes a limit on, so that its runs say nothing about other limits.
    pub(crate) fn knows_its_limits(&self) -> bool {
        let slots = [Slot::TimeLimit, Slot::MemoryLimit, Slot::Assignment];
        self.command.iter().any(|word| slots.iter().any(|&slot| word.has(slot)))
    }

    /// Whether the name of a task's folder has a say in its runs.
    pub(crate) fn goes_by_domain(&self) -> bool {
        self.lineup.as_ref().is_some_and(|lineup| lineup.goes_by_domain)
    }

    /// Fails if the planner was rebuilt since it was identified.
    pub(crate) fn check_unchanged(&self) -> Result<()> {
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

/// A planner before its files have been looked at.
#[derive(Clone, Debug)]
struct Recipe {
    command: Vec<Word>,
    origin: Origin,
    optimal: Option<bool>,
    /// The files and folders that the planner needs besides those in its command, if someone said.
    files: Option<Vec<PathBuf>>,
    plan_file: String,
    reading: Reading,
}

#[derive(Clone, Debug)]
enum Origin {
    /// The user wrote the command, and its relative paths start in this folder.
    User(PathBuf),
    Preset,
    /// For this and the rest, the program is the worker.
    Embedded,
    Portfolio(Arc<Lineup>),
    /// A planner, and the file by which its tasks are rewritten.
    Encoded(Box<Planner>, PathBuf),
}

impl Recipe {
    fn new(command: Vec<Word>, origin: Origin) -> Self {
        let (plan_file, reading) = (PLAN_FILE.to_owned(), Reading::default());
        Self { command, origin, optimal: None, files: None, plan_file, reading }
    }
}
