//! The work in a store that has not come to its end.

use std::collections::HashSet;

use bdl_slurm::Queue;
use serde::Serialize;

use super::Settings;
use crate::Result;

/// What a store holds and what it is waiting for.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Status {
    /// The number of saved runs.
    pub runs: u64,
    /// Latest first.
    pub unfinished: Vec<Unfinished>,
}

/// A command that is running, was interrupted, or has runs on Slurm.
#[derive(Clone, Debug, Serialize)]
pub struct Unfinished {
    /// Which command it is.
    pub title: String,
    /// Whether a process is working on it.
    pub running: bool,
    /// Its steps that are done. An experiment counts runs.
    pub done: u64,
    /// All its steps, or 0 if that is not known.
    pub total: u64,
    /// Seconds since it last noted any progress.
    pub idle_seconds: u64,
    /// What it has on Slurm.
    pub slurm: Option<Queue>,
    /// Why Slurm could not be asked.
    pub slurm_error: Option<String>,
}

/// Looks at the store without changing it. A folder that is no store has no runs.
pub fn status(settings: &Settings) -> Result<Status> {
    let Some(store) = settings.existing_store()? else { return Ok(Status::default()) };
    let mut titles = HashSet::new();
    let mut unfinished = Vec::new();
    for work in store.all_work()?.into_iter().rev() {
        // The same command with a rebuilt planner is new work, and nothing can resume the old.
        let is_latest = titles.insert(work.title.clone());
        if work.finished {
            continue;
        }
        let (slurm, slurm_error) = match bdl_slurm::queue(store.folder(), &work.attempt) {
            Ok(queue) => (queue, None),
            Err(error) => (None, Some(error.to_string())),
        };
        if is_latest
            || work.running
            || slurm.as_ref().is_some_and(|queue| queue.running + queue.pending > 0)
        {
            unfinished.push(Unfinished {
                title: work.title,
                running: work.running,
                done: work.done,
                total: work.total,
                idle_seconds: work.updated.elapsed().unwrap_or_default().as_secs(),
                slurm,
                slurm_error,
            });
        }
    }
    Ok(Status { runs: store.count()?, unfinished })
}
