//! Runs as Slurm job arrays.
//!
//! The coordinator writes bundles of orders into a spool folder in the store and submits an array
//! with a task per bundle. Each task publishes a file per run, which the coordinator moves into the
//! store. All state is in that folder and in Slurm's queue, so a new coordinator can take over.

mod cluster;
mod coordinator;
mod spool;
mod worker;

use std::path::Path;

pub use cluster::Cluster;
pub(crate) use coordinator::Coordinator;
use serde::Serialize;
pub use worker::{WORK, work};

use crate::Result;

/// What an attempt has on Slurm.
#[derive(Clone, Debug, Serialize)]
pub struct Queue {
    /// The name of all its jobs.
    pub job_name: String,
    /// Array tasks that are running.
    pub running: usize,
    /// Array tasks that are waiting.
    pub pending: usize,
    /// Runs that are done, and that the next coordinator will collect.
    pub uncollected: usize,
}

/// Asks Slurm about an attempt, if that has submitted anything.
pub fn queue(store: &Path, attempt: &str) -> Result<Option<Queue>> {
    let spool = spool::Spool::of(store, attempt);
    if !spool.exists() {
        return Ok(None);
    }
    let job_name = cluster::job_name(attempt);
    let tasks = cluster::live_tasks(&job_name)?;
    let running = tasks.values().filter(|&&is_running| is_running).count();
    let uncollected = spool.results()?.len();
    Ok(Some(Queue { job_name, running, pending: tasks.len() - running, uncollected }))
}
