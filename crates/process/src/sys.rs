//! Safe wrappers around the system calls that `rustix` does not offer.

use std::{
    ffi::OsStr,
    fs::File,
    io::{self, Read},
    mem,
    os::{
        fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd},
        unix::process::CommandExt,
    },
    process::Command,
    ptr,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use rustix::{
    event::{PollFd, PollFlags},
    io::Errno,
    process::{Pid, Resource, Rlimit, Signal, getrlimit, setrlimit},
};

use crate::{Ending, Limits, MemoryKind};

const STOP_SIGNALS: [i32; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

/// Sets up the child between `fork` and `exec`. It also rules out `vfork`, after which the child's
/// peak memory would start at all of ours, the program text included.
pub(crate) fn confine(command: &mut Command, limits: Limits, file_size: Option<u64>) {
    /// The kernel's own CPU limit only matters if the supervisor is killed, so it comes well after.
    const SPARE_SECONDS: u64 = 10;
    let set_up = move || {
        let cpu = getrlimit(Resource::Cpu);
        let seconds = limits.cpu.as_secs().saturating_add(SPARE_SECONDS);
        setrlimit(Resource::Cpu, Rlimit { current: lower(cpu.current, seconds), ..cpu })?;
        lower_limit(Resource::Core, 0)?;
        if limits.memory_kind == MemoryKind::AddressSpace {
            lower_limit(Resource::As, limits.memory)?;
        }
        file_size.map_or(Ok(()), |bytes| lower_limit(Resource::Fsize, bytes))
    };
    // A group of its own, so that a script's `kill 0` does not hit the supervisor.
    command.process_group(0);
    tie_to_parent(command);
    // SAFETY: the closure only makes system calls. It neither allocates nor takes a lock.
    unsafe { command.pre_exec(set_up) };
}

/// Gives the child back the signals that we catch, and has the kernel kill it when we die.
pub(crate) fn tie_to_parent(command: &mut Command) {
    let set_up = || {
        set_blocked_signals(&[])?;
        Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?)
    };
    // SAFETY: the closure only makes system calls. It neither allocates nor takes a lock.
    unsafe { command.pre_exec(set_up) };
}

/// A pipe that has the kernel kill a process group when it closes, as it does even if we get
/// `SIGKILL`. Whichever end closes first makes the other one ready, and that sends the signal.
pub(crate) struct Tripwire([OwnedFd; 2]);

impl Tripwire {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self(rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?.into()))
    }

    pub(crate) fn arm(&self, group: Pid) -> io::Result<()> {
        /// From `asm-generic/fcntl.h`. The `libc` crate lacks it.
        const F_SETSIG: i32 = 10;
        let settings = [
            (libc::F_SETOWN, -group.as_raw_pid()),
            (F_SETSIG, libc::SIGKILL),
            (libc::F_SETFL, libc::O_ASYNC),
        ];
        for end in &self.0 {
            for (setting, value) in settings {
                // SAFETY: the descriptor is open, and each of these settings takes an integer.
                checked(unsafe { libc::fcntl(end.as_raw_fd(), setting, value) })?;
            }
        }
        Ok(())
    }
}

pub(crate) fn not_started(program: impl AsRef<OsStr>, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot start `{}`: {error}", program.as_ref().display()))
}

pub(crate) fn lower_limit(resource: Resource, most: u64) -> io::Result<()> {
    let Rlimit { current, maximum } = getrlimit(resource);
    Ok(setrlimit(
        resource,
        Rlimit { current: lower(current, most), maximum: lower(maximum, most) },
    )?)
}

fn lower(limit: Option<u64>, most: u64) -> Option<u64> {
    Some(limit.map_or(most, |limit| limit.min(most)))
}

pub(crate) enum Waited {
    /// The figures cover the child and the descendants that it collected.
    Child {
        pid: Pid,
        ending: Ending,
        cpu: Duration,
        peak_memory: u64,
    },
    AllRunning,
    NoChildren,
}

/// Collects a child that has ended, without blocking.
pub(crate) fn wait_for_any_child() -> Waited {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, and both pointers are to live locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        (libc::wait4(-1, &mut status, libc::WNOHANG | libc::__WALL, &mut usage), usage)
    };
    if pid < 0 {
        return Waited::NoChildren;
    }
    let Some(pid) = Pid::from_raw(pid) else { return Waited::AllRunning };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Waited::Child {
        pid,
        ending: if libc::WIFEXITED(status) {
            Ending::Exited(libc::WEXITSTATUS(status))
        } else {
            Ending::Signalled(libc::WTERMSIG(status))
        },
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * 1024,
    }
}

/// A process's own CPU time, far finer than the ticks in `/proc`.
pub(crate) fn cpu_time(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    // SAFETY: `timespec` holds only integers, and both pointers are to live locals.
    unsafe {
        let mut time: libc::timespec = mem::zeroed();
        (libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0)
            .then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// A positive constant of the system.
pub(crate) fn setting(name: i32) -> u64 {
    // SAFETY: it takes no pointers.
    unsafe { libc::sysconf(name) as u64 }
}

/// Waits until one of the files has data or is closed, and says which.
pub(crate) fn readable<const N: usize>(
    files: [BorrowedFd<'_>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut files = files.map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN));
    match rustix::event::poll(&mut files, timeout.try_into().ok().as_ref()) {
        Ok(_) => Ok(files.map(|file| !file.revents().is_empty())),
        Err(Errno::INTR) => Ok([false; N]),
        Err(error) => Err(error.into()),
    }
}

/// The end of a child and requests to terminate, as a file that becomes readable.
pub(crate) struct Signals(File);

impl Signals {
    pub(crate) fn catch() -> io::Result<Self> {
        let [interrupt, terminate, hang_up] = STOP_SIGNALS;
        let set = set_blocked_signals(&[libc::SIGCHLD, interrupt, terminate, hang_up])?;
        // SAFETY: the set is initialised, and the new descriptor has no other owner.
        unsafe {
            // If our parent ignores this signal, the kernel would discard our children's figures.
            libc::signal(libc::SIGCHLD, libc::SIG_DFL);
            let file = checked(libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?;
            Ok(Self(File::from_raw_fd(file)))
        }
    }

    /// Takes the signals that have arrived, and says whether one was a request to terminate.
    pub(crate) fn told_to_terminate(&self) -> bool {
        let mut record = [0; size_of::<libc::signalfd_siginfo>()];
        let mut told = false;
        while (&self.0).read_exact(&mut record).is_ok() {
            // A record begins with the signal's number.
            told |= !record.starts_with(&libc::SIGCHLD.to_ne_bytes());
        }
        told
    }

    /// Waits for a signal, and says whether it was a request to terminate.
    pub(crate) fn wait(&self, timeout: Duration) -> io::Result<bool> {
        readable([self.as_fd()], timeout)?;
        Ok(self.told_to_terminate())
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

fn set_blocked_signals(signals: &[i32]) -> io::Result<libc::sigset_t> {
    // SAFETY: the set is a live local, which `sigemptyset` initialises.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        checked(libc::sigprocmask(libc::SIG_SETMASK, &set, ptr::null_mut()))?;
        Ok(set)
    }
}

static GOT_STOP_SIGNAL: AtomicBool = AtomicBool::new(false);

pub(crate) fn got_stop_signal() -> bool {
    GOT_STOP_SIGNAL.load(Ordering::Relaxed)
}

pub(crate) fn note_stop_signals() -> io::Result<()> {
    extern "C" fn note(_signal: i32) {
        GOT_STOP_SIGNAL.store(true, Ordering::Relaxed);
    }
    for signal in STOP_SIGNALS {
        // SAFETY: an all-zero `sigaction` is valid, and the handler only stores to an atomic.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            checked(libc::sigaction(signal, ptr::null(), &mut action))?;
            if signal != libc::SIGHUP || action.sa_sigaction != libc::SIG_IGN {
                action.sa_sigaction = note as extern "C" fn(i32) as libc::sighandler_t;
                action.sa_flags = libc::SA_RESTART | libc::SA_RESETHAND;
                checked(libc::sigaction(signal, &action, ptr::null_mut()))?;
            }
        }
    }
    Ok(())
}

fn checked(result: i32) -> io::Result<i32> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
