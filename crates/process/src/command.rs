//! What to run, and what came of it.

use std::{ffi::OsString, fmt, path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};

/// A program, its arguments and its limits. No shell is involved, and standard input is empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// A path, or a name to look for on the `PATH`.
    pub program: OsString,
    /// The words after the program.
    pub arguments: Vec<OsString>,
    /// Variables that it gets besides the caller's.
    pub environment: Vec<(OsString, OsString)>,
    /// The working folder.
    pub folder: PathBuf,
    /// Limits for the program and all its descendants together.
    pub limits: Limits,
    /// Where standard output goes instead of the log.
    pub stdout: Option<Capture>,
    /// The file in the working folder with this name is listed in [`Report::written`], and so are
    /// `NAME.1`, `NAME.2` and so on.
    pub watch: Option<String>,
}

impl Command {
    /// A command without arguments whose output goes to the log.
    pub fn new(program: impl Into<OsString>, folder: impl Into<PathBuf>, limits: Limits) -> Self {
        let (program, folder) = (program.into(), folder.into());
        let (arguments, environment) = Default::default();
        Self { program, arguments, environment, folder, limits, stdout: None, watch: None }
    }
}

/// A file that receives all of standard output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Capture {
    /// A relative path starts at the working folder.
    pub path: PathBuf,
    /// Reaching this size is [`Limit::Output`]. No other file can grow beyond it either.
    pub most_bytes: u64,
}

/// What a whole process tree may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Limits {
    /// User and system time, summed over all processes, also those that are gone.
    pub cpu: Duration,
    /// Time on the clock, without that in which the whole job is suspended. It ends trees that hang.
    pub wall: Duration,
    /// Bytes of memory.
    pub memory: u64,
    /// What counts as memory.
    pub memory_kind: MemoryKind,
}

impl Limits {
    /// Limits on CPU time and resident memory, with a wall limit that is not reached first even on a
    /// machine that has five times more work than cores.
    pub fn new(cpu: Duration, memory: u64) -> Self {
        const SLOWDOWN: u32 = 6;
        const COLD_START: Duration = Duration::from_secs(5);
        let wall = cpu.saturating_mul(SLOWDOWN).saturating_add(COLD_START);
        Self { cpu, wall, memory, memory_kind: MemoryKind::Resident }
    }
}

/// A part of a run, after which its tree is suspended. That also happens as soon as it has written
/// to a watched file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Turn {
    /// The sum of [`Report::cpu`] and [`Report::asleep`], from the start of the run, that ends it.
    pub until: Duration,
    /// Takes the place of [`Limits::memory`].
    pub memory: u64,
}

/// What a memory limit limits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MemoryKind {
    /// The resident memory of the whole tree.
    #[default]
    Resident,
    /// The address space of each process, as in Lab. Allocations fail, and the program must say so.
    AddressSpace,
}

/// How a command ended, and what its tree used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// Why it ended. Unless it is suspended, no process of the tree is left.
    pub ending: Ending,
    /// CPU time of the tree, without that of the supervisor.
    pub cpu: Duration,
    /// How the CPU time was measured.
    pub accounting: Accounting,
    /// Time on the clock, without that in suspension.
    pub wall: Duration,
    /// The part of it in which the tree neither computed nor waited for a core or a disk. It is
    /// counted only in [`Turn`]s.
    pub asleep: Duration,
    /// Peak resident memory of the tree, in bytes. Each suspension starts a new peak, so it is also
    /// what a suspended tree holds.
    pub peak_memory: u64,
    /// Each content that a watched file had within the limits, oldest first.
    pub written: Vec<Written>,
    /// Whether the disk of the working folder was ever seen to be full.
    pub disk_was_full: bool,
    /// Whether a signal that was not ours had a process stopped when the tree reached its wall limit.
    pub was_held_up: bool,
    /// Standard output and standard error. A long log has lost its middle, and says so there.
    /// It comes with the last report of a run.
    #[serde(skip)]
    pub log: Vec<u8>,
    /// Whether the log has lost its middle.
    #[serde(skip)]
    pub log_is_cut: bool,
}

impl Report {
    /// The last few lines of the log, safe to show on a terminal.
    pub fn log_tail(&self) -> String {
        crate::log_tail(&self.log)
    }
}

/// One content of a watched file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Written {
    /// The file's name.
    pub name: String,
    /// Where the content can be read, until the supervisor's next command.
    pub path: PathBuf,
    /// The CPU time that the tree had used when the content was first seen.
    pub cpu: Duration,
    /// Whether the file still has this content.
    pub is_current: bool,
}

/// Why a command ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// The program exited with this code.
    Exited(i32),
    /// The program died of a signal that did not come from us.
    Signalled(i32),
    /// The tree reached a limit.
    Limit(Limit),
    /// The program could not be started, for this reason.
    NotStarted(String),
    /// A [`Stop`](crate::Stop) was requested, or the supervisor was told to terminate.
    Stopped,
    /// Its [`Turn`] is over, and it can be resumed.
    Suspended,
}

/// Completes a sentence that begins with the program's name.
impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(code) => write!(formatter, "exited with code {code}"),
            Self::Signalled(libc::SIGSEGV) => write!(formatter, "died of a segmentation fault"),
            Self::Signalled(libc::SIGABRT) => write!(formatter, "aborted"),
            Self::Signalled(signal) => write!(formatter, "died of signal {signal}"),
            Self::Limit(Limit::Cpu) => write!(formatter, "reached the CPU time limit"),
            Self::Limit(Limit::Wall) => write!(formatter, "reached the wall-clock limit"),
            Self::Limit(Limit::Memory) => write!(formatter, "reached the memory limit"),
            Self::Limit(Limit::Output) => write!(formatter, "wrote too much output"),
            Self::NotStarted(reason) => write!(formatter, "could not be started: {reason}"),
            Self::Stopped => write!(formatter, "was stopped"),
            Self::Suspended => write!(formatter, "was suspended"),
        }
    }
}

/// One of the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    /// [`Limits::cpu`].
    Cpu,
    /// [`Limits::wall`].
    Wall,
    /// [`Limits::memory`].
    Memory,
    /// [`Capture::most_bytes`].
    Output,
}

/// How CPU time was measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Accounting {
    /// By a control group, which misses nothing.
    Cgroup,
    /// By collecting every process. The kernel discards the children of a parent that ignores
    /// `SIGCHLD`, so those count only up to the last sample that saw them.
    ProcessTree,
}
