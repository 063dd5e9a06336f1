//! Calling Slurm's commands, and sitting out a controller that does not answer.

use std::{
    env,
    ffi::OsStr,
    io,
    os::unix::process::CommandExt,
    process::{Command, Output, Stdio},
    time::{Duration, Instant},
};

use bdl_exec::{Error, Notify, Result, Stop};
use bdl_process::log_tail;

/// A command about a cluster, or about the local one if that is empty.
///
/// The user's variables would hide jobs and partitions from us, or ask another cluster.
pub(crate) fn query(program: &str, cluster: &str) -> Command {
    let mut command =
        without(program, &["SQUEUE_", "SINFO_", "SCONTROL_", "SCANCEL_", "SLURM_CLUSTERS"]);
    command.args((!cluster.is_empty()).then(|| format!("--clusters={cluster}")));
    command
}

/// `sbatch`, which heeds the user's variables but for those that would keep it from returning, or
/// replace the time and memory that the runs need.
pub(crate) fn sbatch() -> Command {
    without("sbatch", &["SBATCH_WAIT", "SBATCH_ARRAY_INX", "SBATCH_MEM_PER_", "SBATCH_TIMELIMIT"])
}

/// A command without the variables that start with these prefixes. Ctrl-C does not reach it, so
/// what it does is never half done.
fn without(program: &str, prefixes: &[&str]) -> Command {
    let is_unwanted =
        |name: &OsStr| prefixes.iter().any(|it| name.to_string_lossy().starts_with(it));
    let mut command = Command::new(program);
    for (name, _) in env::vars_os().filter(|(name, _)| is_unwanted(name)) {
        command.env_remove(name);
    }
    command.stdin(Stdio::null()).process_group(0);
    command
}

/// Runs a command to its end, however that may be.
pub(crate) fn output(command: &mut Command) -> Result<Output> {
    command.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::Setup(
            "Slurm's commands are not on the PATH\nhelp: use --slurm on a login node of a cluster"
                .into(),
        ),
        _ => error.into(),
    })
}

/// What a command prints. A refusal is an [`Error::Setup`], and a controller that is down or too
/// busy is an [`Error::Io`].
pub(crate) fn answer(command: &mut Command) -> Result<String> {
    /// Parts of the messages of `slurm_strerror`, and of the system's.
    const PASSING: [&str; 11] = [
        "timed out",
        "Unable to contact",
        "Zero Bytes were transmitted",
        "Communication connection failure",
        "Connection refused",
        "Connection reset",
        "Transport endpoint",
        "temporarily",
        "try again",
        "standby mode",
        "RPC rate limit",
    ];
    let Output { status, stdout, stderr } = output(command)?;
    if status.success() {
        return Ok(String::from_utf8_lossy(&stdout).into_owned());
    }
    let said = log_tail(if stderr.is_empty() { &stdout } else { &stderr });
    let message = format!("`{}` failed ({status})\n{said}", command.get_program().display());
    Err(match PASSING.iter().any(|words| said.contains(words)) {
        true => io::Error::other(message).into(),
        false => Error::Setup(message),
    })
}

/// Repeats Slurm's commands while the controller does not answer.
#[derive(Clone)]
pub struct Retry {
    /// Ends the waiting.
    pub stop: Stop,
    /// Hears what is waited for.
    pub notify: Notify,
}

impl Retry {
    /// Repeats a call for as long as it fails with an [`Error::Io`].
    pub(crate) fn until_answered<T>(&self, mut call: impl FnMut() -> Result<T>) -> Result<T> {
        /// Longer than the restart of a controller takes.
        const LONGEST: Duration = Duration::from_secs(1800);
        let (started, mut has_warned) = (Instant::now(), false);
        loop {
            let error = match call() {
                Err(Error::Io(error)) if started.elapsed() < LONGEST => error,
                result => return result,
            };
            if !std::mem::replace(&mut has_warned, true) {
                let minutes = LONGEST.as_secs() / 60;
                self.notify.warn(format_args!(
                    "{error}\nwaiting up to {minutes} minutes for Slurm to answer"
                ));
            }
            if self.stop.wait(pause_after(started.elapsed())) {
                return Err(Error::Interrupted);
            }
        }
    }
}

/// The longer the wait has been, the less often the controller is asked.
pub(crate) fn pause_after(waited: Duration) -> Duration {
    (waited / 10).clamp(Duration::from_secs(2), Duration::from_secs(60))
}
