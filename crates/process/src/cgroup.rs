//! A control group of the supervisor's own, where the system lets it make one.

use std::{
    fs,
    path::{Path, PathBuf},
    process, thread,
    time::Duration,
};

use rustix::process::getpid;

use crate::sys;

/// A version 2 group that holds the supervisor, and so all its descendants. Moving a process takes
/// milliseconds, so the supervisor moves in once instead of moving each run.
pub(crate) struct Cgroup(PathBuf);

impl Cgroup {
    /// Makes a group below the present one and moves this process into it.
    pub(crate) fn enter() -> Option<Self> {
        let mounts = fs::read_to_string("/proc/self/mounts").ok()?;
        let mount =
            mounts.lines().find_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
                [_, folder, "cgroup2", ..] => Some(folder),
                _ => None,
            })?;
        let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
        let present = groups.lines().find_map(|line| line.strip_prefix("0::"))?;
        let folder = PathBuf::from(format!("{mount}{present}/bdl-{}", process::id()));
        fs::create_dir(&folder).ok()?;
        let group = Self(folder);
        fs::write(group.0.join("cgroup.procs"), "0").ok()?;
        group.cpu_of_others().map(|_| group)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    /// Kills what is left in the group of a supervisor that has died, and removes that.
    pub(crate) fn clear(path: &Path) {
        /// How often to wait a millisecond for its processes to go.
        const PATIENCE: usize = 200;
        let _ = fs::write(path.join("cgroup.kill"), "1");
        for _ in (0..PATIENCE).take_while(|_| fs::remove_dir(path).is_err() && path.exists()) {
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// The CPU time of the group without this process. Only differences have a meaning.
    pub(crate) fn cpu_of_others(&self) -> Option<Duration> {
        /// Covers what this process used before it moved in.
        const OFFSET: Duration = Duration::from_secs(3600);
        // Reading our own clock also brings the group's count of us up to date.
        let own = sys::cpu_time(getpid())?;
        let figures = fs::read_to_string(self.0.join("cpu.stat")).ok()?;
        let usage = figures.lines().find_map(|line| line.strip_prefix("usage_usec "))?;
        (OFFSET + Duration::from_micros(usage.parse().ok()?)).checked_sub(own)
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        // At worst an empty group stays behind.
        let _ = fs::write(self.0.with_file_name("cgroup.procs"), "0");
        let _ = fs::remove_dir(&self.0);
    }
}
