//! An attempt's array tasks, as Slurm lists them.

use bdl_exec::Result;
use itertools::Itertools;

use crate::{
    spool::{BundleId, Spool},
    tools::{answer, query},
};

/// One task of an array.
pub(crate) struct ArrayTask {
    pub(crate) bundle: BundleId,
    /// The id of its array, and the cluster that has that.
    pub(crate) job: JobId,
    pub(crate) state: String,
    /// Why it is waiting.
    pub(crate) reason: String,
}

/// What Slurm calls an array.
pub(crate) struct JobId {
    pub(crate) number: String,
    /// Empty for the local one.
    pub(crate) cluster: String,
}

impl ArrayTask {
    /// Whether it may still make a run. A state that we do not know counts as alive.
    pub(crate) fn is_live(&self) -> bool {
        const ENDED: &str = "BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT";
        ENDED.split(' ').all(|ended| ended != self.state)
    }
}

/// The tasks on all clusters that the spool's arrays went to, with those that have just ended.
pub(crate) fn array_tasks(spool: &Spool) -> Result<Vec<ArrayTask>> {
    let mut tasks = Vec::new();
    for clusters in spool.clusters()? {
        let listing = answer(
            query("squeue", &clusters)
                .args(["--all", "--array", "--noheader", "--states=all"])
                .args([&format!("--name={}", spool.job_name()), "--format=%T|%K|%F|%r|%Z"]),
        )?;
        let mut cluster = clusters.as_str();
        for line in listing.lines() {
            cluster = line.strip_prefix("CLUSTER: ").unwrap_or(cluster);
            tasks.extend(parse(line, cluster));
        }
    }
    // The local cluster may also be there under its name.
    Ok(tasks.into_iter().unique_by(|task| (task.bundle, task.job.number.clone())).collect())
}

/// The same without those that have ended.
pub(crate) fn live_tasks(spool: &Spool) -> Result<Vec<ArrayTask>> {
    Ok(array_tasks(spool)?.into_iter().filter(ArrayTask::is_live).collect())
}

/// Removes a spool if Slurm says that no task of it is left and all results are collected.
pub(crate) fn remove_if_idle(spool: &Spool) -> Result<bool> {
    let is_over = |task: &ArrayTask| task.state == "COMPLETING";
    let is_idle = live_tasks(spool)?.iter().all(is_over) && spool.results()?.is_empty();
    if is_idle {
        spool.remove()?;
    }
    Ok(is_idle)
}

fn parse(line: &str, cluster: &str) -> Option<ArrayTask> {
    let [state, index, number, reason, folder] = line.splitn(5, '|').collect::<Vec<_>>()[..] else {
        return None;
    };
    let array = folder.rsplit('/').next()?.parse().ok()?;
    Some(ArrayTask {
        bundle: BundleId { array, index: index.parse().ok()? },
        job: JobId { number: number.into(), cluster: cluster.into() },
        state: state.into(),
        reason: reason.into(),
    })
}
