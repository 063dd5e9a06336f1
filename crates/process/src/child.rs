//! A program that runs as a part of this process, under whatever limits that has.

use std::{
    ffi::OsStr, io, os::unix::process::ExitStatusExt, path::Path, process::Command, time::Instant,
};

use rustix::process::{Pid, Signal, kill_process};

use crate::{
    sys::{self, Signals},
    watch::usual_pause,
};

/// Runs a program in a folder, with our own output, and calls `look` every few milliseconds
/// meanwhile. Returns its exit code, or 128 plus its signal, as a shell does.
///
/// From here on a request to terminate goes to the program, and the calling process outlives it.
/// That process must have one thread.
pub fn run_child(
    program: impl AsRef<OsStr>,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    folder: &Path,
    look: &mut dyn FnMut(),
) -> io::Result<u8> {
    let signals = Signals::catch()?;
    let mut command = Command::new(&program);
    command.args(arguments).current_dir(folder).env("PWD", folder);
    sys::tie_to_parent(&mut command);
    let mut child = command.spawn().map_err(|error| sys::not_started(program, &error))?;
    let started = Instant::now();
    loop {
        if signals.wait(usual_pause(started.elapsed()))? {
            kill_process(Pid::from_child(&child), Signal::TERM)?;
        }
        match child.try_wait()? {
            Some(status) => {
                return Ok(status.code().unwrap_or(128 + status.signal().unwrap_or(0)) as u8);
            }
            None => look(),
        }
    }
}
