//! Making a store smaller.

use std::{
    collections::HashSet,
    time::{Duration, SystemTime},
};

use bdl_exec::Run;
use bdl_store::{Build, Saved};
use serde::Serialize;

use super::Settings;
use crate::{Error, Result};

/// What to remove from a store. Runs that no command will use again always go: those that were made
/// again, and those that the machine may have spoiled, once their command has finished.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cleaning {
    /// Also remove the runs that ended longer ago, and the commands and builds that were left longer ago.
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
    /// Builds of planners from git that are gone.
    pub removed_builds: usize,
    /// Runs that are left.
    pub runs: u64,
    /// The space that the runs take now.
    pub bytes: u64,
}

impl Cleaning {
    /// Cleans the store, if there is one, and the temporary folders of killed commands.
    /// Experiments' folders are not touched.
    pub fn apply(self, settings: &Settings) -> Result<Cleaned> {
        if !self.dry_run {
            bdl_process::remove_abandoned_scratch();
        }
        let Some(mut store) = settings.existing_store()? else {
            let removed_builds = self.remove_builds(settings, false)?;
            return Ok(Cleaned { removed_builds, ..Cleaned::default() });
        };
        let all_work = store.all_work()?;
        if !self.dry_run && all_work.iter().all(|work| !work.running) {
            bdl_slurm::tidy(store.folder());
        }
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
            if self.is_old(work.updated)
                && bdl_slurm::queue(store.folder(), &work.attempt)?.is_none()
            {
                forgotten.insert(work.attempt.as_str());
                removed_commands += usize::from(!work.finished);
            } else if !work.finished {
                resumable.insert(work.attempt.as_str());
            }
        }
        let (unwanted, runs) = store.unwanted_runs(|Saved::<Run> { attempt, run }| {
            let ended = run.site.as_ref().map(|site| Duration::from_millis(site.ended));
            match attempt {
                Some(attempt) if resumable.contains(attempt.as_str()) => false,
                Some(_) if run.is_doubtful() => true,
                _ => ended.is_some_and(|ended| self.is_old(SystemTime::UNIX_EPOCH + ended)),
            }
        })?;
        let removed_runs = unwanted.len() as u64;
        if !self.dry_run {
            store.remove_journals(&forgotten)?;
            store.remove_runs(&unwanted)?;
        }
        let removed_builds = self.remove_builds(settings, !resumable.is_empty())?;
        Ok(Cleaned { removed_runs, removed_commands, removed_builds, runs, bytes: store.bytes()? })
    }

    /// Those that failed, and the old ones unless they `may_be_needed`, as by jobs that wait on Slurm.
    fn remove_builds(self, settings: &Settings, may_be_needed: bool) -> Result<usize> {
        let mut removed = 0;
        for build in Build::all(&settings.store)? {
            let Some(_lock) = build.try_lock()? else { continue };
            if !build.is_finished() || !may_be_needed && self.is_old(build.last_used()?) {
                removed += 1;
                if !self.dry_run {
                    build.remove()?;
                }
            }
        }
        Ok(removed)
    }

    fn is_old(self, time: SystemTime) -> bool {
        self.older_than.is_some_and(|most| time.elapsed().unwrap_or_default() >= most)
    }
}
