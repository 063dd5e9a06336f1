//! Short questions to trusted programs, such as `squeue`, which need no supervisor.

use std::{
    ffi::OsStr,
    io,
    os::unix::process::CommandExt,
    process::{Command, Stdio},
};

/// Runs a program to its end and returns what it printed. If it fails, the error has its message.
///
/// Ctrl-C does not reach the program, so what it does is never half done.
pub fn ask_tool(
    program: impl AsRef<OsStr>,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    stdin: Stdio,
) -> io::Result<String> {
    let name = program.as_ref().display();
    let output = Command::new(&program).args(arguments).stdin(stdin).process_group(0).output();
    let output = output.map_err(|error| crate::sys::not_started(&program, &error))?;
    if !output.status.success() {
        let message = crate::log_tail(&output.stderr);
        return Err(io::Error::other(format!("`{name}` failed ({})\n{message}", output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
