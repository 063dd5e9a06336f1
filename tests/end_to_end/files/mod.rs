//! No command loses a user's file, runs a stranger's command, or reads past a limit.

mod full_disk;
mod limits;
mod sets;
mod writing;

use std::{collections::BTreeMap, path::PathBuf};

use crate::sandbox::Sandbox;

/// Two planners on three tasks.
const RUNS: &str = "domain,problem,planner,status,time
d,p1,a,solved,1\nd,p2,a,solved,2\nd,p3,a,solved,9
d,p1,b,solved,3\nd,p2,b,solved,1\nd,p3,b,timeout,10\n";

/// A sandbox with `runs.csv`, and with a task in `suite/gripper`.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let problem = sandbox.bdl("generate gripper n=2 --domain-file suite/gripper/domain.pddl");
    sandbox.write("suite/gripper/p.pddl", problem.success()).write("runs.csv", RUNS);
    sandbox
}

/// The content of all files in and below a folder, by their paths from there.
fn snapshot(sandbox: &Sandbox, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let found =
        sandbox.run(sandbox.command("find").args([folder, "-type", "f", "-printf", "%P\n"]));
    let read = |name: &str| (name.into(), fs_err::read(sandbox.path(folder).join(name)).unwrap());
    found.success().lines().map(read).collect()
}
