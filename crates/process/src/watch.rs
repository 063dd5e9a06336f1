//! One run inside the supervisor: start it, sample it until it ends, and report.

use std::{
    collections::BTreeMap,
    io,
    os::fd::AsFd,
    process::{self, Stdio},
    time::{Duration, Instant, SystemTime},
};

use crate::{
    Accounting, Command, Ending, Limit, Limits, MemoryKind, Report,
    cgroup::Cgroup,
    sys::{self, Signals},
    tree::{Tree, Usage},
};

pub(crate) fn run(
    command: &Command,
    signals: &Signals,
    cgroup: Option<&Cgroup>,
) -> io::Result<Report> {
    let limits = &command.limits;
    let mut tree = Tree::new(cgroup);
    let mut files = Files { command, seen: BTreeMap::new() };
    let started = Instant::now();
    let ending = match tree.start(&mut prepare(command)?) {
        Ok(()) => watch(&mut tree, &mut files, signals, started)?,
        Err(error) => Ending::NotStarted(error.to_string()),
    };
    tree.end(grace(&ending, limits), signals)?;
    let wall = started.elapsed();

    // Limits hold exactly, however the samples fell.
    let usage = tree.total();
    let ending = match (ending, exceeded(&usage, limits)) {
        (Ending::Exited(_) | Ending::Signalled(_), Some(limit)) => Ending::Limit(limit),
        (Ending::Exited(_) | Ending::Signalled(_), None) if output_is_full(command) => {
            Ending::Limit(Limit::Output)
        }
        (ending @ (Ending::Exited(_) | Ending::Signalled(_)), None) => {
            files.note(files.list(), usage.cpu);
            ending
        }
        (ending, _) => ending,
    };
    Ok(Report {
        ending,
        cpu: usage.cpu,
        accounting: if cgroup.is_some() { Accounting::Cgroup } else { Accounting::ProcessTree },
        wall,
        peak_memory: usage.peak_memory,
        written: files.complete(),
        log: Vec::new(),
        log_is_cut: false,
    })
}

fn prepare(command: &Command) -> io::Result<process::Command> {
    // The pipe is shared with earlier runs, and one of them may have changed its mode.
    rustix::io::ioctl_fionbio(io::stderr(), false)?;
    let stdout: Stdio = match &command.stdout {
        Some(capture) => {
            fs_err::File::create(command.folder.join(&capture.path))?.into_file().into()
        }
        None => io::stderr().as_fd().try_clone_to_owned()?.into(),
    };
    let mut process = process::Command::new(&command.program);
    process.args(&command.arguments).current_dir(&command.folder).env("PWD", &command.folder);
    process.stdin(Stdio::null()).stdout(stdout);
    sys::confine(&mut process, command.limits, command.stdout.as_ref().map(|it| it.most_bytes));
    Ok(process)
}

fn watch(
    tree: &mut Tree,
    files: &mut Files,
    signals: &Signals,
    started: Instant,
) -> io::Result<Ending> {
    let limits = &files.command.limits;
    let mut next_sample = pause(&Usage::default(), Duration::ZERO, limits);
    loop {
        let timeout = next_sample.saturating_sub(started.elapsed());
        let [caller_left, signalled] = sys::readable(io::stdin(), signals, timeout)?;
        if caller_left || signalled && signals.told_to_terminate() {
            return Ok(Ending::Stopped);
        }
        if let Some(ending) = tree.collect() {
            return Ok(ending);
        }
        let elapsed = started.elapsed();
        if elapsed >= next_sample {
            // In this order, a file's time is never too early.
            let (listing, usage) = (files.list(), tree.sample());
            if let Some(limit) = exceeded(&usage, limits) {
                return Ok(Ending::Limit(limit));
            }
            files.note(listing, usage.cpu);
            if elapsed >= limits.wall {
                return Ok(Ending::Limit(Limit::Wall));
            }
            next_sample = (started.elapsed() + pause(&usage, elapsed, limits)).min(limits.wall);
        }
    }
}

fn exceeded(usage: &Usage, limits: &Limits) -> Option<Limit> {
    if limits.memory_kind == MemoryKind::Resident && usage.peak_memory > limits.memory {
        Some(Limit::Memory)
    } else {
        (usage.cpu > limits.cpu).then_some(Limit::Cpu)
    }
}

/// The time until the next sample: long enough to cost next to nothing, and short enough that no
/// limit is passed by much.
fn pause(usage: &Usage, elapsed: Duration, limits: &Limits) -> Duration {
    const SHORTEST: Duration = Duration::from_millis(1);
    const USUAL: [Duration; 2] = [Duration::from_millis(5), Duration::from_millis(100)];
    /// More bytes than a core can touch for the first time in a second.
    const FASTEST_GROWTH: f64 = 4e9;

    let room = limits.memory.saturating_sub(usage.peak_memory);
    let until_memory = Duration::from_secs_f64(room as f64 / FASTEST_GROWTH);
    let until_cpu = limits.cpu.saturating_sub(usage.cpu) / usage.running_threads.max(1);
    (elapsed / 20).min(until_memory).clamp(USUAL[0], USUAL[1]).min(until_cpu).max(SHORTEST)
}

/// How long processes get between `SIGTERM` and `SIGKILL`. One that ignores the first goes on using
/// CPU time, so this is a small part of the limit.
fn grace(ending: &Ending, limits: &Limits) -> Duration {
    match ending {
        Ending::Limit(Limit::Memory) => Duration::ZERO,
        _ => (limits.cpu / 50).clamp(Duration::from_millis(2), Duration::from_secs(1)),
    }
}

fn output_is_full(command: &Command) -> bool {
    command.stdout.as_ref().is_some_and(|capture| {
        let file = command.folder.join(&capture.path).metadata();
        file.is_ok_and(|file| file.len() >= capture.most_bytes)
    })
}

/// The watched files, each with the CPU time at which it was first seen in its latest version.
struct Files<'a> {
    command: &'a Command,
    seen: BTreeMap<String, (Version, Duration)>,
}

type Version = (u64, SystemTime);

impl Files<'_> {
    fn list(&self) -> Vec<(String, Version)> {
        let Some(prefix) = &self.command.watch else { return Vec::new() };
        let entries = std::fs::read_dir(&self.command.folder).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| {
                let name =
                    entry.file_name().into_string().ok().filter(|it| it.starts_with(prefix))?;
                let file = entry.path().metadata().ok().filter(|file| file.is_file())?;
                Some((name, (file.len(), file.modified().ok()?)))
            })
            .collect()
    }

    fn note(&mut self, listing: Vec<(String, Version)>, cpu: Duration) {
        for (name, version) in listing {
            if self.seen.get(&name).is_none_or(|(seen, _)| *seen != version) {
                self.seen.insert(name, (version, cpu));
            }
        }
    }

    /// Those that have not changed since they were noted.
    fn complete(&self) -> Vec<(String, Duration)> {
        let unchanged = |(name, version): (String, Version)| {
            let &(seen, cpu) = self.seen.get(&name)?;
            (seen == version).then_some((name, cpu))
        };
        self.list().into_iter().filter_map(unchanged).collect()
    }
}
