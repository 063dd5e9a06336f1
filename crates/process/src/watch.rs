//! One run inside the supervisor: start it, sample it until it ends or its turn does, and report.

use std::{
    cell::LazyCell,
    io,
    os::fd::AsFd,
    path::Path,
    process::{self, Stdio},
    time::Duration,
};

use crate::{
    Accounting, Command, Ending, Limit, MemoryKind, Report, Turn,
    cgroup::Cgroup,
    clock::Clock,
    files::Files,
    notices::{Notices, Subscription},
    scratch::disk_is_full,
    sys::{self, Signals},
    tree::{Tree, Usage},
};

/// What a supervisor has for all its runs.
#[derive(Clone, Copy)]
pub(crate) struct Equipment<'a> {
    pub(crate) signals: &'a Signals,
    pub(crate) cgroup: Option<&'a Cgroup>,
    pub(crate) scratch: &'a Path,
    pub(crate) notices: &'a LazyCell<Option<Notices>>,
}

pub(crate) struct Run<'a> {
    command: Command,
    equipment: Equipment<'a>,
    tree: Tree<'a>,
    files: Files,
    subscription: Option<Subscription<'a>>,
    turn: Option<Turn>,
    clock: Clock,
    asleep: Duration,
    disk_was_full: bool,
    was_held_up: bool,
}

impl<'a> Run<'a> {
    pub(crate) fn new(command: Command, equipment: Equipment<'a>) -> Self {
        Self {
            files: Files::of(&command, equipment.scratch),
            command,
            equipment,
            tree: Tree::new(equipment.cgroup),
            subscription: None,
            turn: None,
            clock: Clock::start(),
            asleep: Duration::ZERO,
            disk_was_full: false,
            was_held_up: false,
        }
    }

    /// Returns when the run must be ended or suspended, and says why.
    pub(crate) fn start(&mut self, turn: Option<Turn>) -> io::Result<Ending> {
        self.turn = turn;
        // A turn ends with each write. Left to the next look, most planners have exited by then.
        if self.command.watch.is_some() && turn.is_none() {
            let notices = LazyCell::force(self.equipment.notices).as_ref();
            self.subscription = notices.and_then(|it| it.subscribe(&self.command.folder));
        }
        let mut process = prepare(&self.command)?;
        match self.tree.start(&mut process) {
            Ok(()) => self.watch(),
            Err(error) => Ok(Ending::NotStarted(error.to_string())),
        }
    }

    pub(crate) fn resume(&mut self, turn: Turn) -> io::Result<Ending> {
        self.turn = Some(turn);
        self.clock.skip();
        self.tree.resume();
        self.watch()
    }

    pub(crate) fn suspend(&mut self) -> Report {
        let usage = self.tree.suspend();
        let sightings = self.files.look();
        self.files.note(sightings, usage.cpu);
        self.report(Ending::Suspended, &usage)
    }

    pub(crate) fn end(mut self, mut ending: Ending) -> io::Result<Report> {
        if self.tree.is_suspended() {
            self.clock.skip();
        }
        let grace = self.grace(&ending);
        self.tree.end(grace, self.equipment.signals)?;
        self.clock.tick(grace);
        self.disk_was_full |= disk_is_full(&self.command.folder);
        let usage = self.tree.total();
        if let Ending::Exited(_) | Ending::Signalled(_) = ending {
            // Limits hold exactly, however the samples fell. A turn only shares them out.
            let exceeded = self.exceeded(&usage).filter(|_| self.turn.is_none());
            let limit = exceeded.or(output_is_full(&self.command).then_some(Limit::Output));
            match limit {
                // No sample saw this peak, so it may have come before any of the files.
                Some(Limit::Memory) => self.files.forget(),
                Some(_) => {}
                None => {
                    let sightings = self.files.look_for_the_last_time();
                    self.files.note(sightings, usage.cpu);
                }
            }
            ending = limit.map_or(ending, Ending::Limit);
        }
        Ok(self.report(ending, &usage))
    }

    fn watch(&mut self) -> io::Result<Ending> {
        let (wall_limit, signals) = (self.command.limits.wall, self.equipment.signals);
        let (mut sampled, mut usage) = (self.wall(), self.tree.total());
        let mut next_sample = sampled + self.pause(&usage);
        loop {
            let timeout = next_sample.saturating_sub(self.wall()).min(self.pause_between_looks());
            let notices = self.subscription.as_ref().map_or(signals.as_fd(), AsFd::as_fd);
            let [caller_left, signalled, noticed] =
                sys::readable([io::stdin().as_fd(), signals.as_fd(), notices], timeout)?;
            self.clock.tick(timeout);
            if caller_left || signalled && signals.told_to_terminate() {
                return Ok(Ending::Stopped);
            }
            if let Some(ending) = self.tree.collect() {
                return Ok(ending);
            }
            let (wall, cpu_before) = (self.wall(), usage.cpu);
            // The files come before the sample, so that a file's time is never too early.
            let sightings = match &self.subscription {
                Some(notices) if noticed && wall < next_sample => {
                    self.files.look_at(notices.take())
                }
                _ => self.files.look(),
            };
            let has_written = !sightings.is_empty();
            if wall < next_sample && !has_written {
                continue;
            }
            usage = self.tree.sample();
            self.disk_was_full |= disk_is_full(&self.command.folder);
            if let Some(limit) = self.exceeded(&usage) {
                return Ok(Ending::Limit(limit));
            }
            self.files.note(sightings, usage.cpu);
            if wall >= wall_limit {
                self.was_held_up = self.tree.has_stopped_process();
                return Ok(Ending::Limit(Limit::Wall));
            }
            if let Some(turn) = self.turn {
                self.count_sleep(wall - sampled, usage.cpu.saturating_sub(cpu_before));
                if has_written || usage.cpu + self.asleep >= turn.until {
                    return Ok(Ending::Suspended);
                }
            }
            if wall >= next_sample || self.turn.is_some() {
                self.clock.tick(Duration::ZERO);
                (sampled, next_sample) = (wall, (self.wall() + self.pause(&usage)).min(wall_limit));
            }
        }
    }

    /// A tree that hangs must use up its turn, and one that waits for a core or a disk must not.
    fn count_sleep(&mut self, interval: Duration, cpu: Duration) {
        /// A script that wakes now and then to look for something uses less than this part.
        const NEXT_TO_NOTHING: u32 = 10;
        if cpu < interval / NEXT_TO_NOTHING && self.tree.is_asleep() {
            self.asleep += interval - cpu;
        }
    }

    /// Time on the clock, without that in suspension.
    fn wall(&self) -> Duration {
        self.clock.elapsed()
    }

    fn memory_limit(&self) -> u64 {
        self.turn.map_or(self.command.limits.memory, |turn| turn.memory)
    }

    fn exceeded(&self, usage: &Usage) -> Option<Limit> {
        let limits = &self.command.limits;
        if limits.memory_kind == MemoryKind::Resident && usage.peak_memory > self.memory_limit() {
            Some(Limit::Memory)
        } else {
            (usage.cpu > limits.cpu).then_some(Limit::Cpu)
        }
    }

    /// The time until the next sample: long enough to cost next to nothing, and short enough that
    /// no limit is passed by much.
    fn pause(&self, usage: &Usage) -> Duration {
        const SHORTEST: Duration = Duration::from_millis(1);
        /// More bytes than a core can touch for the first time in a second.
        const FASTEST_GROWTH: f64 = 4e9;

        let room = self.memory_limit().saturating_sub(usage.peak_memory);
        let until_memory =
            Duration::from_secs_f64(room as f64 / FASTEST_GROWTH).max(USUAL_PAUSE[0]);
        let turn = self.turn.map_or(Duration::MAX, |turn| turn.until.saturating_sub(self.asleep));
        let cpu_left = self.command.limits.cpu.min(turn).saturating_sub(usage.cpu);
        let until_cpu = cpu_left / usage.running_threads.max(1);
        // What a turn's samples cost is charged to the run around it, so they are fewer.
        let rare = (self.wall() / 3).clamp(USUAL_PAUSE[0], Duration::from_secs(1));
        let usual = if self.turn.is_some() { rare } else { usual_pause(self.wall()) };
        usual.min(until_memory).min(until_cpu).max(SHORTEST)
    }

    /// Between samples, a turn looks only at the watched files, which is far cheaper.
    fn pause_between_looks(&self) -> Duration {
        let pause = (self.wall() / 10).clamp(USUAL_PAUSE[0], Duration::from_millis(250));
        if self.turn.is_some() { pause } else { Duration::MAX }
    }

    /// How long processes get between `SIGTERM` and `SIGKILL`. One that ignores the first goes on
    /// using CPU time, so this is a small part of the limit.
    fn grace(&self, ending: &Ending) -> Duration {
        /// Others are waiting for their turns.
        const AFTER_A_TURN: Duration = Duration::from_millis(10);
        let longest = if self.turn.is_some() { AFTER_A_TURN } else { Duration::from_secs(1) };
        match ending {
            Ending::Limit(Limit::Memory) => Duration::ZERO,
            _ => (self.command.limits.cpu / 50).clamp(Duration::from_millis(2), longest),
        }
    }

    fn report(&self, ending: Ending, usage: &Usage) -> Report {
        Report {
            ending,
            cpu: usage.cpu,
            accounting: self
                .equipment
                .cgroup
                .map_or(Accounting::ProcessTree, |_| Accounting::Cgroup),
            wall: self.wall(),
            asleep: self.asleep,
            peak_memory: usage.peak_memory,
            written: self.files.written(),
            disk_was_full: self.disk_was_full,
            was_held_up: self.was_held_up,
            log: Vec::new(),
            log_is_cut: false,
        }
    }
}

const USUAL_PAUSE: [Duration; 2] = [Duration::from_millis(5), Duration::from_millis(100)];

/// Between two looks at a program that has run for so long.
pub(crate) fn usual_pause(elapsed: Duration) -> Duration {
    (elapsed / 20).clamp(USUAL_PAUSE[0], USUAL_PAUSE[1])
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
    process.envs(command.environment.iter().cloned()).stdin(Stdio::null()).stdout(stdout);
    sys::confine(&mut process, command.limits, command.stdout.as_ref().map(|it| it.most_bytes));
    Ok(process)
}

fn output_is_full(command: &Command) -> bool {
    command.stdout.as_ref().is_some_and(|capture| {
        let file = command.folder.join(&capture.path).metadata();
        file.is_ok_and(|file| file.len() >= capture.most_bytes)
    })
}
