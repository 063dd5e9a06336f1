//! A short try of each planner on this machine, before its runs wait in Slurm's queue.
//!
//! A slip in a command would otherwise show only when the jobs have had their turn, perhaps the next
//! morning. A failure is no error, since the nodes may have what this machine lacks.

use std::{env, time::Duration};

use bdl_exec::{Job, Next};
use bdl_process::{Scratch, check_hard_limits};
use bdl_runs::Outcome;
use itertools::Itertools;

use super::{Settings, grid::Grid};
use crate::Result;

/// Enough to start a planner, and short enough for a login node.
const CPU_TIME: Duration = Duration::from_secs(1);
/// Further planners are usually these with other options.
const MOST_PLANNERS: usize = 20;

/// Runs each planner on the first task that it has yet to run on, and warns of those that fail.
pub(super) fn try_planners(grid: &Grid, settings: &Settings) -> Result<()> {
    let cells = grid.cells().filter(|cell| cell.run.outcome == Outcome::Missing);
    let cells = cells.unique_by(|cell| &cell.planner.name).take(MOST_PLANNERS).collect_vec();
    // These runs are not made on the cluster's CPUs, so nothing of them is kept.
    let store = Scratch::new_in(&env::temp_dir())?;
    let here = Settings {
        store: store.path().into(),
        rerun: Vec::new(),
        reuse: Vec::new(),
        slurm: false,
        time_limit: CPU_TIME.min(settings.time_limit),
        wall_limit: None,
        jobs: Some(1),
        ..settings.clone()
    };
    // Login nodes often have limits that the other nodes do not.
    if check_hard_limits(&here.limits()).is_err() {
        return Ok(());
    }
    let journal = here.journal(&"trial", "a try of the planners", &[])?;
    let mut runner = here.runner(&journal)?;
    for cell in cells {
        let Some(job) = cell.job() else { continue };
        runner.submit_uncached(Job { limits: here.limits(), ..job });
        let Next::Finished(finished) = runner.wait()? else { continue };
        let run = finished.run;
        let how = match (run.outcome, run.cause) {
            (Outcome::GaveUp, _) if run.exit_code == Some(0) => "it wrote no plan".into(),
            (Outcome::Solved, _) | (_, None) => continue,
            (_, Some(cause)) => cause.replace('\n', "\n  | "),
        };
        settings.notify.warn(format_args!(
            "{} fails on this machine, on {}: {how}\n\
             help: its runs are submitted all the same, as the nodes may differ",
            cell.planner.name,
            cell.task.name(),
        ));
    }
    Ok(())
}
