//! Getting a usable task out of a generator, by trying further seeds if need be.

use std::time::{Duration, Instant};

use bdl_design::Refusal;
use bdl_exec::Digest;
use bdl_optimize::TUNING_SEEDS;
use bdl_spec::Parameters;
use serde::Serialize;

use crate::{
    Error, Result,
    domain::{CheckedTask, Domain},
};

/// Some published generators fail nine times in ten. A set is also chosen or drawn anew so often
/// before we give up on its generator.
pub(super) const SEEDS_TRIED: usize = 40;
/// A generator that takes this long to fail is more likely stuck than unlucky.
const PATIENCE: Duration = Duration::from_secs(1);
/// Five times the largest task that Autoscale released. Beyond it, a task tests only parsers.
const LARGEST_TASK: usize = 20 << 20;

/// Why some parameters give no task.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum NoTask {
    #[error("{0}")]
    Failed(String),
    #[error("the task for {0} is larger than {size}", size = bdl_observe::units::memory(LARGEST_TASK as u64))]
    TooLarge(String),
    #[error("no seed for {0} gives a task that is new, needs a plan and may have one")]
    Exhausted(String),
}

impl NoTask {
    pub(super) fn refusal(&self) -> Refusal {
        if let Self::Exhausted(_) = self { Refusal::Exhausted } else { Refusal::Failed }
    }
}

/// The task of the first seed that gives one which needs a plan and is welcome.
pub(super) fn draw(
    domain: &Domain,
    parameters: &Parameters,
    seeds: impl Iterator<Item = u64>,
    is_welcome: impl Fn(&CheckedTask) -> bool,
) -> Result<Result<(u64, CheckedTask), NoTask>> {
    let described = || domain.spec().describe(parameters);
    let mut failure = None;
    let mut has_worked = false;
    for seed in seeds.take(if domain.spec().is_deterministic() { 1 } else { SEEDS_TRIED }) {
        let started = Instant::now();
        match domain.generate_checked(parameters, seed) {
            Ok(it) if it.task.domain.len() + it.task.problem.len() > LARGEST_TASK => {
                return Ok(Err(NoTask::TooLarge(described())));
            }
            Ok(checked) if !checked.goal_holds && is_welcome(&checked) => {
                return Ok(Ok((seed, checked)));
            }
            Ok(_) => has_worked = true,
            Err(Error::Input(cause)) => {
                failure.get_or_insert(cause);
                if started.elapsed() >= PATIENCE {
                    break;
                }
            }
            Err(error) => return Err(error),
        }
    }
    let failure = failure.filter(|_| !has_worked);
    Ok(Err(failure.map_or_else(|| NoTask::Exhausted(described()), NoTask::Failed)))
}

/// Seeds that follow from `origin` and that tuning never sees. They fit a C `int`.
pub(super) fn fresh_seeds(origin: &impl Serialize) -> impl Iterator<Item = u64> {
    let origin = Digest::of(origin);
    let choices = u64::from(i32::MAX.unsigned_abs()) - TUNING_SEEDS;
    (0_u64..).map(move |attempt| TUNING_SEEDS + origin.and(attempt.to_le_bytes()).short() % choices)
}
