//! The supervisor process: it reads commands, runs them and writes reports, a line of JSON each.

use std::{
    io::{self, Write},
    path::Path,
};

use serde::Serialize;
use tempfile::TempDir;

use crate::{cgroup::Cgroup, sys::Signals, tree, watch};

/// The argument with which a worker is asked to call [`supervise`].
pub const SUPERVISE: &str = "supervise";

/// Under a name of its own it survives `killall -9 bdl`, and so can end the tree.
pub(crate) const PROCESS_NAME: &str = "run-supervisor";

pub(crate) type Reply<T> = Result<T, String>;

/// Serves a [`Supervisor`](crate::Supervisor) until that goes away. The calling process must have
/// one thread and no children.
pub fn supervise() -> io::Result<()> {
    let (signals, scratch) = match prepare() {
        Ok(prepared) => prepared,
        Err(error) => return reply::<&Path>(Err(error)),
    };
    let cgroup = Cgroup::enter();
    reply(Ok(scratch.path()))?;
    for line in io::stdin().lines() {
        let command = serde_json::from_str(&line?)?;
        reply(watch::run(&command, &signals, cgroup.as_ref()))?;
    }
    Ok(())
}

fn prepare() -> io::Result<(Signals, TempDir)> {
    let signals = Signals::catch()?;
    fs_err::write("/proc/self/comm", PROCESS_NAME)?;
    tree::adopt_orphans()?;
    Ok((signals, TempDir::with_prefix("bdl-")?))
}

fn reply<T: Serialize>(result: io::Result<T>) -> io::Result<()> {
    let reply: Reply<T> = result.map_err(|error| error.to_string());
    io::stdout().write_all((serde_json::to_string(&reply)? + "\n").as_bytes())
}
