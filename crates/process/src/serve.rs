//! The supervisor process: it reads requests, carries them out and replies, a line of JSON each.

use std::{
    cell::LazyCell,
    io::{self, Write},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};

use crate::{
    Command, Ending, Report, Scratch, Turn,
    cgroup::Cgroup,
    notices::Notices,
    raise_inherited_limits,
    sys::Signals,
    tree,
    watch::{Equipment, Run},
};

/// The argument with which a worker is asked to call [`supervise`].
pub const SUPERVISE: &str = "supervise";

/// Under a name of its own it survives `killall -9 bdl`, and so can end the tree.
pub(crate) const PROCESS_NAME: &str = "run-supervisor";

/// The first line that a supervisor reads. The reply is its [`Belongings`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) scratch_in: PathBuf,
    pub(crate) wants_cgroup: bool,
}

/// What a supervisor removes when it exits, and its caller must if it is killed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Belongings {
    pub(crate) scratch: PathBuf,
    pub(crate) cgroup: Option<PathBuf>,
}

/// Any later line. The reply is a [`Report`].
#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// Without a turn, the command runs to its end.
    Start(Command, Option<Turn>),
    Resume(Turn),
    End,
}

pub(crate) type Reply<T> = Result<T, String>;

/// Serves a [`Supervisor`](crate::Supervisor) until that goes away. The calling process must have
/// one thread and no children.
pub fn supervise() -> io::Result<()> {
    let mut lines = io::stdin().lines();
    let Some(line) = lines.next() else { return Ok(()) };
    let setup: Setup = serde_json::from_str(&line?)?;
    let (signals, scratch) = match prepare(&setup) {
        Ok(prepared) => prepared,
        Err(error) => return reply::<Belongings>(Err(error)),
    };
    let cgroup = setup.wants_cgroup.then(Cgroup::enter).flatten();
    let group = cgroup.as_ref().map(|cgroup| cgroup.path().to_owned());
    reply(Ok(Belongings { scratch: scratch.path().to_owned(), cgroup: group }))?;
    let equipment = Equipment {
        signals: &signals,
        cgroup: cgroup.as_ref(),
        scratch: scratch.path(),
        notices: &LazyCell::new(Notices::open),
    };
    let mut server = Server { equipment, suspended: None };
    for line in lines {
        reply(server.answer(serde_json::from_str(&line?)?))?;
    }
    server.suspended.map_or(Ok(()), |run| run.end(Ending::Stopped).map(drop))
}

fn prepare(setup: &Setup) -> io::Result<(Signals, Scratch)> {
    let signals = Signals::catch()?;
    fs_err::write("/proc/self/comm", PROCESS_NAME)?;
    tree::adopt_orphans()?;
    raise_inherited_limits()?;
    Ok((signals, Scratch::new_in(&setup.scratch_in)?))
}

struct Server<'a> {
    equipment: Equipment<'a>,
    suspended: Option<Run<'a>>,
}

impl Server<'_> {
    fn answer(&mut self, request: Request) -> io::Result<Report> {
        let (mut run, ending) = match (request, self.suspended.take()) {
            (Request::Start(command, turn), None) => {
                let mut run = Run::new(command, self.equipment);
                let ending = run.start(turn)?;
                (run, ending)
            }
            (Request::Resume(turn), Some(mut run)) => {
                let ending = run.resume(turn)?;
                (run, ending)
            }
            (Request::End, Some(run)) => (run, Ending::Stopped),
            (Request::Start(..), Some(_)) => {
                return Err(io::Error::other("a command is suspended"));
            }
            (_, None) => return Err(io::Error::other("no command is suspended")),
        };
        if ending != Ending::Suspended {
            return run.end(ending);
        }
        let report = run.suspend();
        self.suspended = Some(run);
        Ok(report)
    }
}

fn reply<T: Serialize>(result: io::Result<T>) -> io::Result<()> {
    let reply: Reply<T> = result.map_err(|error| error.to_string());
    io::stdout().write_all((serde_json::to_string(&reply)? + "\n").as_bytes())
}
