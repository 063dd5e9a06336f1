//! Planners: from what the user typed to a command line with an identity.

mod catalog;
mod downward;
mod factors;
mod identity;
mod presets;
mod reading;
mod words;

use std::path::PathBuf;

use bdl_store::{Digest, Stamp};
pub use catalog::{Availability, Catalog, Definition, Embedded};
pub use downward::downward_arguments;
pub use factors::Factors;
pub(crate) use reading::{Pattern, Reading};
use serde::{Deserialize, Serialize};
pub(crate) use words::{Slot, Word};

use crate::{Error, Result};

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
    /// Whether it may call programs that the identity does not cover, as a wrapper script does.
    /// Its runs are then used again only within the attempt that made them.
    pub opaque: bool,
    pub(crate) command: Vec<Word>,
    pub(crate) plan_file: String,
    pub(crate) reading: Reading,
    /// The files that must not change while runs are made under this identity.
    guarded: Vec<(PathBuf, Stamp)>,
}

impl Planner {
    /// Whether the command passes a limit on, so that its runs say nothing about other limits.
    pub(crate) fn knows_its_limits(&self) -> bool {
        self.command.iter().any(|word| word.has(Slot::TimeLimit) || word.has(Slot::MemoryLimit))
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
    /// The program is the worker.
    Embedded,
}

impl Recipe {
    fn new(command: Vec<Word>, origin: Origin) -> Self {
        let (plan_file, reading) = (PLAN_FILE.to_owned(), Reading::default());
        Self { command, origin, optimal: None, files: None, plan_file, reading }
    }
}
