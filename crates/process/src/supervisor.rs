//! The caller's end of a supervisor process.

use std::{
    env,
    io::{self, BufRead, BufReader, ErrorKind, Read, Write},
    mem,
    os::{fd::AsFd, unix::process::CommandExt},
    path::{self, Path, PathBuf},
    process::{self, Child, ChildStderr, ChildStdout, Stdio},
    sync::Once,
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Command, Ending, Report, SUPERVISE, Stop, Turn,
    cgroup::Cgroup,
    log::Log,
    remove_abandoned_scratch,
    serve::{Belongings, PROCESS_NAME, Reply, Request, Setup},
    stop, sys,
};

/// A helper process that runs one command at a time. Starting it costs more than a short run does,
/// so keep one per thread.
///
/// Commands go to its standard input and reports come from its standard output. Its standard error
/// is the log of whatever it runs. The end of its input means "end the tree and exit", so a stop, a
/// drop and the caller's death are one and the same to it.
#[derive(Debug)]
pub struct Supervisor {
    process: Child,
    replies: BufReader<ChildStdout>,
    output: ChildStderr,
    /// Of the present run, through all its turns.
    log: Log,
    belongings: Belongings,
    folders_made: u64,
    /// How often to look whether a stop has come that rings no bell.
    latency: Duration,
}

impl Supervisor {
    /// Starts `worker supervise`, which must call [`supervise`](crate::supervise).
    pub fn start(worker: &Path) -> io::Result<Self> {
        static TIDY_UP: Once = Once::new();
        TIDY_UP.call_once(remove_abandoned_scratch);
        Self::set_up(
            worker,
            &Setup { scratch_in: env::temp_dir(), wants_cgroup: true },
            stop::LATENCY,
        )
    }

    /// Starts one for a process that may itself be supervised, and so be killed along with it. It
    /// makes no control group, and keeps its files in `folder`: the outer one leaves nothing behind.
    pub fn start_inner(worker: &Path, folder: &Path) -> io::Result<Self> {
        /// Waking costs the time of the run around it. A signal wakes the main thread anyway.
        const LATENCY: Duration = Duration::from_millis(500);
        Self::set_up(worker, &Setup { scratch_in: folder.to_owned(), wants_cgroup: false }, LATENCY)
    }

    fn set_up(worker: &Path, setup: &Setup, latency: Duration) -> io::Result<Self> {
        let mut process = process::Command::new(worker)
            .arg0(PROCESS_NAME)
            .arg(SUPERVISE)
            // Signals for the caller's group, from a terminal or from `timeout`, must not reach it.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| sys::not_started(worker, &error))?;
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        let output = process.stderr.take().expect("it is piped");
        let (log, belongings) = Default::default();
        let mut this = Self { process, replies, output, log, belongings, folders_made: 0, latency };
        rustix::io::ioctl_fionbio(&this.output, true)?;
        this.belongings = this.ask(setup, &Stop::default())?;
        Ok(this)
    }

    /// An empty folder, in place of the one that this returned before. The supervisor removes the
    /// last one when it exits.
    pub fn fresh_folder(&mut self) -> io::Result<PathBuf> {
        // What a program has made undeletable must not fail the next one.
        let _ =
            std::fs::remove_dir_all(self.belongings.scratch.join(self.folders_made.to_string()));
        self.folders_made += 1;
        let folder = self.belongings.scratch.join(self.folders_made.to_string());
        fs_err::create_dir(&folder)?;
        Ok(folder)
    }

    /// Runs a command until its program exits, a limit is reached or a stop is requested, and then
    /// ends all that is left of its tree. After a stop, the supervisor is of no further use.
    pub fn run(&mut self, command: &Command, stop: &Stop) -> io::Result<Report> {
        self.request(&Request::Start(anchored(command)?, None), stop)
    }

    /// The same, but for one turn. A command that is then [suspended](Ending::Suspended) must be
    /// resumed or ended before the next one.
    pub fn begin(&mut self, command: &Command, turn: Turn, stop: &Stop) -> io::Result<Report> {
        self.request(&Request::Start(anchored(command)?, Some(turn)), stop)
    }

    /// Gives the suspended command another turn. Reports count from its start.
    pub fn resume(&mut self, turn: Turn, stop: &Stop) -> io::Result<Report> {
        self.request(&Request::Resume(turn), stop)
    }

    /// Ends the suspended command.
    pub fn end(&mut self) -> io::Result<Report> {
        self.request(&Request::End, &Stop::default())
    }

    /// Whether a stop has made it useless.
    pub fn is_dismissed(&self) -> bool {
        self.process.stdin.is_none()
    }

    fn request(&mut self, request: &Request, stop: &Stop) -> io::Result<Report> {
        let report: Report = self.ask(request, stop)?;
        if report.ending == Ending::Suspended {
            return Ok(report);
        }
        let log = mem::take(&mut self.log);
        Ok(Report { log_is_cut: log.is_cut(), log: log.into_bytes(), ..report })
    }

    /// Sends a line, and collects output until the reply.
    fn ask<T: DeserializeOwned>(&mut self, what: &impl Serialize, stop: &Stop) -> io::Result<T> {
        let requests = self.process.stdin.as_mut().ok_or(ErrorKind::Interrupted)?;
        // If it has died, the missing reply shows that, and its output may say why.
        let _ = requests.write_all((serde_json::to_string(what)? + "\n").as_bytes());
        loop {
            if stop.is_requested() {
                self.process.stdin = None;
            }
            let [replies, output] = [self.replies.get_ref().as_fd(), self.output.as_fd()];
            // Once it has rung, the bell stays readable.
            let bell = if self.is_dismissed() { replies } else { stop.bell()? };
            let [replied, logged, _] = sys::readable([replies, output, bell], self.latency)?;
            if replied {
                break;
            } else if logged {
                self.read_output()?;
            }
        }
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        let reply = serde_json::from_str::<Reply<T>>(&line);
        // After a report nothing runs, so the output has an end. Without one it may have none.
        while self.read_output()? && reply.is_ok() {}
        match reply {
            Ok(reply) => reply.map_err(io::Error::other),
            Err(_) => Err(lost(&mem::take(&mut self.log).into_bytes())),
        }
    }

    /// Whether there was any.
    fn read_output(&mut self) -> io::Result<bool> {
        let mut buffer = [0; 1 << 16];
        let length = match self.output.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => 0,
            result => result?,
        };
        self.log.push(&buffer[..length]);
        Ok(length > 0)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // This closes its input first.
        if self.process.wait().is_ok_and(|status| !status.success()) {
            self.belongings.cgroup.iter().for_each(|path| Cgroup::clear(path));
            let _ = std::fs::remove_dir_all(&self.belongings.scratch);
        }
    }
}

fn anchored(command: &Command) -> io::Result<Command> {
    Ok(Command { folder: path::absolute(&command.folder)?, ..command.clone() })
}

fn lost(log: &[u8]) -> io::Error {
    let message = format!("the process that supervises runs has died\n{}", crate::log_tail(log));
    io::Error::other(message.trim_end())
}
