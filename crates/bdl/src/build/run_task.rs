//! The task that a run is made on.

use std::fmt;

use bdl_exec::{Digest, TaskContent};
use bdl_optimize::TUNING_SEEDS;
use bdl_spec::{Origin, Parameters};
use serde::{Deserialize, Serialize};

use super::draw::{NoTask, SEEDS_TRIED, draw};
use crate::{
    Result,
    domain::{CheckedTask, Domain, PoolTask, calls::Calls},
};

/// Far from the next seeds, which further probes of the same parameters will use. It has no small
/// factor, since seeds that are alike in their last digits may fail alike.
const SEED_STRIDE: u64 = TUNING_SEEDS / SEEDS_TRIED as u64 + 1;

#[derive(Clone)]
pub(super) enum RunTask<'a> {
    /// Generated only when it is needed, which it seldom is in a replay.
    Probe {
        domain: &'a Domain,
        parameters: Parameters,
        seed: u64,
    },
    Ready {
        task: TaskContent,
        facts: Facts,
    },
}

/// What a set records of a task that was run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Facts {
    pub(super) seed: u64,
    pub(super) size: f64,
    /// `None` if there was no task.
    pub(super) digest: Option<Digest>,
}

impl RunTask<'_> {
    pub(super) fn ready(checked: &CheckedTask, seed: u64) -> Self {
        let task = TaskContent::from_text(&checked.task.domain, &checked.task.problem);
        Self::of(task, seed, checked.size)
    }

    /// A task that stays on disk until it is run.
    pub(super) fn of_files(files: &PoolTask, size: f64) -> Result<Self> {
        let task = TaskContent::from_files(&files.domain_file, &files.problem_file)?;
        Ok(Self::of(task, 0, size))
    }

    pub(super) fn of(task: TaskContent, seed: u64, size: f64) -> Self {
        Self::Ready { facts: Facts { seed, size, digest: Some(task.digest()) }, task }
    }

    /// Whether this is no longer the task that it was. We cannot see all that an outside generator
    /// consists of, so it is asked again. One that never repeats itself cannot be judged so.
    pub(super) fn has_changed(&self, before: Facts, calls: &mut Calls) -> Result<bool> {
        let Self::Probe { domain, .. } = self else { return Ok(false) };
        if !matches!(domain.spec().origin(), Origin::Command(_)) {
            return Ok(false);
        }
        let mut digest = || Result::<_>::Ok(self.task(calls)?.ok().and_then(|it| it.1.digest));
        let now = digest()?;
        Ok(now != before.digest && now == digest()?)
    }

    /// The task's files, or why there are none.
    pub(super) fn task(&self, calls: &mut Calls) -> Result<Result<(TaskContent, Facts), NoTask>> {
        match self {
            Self::Ready { task, facts } => Ok(Ok((task.clone(), *facts))),
            Self::Probe { domain, parameters, seed } => {
                let seeds = (0..).map(|attempt| (seed + attempt * SEED_STRIDE) % TUNING_SEEDS);
                match draw(domain, calls, parameters, seeds, |_| true)? {
                    Ok((seed, checked)) => Self::ready(&checked, seed).task(calls),
                    Err(cause) => Ok(Err(cause)),
                }
            }
        }
    }
}

/// Tells the tasks of one build apart.
impl fmt::Display for RunTask<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Probe { domain, parameters, seed } => {
                write!(formatter, "{} with seed {seed}", domain.spec().describe(parameters))
            }
            Self::Ready { task, .. } => task.digest().fmt(formatter),
        }
    }
}
