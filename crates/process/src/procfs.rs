//! What `/proc` says about the processes below this one.

use std::{collections::HashSet, fs, path::PathBuf, time::Duration};

use rustix::process::{Pid, getpid};

use crate::sys;

/// Parents are read before their children, so that a child which is collected meanwhile is not
/// counted both by itself and in its parent.
pub(crate) fn descendants() -> Vec<Process> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    let mut waiting = children(getpid());
    while let Some(pid) = waiting.pop() {
        if let Some(process) = seen.insert(pid).then(|| Process::read(pid)).flatten() {
            waiting.extend(children(pid));
            found.push(process);
        }
    }
    found
}

fn children(parent: Pid) -> Vec<Pid> {
    let lists: String =
        threads(parent).filter_map(|it| fs::read_to_string(it.join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
}

/// A `stat` file from its third field on. The second is a name that may hold anything.
fn stat(folder: PathBuf) -> Option<String> {
    let bytes = fs::read(folder.join("stat")).ok()?;
    Some(String::from_utf8_lossy(&bytes).rsplit_once(") ")?.1.to_owned())
}

pub(crate) struct Process {
    pub(crate) pid: Pid,
    pub(crate) parent: Pid,
    pub(crate) start_time: u64,
    pub(crate) own_cpu: Duration,
    pub(crate) collected_cpu: Duration,
    pub(crate) resident: u64,
    /// At most so many.
    pub(crate) running_threads: u32,
    pub(crate) is_stopped: bool,
    /// Whether it has not called `exec` since it was forked.
    pub(crate) is_fork: bool,
}

impl Process {
    /// Reads the fields that `proc_pid_stat(5)` describes, by their numbers there.
    fn read(pid: Pid) -> Option<Self> {
        const FORKED_WITHOUT_EXEC: u64 = 0x40;
        let text = stat(format!("/proc/{pid}").into())?;
        let fields: Vec<&str> = text.split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks =
            |count| Duration::from_micros(count * 1_000_000 / sys::setting(libc::_SC_CLK_TCK));
        let threads = u32::try_from(field(20)?).ok()?;
        Some(Self {
            pid,
            parent: Pid::from_raw(field(4)?.try_into().ok()?)?,
            start_time: field(22)?,
            own_cpu: sys::cpu_time(pid).unwrap_or(ticks(field(14)? + field(15)?)),
            collected_cpu: ticks(field(16)? + field(17)?),
            resident: field(24)? * sys::setting(libc::_SC_PAGESIZE),
            running_threads: threads - u32::from(threads > 0 && fields[0] != "R"),
            is_stopped: fields[0] == "T",
            is_fork: field(9)? & FORKED_WITHOUT_EXEC != 0,
        })
    }

    /// Whether none of its threads runs, or waits for a core or a disk.
    pub(crate) fn is_asleep(&self) -> bool {
        !threads(self.pid).filter_map(stat).any(|fields| fields.starts_with(['R', 'D']))
    }

    /// Between `vfork` and `exec`, a child shows its parent's memory as its own. A real fork has
    /// not mapped the same pages of files, so its figures differ.
    pub(crate) fn borrows_memory(&self) -> bool {
        let figures = |pid: Pid| fs::read(format!("/proc/{pid}/statm")).ok();
        self.is_fork && figures(self.pid) == figures(self.parent)
    }

    /// Resident memory, with each shared page divided among those who share it.
    pub(crate) fn share(&self) -> u64 {
        let summary = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid));
        let kibibytes = |summary: String| {
            let line = summary.lines().find_map(|line| line.strip_prefix("Pss:"))?;
            line.split_whitespace().next()?.parse::<u64>().ok()
        };
        summary.ok().and_then(kibibytes).map_or(0, |kibibytes| kibibytes * 1024)
    }
}

/// The resident bytes of this process, or 0 if they cannot be read.
pub fn own_memory() -> u64 {
    Process::read(getpid()).map_or(0, |process| process.resident)
}
