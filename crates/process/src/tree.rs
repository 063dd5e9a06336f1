//! The supervisor's descendants: what they have used, and how to suspend and end them.
//!
//! The supervisor adopts orphans, so every descendant can be found by walking down from it, and
//! each one's CPU time arrives in the end with a child that it collects.

use std::{
    collections::{HashMap, HashSet},
    io,
    process::Command,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group, set_child_subreaper};

use crate::{
    Ending,
    cgroup::Cgroup,
    procfs::{Process, descendants},
    sys::{self, Signals, Tripwire, Waited},
};

/// Makes this process the parent of every descendant whose own parent dies.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    // Fail at once on a kernel that does not list children, rather than see no processes.
    fs_err::read("/proc/thread-self/children")?;
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// What a tree has used so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) cpu: Duration,
    pub(crate) peak_memory: u64,
    /// At most how many cores the tree was using.
    pub(crate) running_threads: u32,
}

pub(crate) struct Tree<'a> {
    /// The control group, and its reading before the start.
    cgroup: Option<(&'a Cgroup, Duration)>,
    root: Option<Pid>,
    root_ending: Option<Ending>,
    has_children: bool,
    /// Ends the program's process group if the supervisor is killed.
    tripwire: Option<Tripwire>,
    /// While it is suspended: the processes that were so before, and stay so when it resumes.
    stopped_by_others: Option<HashSet<Pid>>,
    /// CPU time of the children that were collected, with all that they had collected.
    collected: Duration,
    /// Each process's own CPU time when it was last seen, by process id and start time.
    last_seen: HashMap<(Pid, u64), Duration>,
    /// Not before this is shared memory worth counting again.
    next_exact_count: Instant,
    usage: Usage,
}

impl<'a> Tree<'a> {
    pub(crate) fn new(cgroup: Option<&'a Cgroup>) -> Self {
        Self {
            cgroup: cgroup.and_then(|cgroup| Some((cgroup, cgroup.cpu_of_others()?))),
            root: None,
            root_ending: None,
            has_children: false,
            tripwire: None,
            stopped_by_others: None,
            collected: Duration::ZERO,
            last_seen: HashMap::new(),
            next_exact_count: Instant::now(),
            usage: Usage::default(),
        }
    }

    pub(crate) fn start(&mut self, command: &mut Command) -> io::Result<()> {
        let tripwire = self.tripwire.insert(Tripwire::new()?);
        let root = Pid::from_child(&command.spawn()?);
        (self.root, self.has_children) = (Some(root), true);
        tripwire.arm(root)
    }

    /// Stops all processes. The peak of memory starts again, from what they hold now.
    pub(crate) fn suspend(&mut self) -> Usage {
        let stopped = descendants().into_iter().filter(|process| process.is_stopped);
        let mut done: HashSet<Pid> = stopped.map(|process| process.pid).collect();
        self.stopped_by_others = Some(done.clone());
        // A signal for the group also reaches a child that is being forked.
        let _ = self.root.map(|root| kill_process_group(root, Signal::STOP));
        while signal_those(Signal::STOP, |pid| done.insert(pid)) > 0 {}
        (self.usage.peak_memory, self.next_exact_count) = (0, Instant::now());
        self.sample()
    }

    pub(crate) fn resume(&mut self) {
        if let Some(others) = self.stopped_by_others.take() {
            signal_those(Signal::CONT, |pid| !others.contains(&pid));
        }
    }

    pub(crate) fn is_suspended(&self) -> bool {
        self.stopped_by_others.is_some()
    }

    pub(crate) fn is_asleep(&self) -> bool {
        descendants().iter().all(Process::is_asleep)
    }

    pub(crate) fn has_stopped_process(&self) -> bool {
        descendants().iter().any(|process| process.is_stopped)
    }

    /// Collects the children that have ended. Returns the program's ending once it is among them.
    pub(crate) fn collect(&mut self) -> Option<Ending> {
        while self.has_children {
            match sys::wait_for_any_child() {
                Waited::NoChildren => self.has_children = false,
                Waited::AllRunning => break,
                Waited::Child { pid, ending, cpu, peak_memory } => {
                    self.collected += cpu;
                    self.usage.peak_memory = self.usage.peak_memory.max(peak_memory);
                    if self.root.take_if(|root| *root == pid).is_some() {
                        self.root_ending = Some(ending);
                    }
                }
            }
        }
        self.root_ending.clone()
    }

    /// Measures the living processes.
    pub(crate) fn sample(&mut self) -> Usage {
        let processes = descendants();
        let mut cpu = self.collected;
        for process in &processes {
            cpu += process.own_cpu + process.collected_cpu;
            self.last_seen.insert((process.pid, process.start_time), process.own_cpu);
        }
        self.usage.cpu = self.usage.cpu.max(cpu);
        self.usage.running_threads = processes.iter().map(|it| it.running_threads).sum();
        self.count_memory(&processes);
        self.total()
    }

    /// Each way of counting CPU time can only miss some, so the largest count is the best.
    pub(crate) fn total(&self) -> Usage {
        let by_cgroup = self
            .cgroup
            .and_then(|(cgroup, before)| Some(cgroup.cpu_of_others()?.saturating_sub(before)));
        let counts = [self.collected, self.last_seen.values().sum(), by_cgroup.unwrap_or_default()];
        Usage { cpu: counts.into_iter().fold(self.usage.cpu, Duration::max), ..self.usage }
    }

    /// A fork shares its parent's pages, which must count once. Finding them is slow, so it is done
    /// only where it could change the peak, and for a bounded share of the time.
    fn count_memory(&mut self, processes: &[Process]) {
        const REST_PER_COUNT: u32 = 20;
        let resident = || processes.iter().map(|process| process.resident);
        self.usage.peak_memory = resident().fold(self.usage.peak_memory, u64::max);
        let mut memory = resident().sum();
        let forks = || processes.iter().filter(|process| process.is_fork);
        if memory > self.usage.peak_memory && forks().next().is_some() {
            let started = Instant::now();
            if started < self.next_exact_count {
                return;
            }
            let sharing: HashSet<Pid> = forks().flat_map(|it| [it.pid, it.parent]).collect();
            let count = || -> u64 {
                let owners = processes.iter().filter(|process| !process.borrows_memory());
                owners
                    .map(|it| if sharing.contains(&it.pid) { it.share() } else { it.resident })
                    .sum()
            };
            // Shares shift while processes come and go, which can inflate a single count.
            memory = count().min(count());
            self.next_exact_count = Instant::now() + started.elapsed() * REST_PER_COUNT;
        }
        self.usage.peak_memory = self.usage.peak_memory.max(memory);
    }

    /// Asks all processes to terminate, kills those that are left after the grace period, and
    /// returns when none is left.
    pub(crate) fn end(&mut self, grace: Duration, signals: &Signals) -> io::Result<()> {
        /// A walk can miss a process that forks or changes its parent meanwhile.
        const WALK_AGAIN: Duration = Duration::from_millis(10);
        self.collect();
        if self.has_children {
            self.sample();
            signal_all(Signal::TERM);
            self.resume();
        }
        let deadline = Instant::now() + grace;
        while self.has_children {
            match deadline.checked_duration_since(Instant::now()) {
                Some(left) => _ = signals.wait(left)?,
                None => {
                    signal_all(Signal::KILL);
                    signals.wait(WALK_AGAIN)?;
                }
            }
            self.collect();
        }
        Ok(())
    }
}

/// No process survives an error of the supervisor either.
impl Drop for Tree<'_> {
    fn drop(&mut self) {
        while self.has_children {
            signal_all(Signal::KILL);
            std::thread::sleep(Duration::from_millis(1));
            self.collect();
        }
    }
}

fn signal_all(signal: Signal) {
    signal_those(signal, |_| true);
}

/// Returns how many there were.
fn signal_those(signal: Signal, mut is_meant: impl FnMut(Pid) -> bool) -> usize {
    let meant: Vec<Process> = descendants().into_iter().filter(|it| is_meant(it.pid)).collect();
    for process in &meant {
        // It may be gone already.
        let _ = kill_process(process.pid, signal);
    }
    meant.len()
}
