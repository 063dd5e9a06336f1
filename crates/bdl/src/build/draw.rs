//! Getting a usable task out of a generator, by trying further seeds if need be.
//!
//! Probes, a set's tasks and its copies all come from [`draw`], so they follow one distribution.

use std::{iter, vec};

use bdl_design::Refusal;
use bdl_exec::Digest;
use bdl_optimize::TUNING_SEEDS;
use bdl_spec::{Origin, Parameters};
use serde::Serialize;

use super::typical;
use crate::{
    Error, Result,
    domain::{
        CheckedTask, Domain, TaskText,
        calls::{Calls, Seeded},
    },
};

/// Some published generators fail nine times in ten. A set is also chosen or drawn anew so often
/// before we give up on its generator.
pub(super) const SEEDS_TRIED: usize = 40;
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

/// A task that needs a plan and is welcome. From a compiled generator it is the most typical of the
/// first few seeds. A call to an outside one costs a process and may hang, so its first task is taken.
pub(super) fn draw(
    domain: &Domain,
    calls: &mut Calls,
    parameters: &Parameters,
    seeds: impl Iterator<Item = u64>,
    is_welcome: impl Fn(&CheckedTask) -> bool,
) -> Result<Result<(u64, CheckedTask), NoTask>> {
    let seeds = seeds.take(if domain.spec().is_deterministic() { 1 } else { SEEDS_TRIED });
    let tasks: Box<dyn Iterator<Item = _>> = match domain.spec().origin() {
        Origin::Command(_) => Box::new(calls.tasks(domain, parameters, seeds)),
        _ => Box::new(compiled_tasks(domain, parameters, seeds)),
    };
    let (mut failure, mut has_worked) = (None, false);
    for task in tasks {
        match task? {
            Ok((_, task)) if is_too_large(&task.task) => {
                return Ok(Err(NoTask::TooLarge(domain.spec().describe(parameters))));
            }
            Ok((seed, task)) if !task.goal_holds && is_welcome(&task) => {
                return Ok(Ok((seed, task)));
            }
            Ok(_) => has_worked = true,
            Err(cause) => failure = failure.or(Some(cause)),
        }
    }
    let exhausted = || NoTask::Exhausted(domain.spec().describe(parameters));
    Ok(Err(failure.filter(|_| !has_worked).map_or_else(exhausted, NoTask::Failed)))
}

/// The tasks of a few seeds at a time, the most typical first. Checking takes longer than
/// generating, so only those are checked that the caller gets to.
fn compiled_tasks(
    domain: &Domain,
    parameters: &Parameters,
    mut seeds: impl Iterator<Item = u64>,
) -> impl Iterator<Item = Result<Seeded>> {
    let (mut ranked, mut has_failed) = (vec::IntoIter::default(), false);
    iter::from_fn(move || {
        if ranked.len() == 0 && !has_failed {
            let first = seeds.next()?;
            let task = match domain.generate(parameters, first) {
                Ok(task) => task,
                // It has drawn many times already, so other seeds would fail too.
                Err(Error::Input(cause)) => {
                    has_failed = true;
                    return Some(Ok(Err(cause)));
                }
                Err(error) => return Some(Err(error)),
            };
            let others = seeds.by_ref().take(typical::seeds_to_compare(domain.name(), &task) - 1);
            let others =
                others.filter_map(|seed| Some((seed, domain.generate(parameters, seed).ok()?)));
            let tasks = iter::once((first, task)).chain(others).collect();
            ranked = typical::most_typical_first(tasks).into_iter();
        }
        let (seed, task) = ranked.next()?;
        Some(
            domain
                .check_task(task, parameters, seed)
                .map(|checked| checked.map(|task| (seed, task)).map_err(|failure| failure.message)),
        )
    })
}

fn is_too_large(task: &TaskText) -> bool {
    task.domain.len() + task.problem.len() > LARGEST_TASK
}

/// Seeds that follow from `origin` and that tuning never sees. They fit a C `int`.
pub(super) fn fresh_seeds(origin: &impl Serialize) -> impl Iterator<Item = u64> {
    let origin = Digest::of(origin);
    let choices = u64::from(i32::MAX.unsigned_abs()) - TUNING_SEEDS;
    (0_u64..).map(move |attempt| TUNING_SEEDS + origin.and(attempt.to_le_bytes()).short() % choices)
}
