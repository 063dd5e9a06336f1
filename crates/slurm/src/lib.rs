//! Runs as Slurm job arrays.
//!
//! The coordinator writes bundles of orders into a spool folder in the store and submits an array
//! with a task per bundle. Each task publishes a file per run, which the coordinator moves into the
//! store. All state is in that folder and in Slurm's queue, so a new coordinator can take over.

mod bundles;
mod cluster;
mod coordinator;
mod grant;
mod settings;
mod spool;
mod squeue;
mod tools;
mod worker;

use std::path::Path;

use bdl_exec::{
    Cache, Context, Result,
    backend::{Backend, Remote},
};
pub use cluster::Cluster;
use serde::Serialize;
pub use settings::Settings;
pub use tools::Retry;
pub use worker::{WORK, work};

/// A cluster as a place for runs.
#[derive(Clone, Debug)]
pub struct Slurm {
    /// The cluster, with the user's settings.
    pub cluster: Cluster,
    /// Whether to leave once all is submitted, rather than wait.
    pub detach: bool,
}

impl Remote for Slurm {
    fn kind(&self) -> &str {
        self.cluster.kind()
    }

    fn attach(&self, context: Context, cache: &Cache) -> Result<Box<dyn Backend>> {
        let cluster = self.cluster.clone();
        Ok(Box::new(coordinator::Coordinator::attach(cluster, self.detach, context, cache)?))
    }
}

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
    let tasks = squeue::live_tasks(&spool)?;
    let running = tasks.iter().filter(|task| task.state == "RUNNING").count();
    let (job_name, uncollected) = (spool.job_name(), spool.results()?.len());
    Ok(Some(Queue { job_name, running, pending: tasks.len() - running, uncollected }))
}

/// Removes what is left of attempts that have nothing on Slurm and nothing to collect. No command
/// may be using the store. Where Slurm cannot be asked, all stays.
pub fn tidy(store: &Path) {
    spool::Spool::all(store).for_each(|spool| drop(squeue::remove_if_idle(&spool)));
}
