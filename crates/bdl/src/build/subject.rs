//! The task that a run is made on.

use std::fmt;

use bdl_exec::Task;
use bdl_optimize::TUNING_SEEDS;
use bdl_spec::Parameters;
use serde::{Deserialize, Serialize};

use super::draw::draw;
use crate::{
    Error, Result,
    domain::{CheckedTask, Domain, PoolTask},
};

/// Far from the next seeds, which further probes of the same parameters will use.
const SEED_STRIDE: u64 = 7919;

#[derive(Clone)]
pub(super) enum Subject<'a> {
    /// Generated only if a planner has to run, so that a replay costs nothing.
    Probe {
        domain: &'a Domain,
        parameters: Parameters,
        seed: u64,
    },
    Ready {
        task: Task,
        facts: Facts,
    },
}

/// What a set records of a task that was run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Facts {
    pub(super) seed: u64,
    pub(super) size: f64,
}

impl Subject<'_> {
    pub(super) fn ready(checked: &CheckedTask, seed: u64) -> Self {
        let task = Task::from_text(&checked.task.domain, &checked.task.problem);
        Self::Ready { task, facts: Facts { seed, size: checked.size } }
    }

    /// A task that stays on disk until it is run.
    pub(super) fn of_files(files: &PoolTask, size: f64) -> Result<Self> {
        let task = Task::from_files(&files.domain_file, &files.problem_file)?;
        Ok(Self::Ready { task, facts: Facts { seed: 0, size } })
    }

    /// The task's files. [`Error::Input`] says that there are none.
    pub(super) fn task(&self) -> Result<(Task, Facts)> {
        match self {
            Self::Ready { task, facts } => Ok((task.clone(), *facts)),
            Self::Probe { domain, parameters, seed } => {
                let seeds = (0..).map(|attempt| (seed + attempt * SEED_STRIDE) % TUNING_SEEDS);
                let drawn = draw(domain, parameters, seeds, |_| true)?;
                let (seed, checked) = drawn.map_err(Error::input)?;
                Self::ready(&checked, seed).task()
            }
        }
    }
}

/// Tells the subjects of one build apart.
impl fmt::Display for Subject<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Probe { domain, parameters, seed } => {
                write!(formatter, "{} with seed {seed}", domain.spec().describe(parameters))
            }
            Self::Ready { task, .. } => task.digest().fmt(formatter),
        }
    }
}
