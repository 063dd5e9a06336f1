//! The supervisor's descendants: what they have used, and how to end them.
//!
//! The supervisor adopts orphans, so every descendant can be found by walking down from it, and
//! each one's CPU time arrives in the end with a child that it collects.

use std::{
    collections::{HashMap, HashSet},
    fs, io,
    process::Command,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, getpid, kill_process, set_child_subreaper};

use crate::{
    Ending,
    cgroup::Cgroup,
    sys::{self, Signals, Waited},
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
            collected: Duration::ZERO,
            last_seen: HashMap::new(),
            next_exact_count: Instant::now(),
            usage: Usage::default(),
        }
    }

    pub(crate) fn start(&mut self, command: &mut Command) -> io::Result<()> {
        self.root = Some(Pid::from_child(&command.spawn()?));
        self.has_children = true;
        Ok(())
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
        }
        let deadline = Instant::now() + grace;
        while self.has_children {
            match deadline.checked_duration_since(Instant::now()) {
                Some(left) => signals.wait(left)?,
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
    for process in descendants() {
        // It may be gone already.
        let _ = kill_process(process.pid, signal);
    }
}

/// Parents are read before their children, so that a child which is collected meanwhile is not
/// counted both by itself and in its parent.
fn descendants() -> Vec<Process> {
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
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|it| fs::read_to_string(it.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

struct Process {
    pid: Pid,
    parent: Pid,
    start_time: u64,
    own_cpu: Duration,
    collected_cpu: Duration,
    resident: u64,
    running_threads: u32,
    /// Whether it has not called `exec` since it was forked.
    is_fork: bool,
}

impl Process {
    /// Reads the fields that `proc_pid_stat(5)` describes, by their numbers there.
    fn read(pid: Pid) -> Option<Self> {
        const FORKED_WITHOUT_EXEC: u64 = 0x40;
        let bytes = fs::read(format!("/proc/{pid}/stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        // The second field is a name in parentheses, which may hold anything.
        let fields: Vec<&str> = text.rsplit_once(')')?.1.split_whitespace().collect();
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
            is_fork: field(9)? & FORKED_WITHOUT_EXEC != 0,
        })
    }

    /// Between `vfork` and `exec`, a child shows its parent's memory as its own. A real fork has
    /// not mapped the same pages of files, so its figures differ.
    fn borrows_memory(&self) -> bool {
        let figures = |pid: Pid| fs::read(format!("/proc/{pid}/statm")).ok();
        self.is_fork && figures(self.pid) == figures(self.parent)
    }

    /// Resident memory, with each shared page divided among those who share it.
    fn share(&self) -> u64 {
        let summary = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid));
        let kibibytes = |summary: String| {
            let line = summary.lines().find_map(|line| line.strip_prefix("Pss:"))?;
            line.split_whitespace().next()?.parse::<u64>().ok()
        };
        summary.ok().and_then(kibibytes).map_or(0, |kibibytes| kibibytes * 1024)
    }
}
