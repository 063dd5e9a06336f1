//! Making a store smaller.

use std::{
    collections::HashSet,
    path::Path,
    time::{Duration, SystemTime},
};

use bdl_exec::Run;
use bdl_store::Store;
use serde::Serialize;

use crate::{Error, Result};

/// What to remove from a store. Runs that no command can use again always go: those of a planner
/// whose files we cannot see, and early crashes, once their command has finished.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cleaning {
    /// Also remove the runs that ended longer ago, and the commands that were left longer ago.
    pub older_than: Option<Duration>,
    /// Only count.
    pub dry_run: bool,
}

/// What was removed, or would be.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Cleaned {
    /// Runs that are gone.
    pub removed_runs: u64,
    /// Unfinished commands that can no longer be resumed.
    pub removed_commands: usize,
    /// Runs that are left.
    pub runs: u64,
    /// The space that the runs take now.
    pub bytes: u64,
}

impl Cleaning {
    /// Cleans the store in a folder, if there is one. Experiments' folders are not touched.
    pub fn apply(self, store: &Path) -> Result<Cleaned> {
        let Some(mut store) = Store::open_existing(store)? else { return Ok(Cleaned::default()) };
        let is_old = |time: SystemTime| {
            self.older_than.is_some_and(|most| time.elapsed().unwrap_or_default() >= most)
        };
        let all_work = store.all_work()?;
        let (mut resumable, mut forgotten) = (HashSet::new(), HashSet::new());
        let mut removed_commands = 0;
        for work in &all_work {
            if work.running {
                return Err(Error::input(format_args!(
                    "the store is in use by `{}`\nhelp: clean it once that has ended",
                    work.title
                )));
            }
            // Runs that wait to be collected from Slurm are nowhere else.
            if is_old(work.updated) && bdl_slurm::queue(store.folder(), &work.attempt)?.is_none() {
                forgotten.insert(work.attempt.as_str());
                removed_commands += usize::from(!work.finished);
            } else if !work.finished {
                resumable.insert(work.attempt.as_str());
            }
        }
        let unwanted = store.runs_where(|run: &Run, attempt| match attempt {
            Some(attempt) => !resumable.contains(attempt),
            None => run.site.as_ref().is_some_and(|site| {
                is_old(SystemTime::UNIX_EPOCH + Duration::from_millis(site.ended))
            }),
        })?;
        let removed_runs = unwanted.len() as u64;
        let runs = store.count()? - removed_runs;
        if !self.dry_run {
            store.remove_journals(&forgotten)?;
            store.remove_runs(&unwanted)?;
        }
        Ok(Cleaned { removed_runs, removed_commands, runs, bytes: store.bytes()? })
    }
}
