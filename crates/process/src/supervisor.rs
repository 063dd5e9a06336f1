//! The caller's end of a supervisor process.

use std::{
    io::{self, BufRead, BufReader, ErrorKind, Read, Write},
    os::unix::process::CommandExt,
    path::{self, Path, PathBuf},
    process::{self, Child, ChildStderr, ChildStdout, Stdio},
};

use serde::de::DeserializeOwned;

use crate::{
    Command, Report, SUPERVISE, Stop,
    log::Log,
    serve::{PROCESS_NAME, Reply},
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
    scratch: PathBuf,
    folders_made: u64,
}

impl Supervisor {
    /// Starts `worker supervise`, which must call [`supervise`](crate::supervise).
    pub fn start(worker: &Path) -> io::Result<Self> {
        let mut process = process::Command::new(worker)
            .arg0(PROCESS_NAME)
            .arg(SUPERVISE)
            // Signals for the caller's group, from a terminal or from `timeout`, must not reach it.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| {
                io::Error::other(format!("cannot start `{}`: {error}", worker.display()))
            })?;
        let replies = BufReader::new(process.stdout.take().expect("it is piped"));
        let output = process.stderr.take().expect("it is piped");
        let mut this = Self { process, replies, output, scratch: PathBuf::new(), folders_made: 0 };
        rustix::io::ioctl_fionbio(&this.output, true)?;
        this.scratch = this.receive(&mut Log::default(), &Stop::default())?;
        Ok(this)
    }

    /// An empty folder, in place of the one that this returned before. The supervisor removes the
    /// last one when it exits.
    pub fn fresh_folder(&mut self) -> io::Result<PathBuf> {
        // What a program has made undeletable must not fail the next one.
        let _ = std::fs::remove_dir_all(self.scratch.join(self.folders_made.to_string()));
        self.folders_made += 1;
        let folder = self.scratch.join(self.folders_made.to_string());
        fs_err::create_dir(&folder)?;
        Ok(folder)
    }

    /// Runs a command until its program exits, a limit is reached or a stop is requested, and then
    /// ends all that is left of its tree. After a stop, the supervisor is of no further use.
    pub fn run(&mut self, command: &Command, stop: &Stop) -> io::Result<Report> {
        let command = Command { folder: path::absolute(&command.folder)?, ..command.clone() };
        let line = serde_json::to_string(&command)? + "\n";
        let requests = self.process.stdin.as_mut().ok_or(ErrorKind::Interrupted)?;
        requests.write_all(line.as_bytes()).map_err(|_| lost(&[]))?;

        let mut log = Log::default();
        let report: Report = self.receive(&mut log, stop)?;
        Ok(Report { log_is_cut: log.is_cut(), log: log.into_bytes(), ..report })
    }

    /// Collects output until the next reply.
    fn receive<T: DeserializeOwned>(&mut self, log: &mut Log, stop: &Stop) -> io::Result<T> {
        loop {
            if stop.is_requested() {
                self.process.stdin = None;
            }
            let [replied, logged] =
                sys::readable(self.replies.get_ref(), &self.output, stop::LATENCY)?;
            if replied {
                break;
            } else if logged {
                self.read_output(log)?;
            }
        }
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        let reply = serde_json::from_str::<Reply<T>>(&line);
        // After a report the tree is gone, so the output has an end. Without one it may have none.
        while self.read_output(log)? && reply.is_ok() {}
        match reply {
            Ok(reply) => reply.map_err(io::Error::other),
            Err(_) => Err(lost(&std::mem::take(log).into_bytes())),
        }
    }

    /// Whether there was any.
    fn read_output(&mut self, log: &mut Log) -> io::Result<bool> {
        let mut buffer = [0; 1 << 16];
        let length = match self.output.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => 0,
            result => result?,
        };
        log.push(&buffer[..length]);
        Ok(length > 0)
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.process.wait();
    }
}

fn lost(log: &[u8]) -> io::Error {
    let message = format!("the process that supervises runs has died\n{}", crate::log_tail(log));
    io::Error::other(message.trim_end())
}
