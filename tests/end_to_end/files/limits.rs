//! What is too large is refused before it is read or made.

use super::project;
use crate::sandbox::{BDL, Sandbox};

/// The first line of a refusal, by a `bdl` that has too little memory for what it is given.
#[track_caller]
fn refusal(sandbox: &Sandbox, command: &str) -> String {
    let script = format!("ulimit -d 250000; exec \"$0\" {command}");
    let mut shell = sandbox.command("sh");
    let error =
        sandbox.run(shell.args(["-c", &script, BDL]).env("RAYON_NUM_THREADS", "2")).refusal();
    error.lines().find(|line| line.starts_with("error")).unwrap().to_owned()
}

#[test]
fn a_huge_file_is_not_read() {
    let sandbox = project();
    sandbox.write("big/domain.pddl", sandbox.read("suite/gripper/domain.pddl"));
    sandbox.write("pool.bdl", "domain big\ntasks \"big/*.pddl\"\n");
    for file in ["huge.bdl", "huge.json", "big/p.pddl"] {
        fs_err::File::create(sandbox.path(file)).unwrap().set_len(3 << 30).unwrap();
    }
    for (command, mebibytes) in [
        ("check huge.bdl", 1),
        ("check /dev/zero", 1),
        ("run suite --planner blind --out exp --config huge.json", 4),
        ("generate --from huge.json --out bench", 64),
        ("run big --planner blind --out exp", 256),
        ("build pool.bdl --out bench", 256),
        ("plan big/domain.pddl big/p.pddl --memory-limit none", 256),
        ("portfolio explain huge.json", 256),
        ("reformulation apply huge.json suite --out changed", 256),
    ] {
        let error = refusal(&sandbox, command);
        assert!(error.ends_with(&format!("larger than the limit of {mebibytes} MiB")), "{error}");
    }
}

#[test]
fn a_sweep_that_would_be_too_large_is_not_generated() {
    let sweep = "sweep gripper --vary n=1..3000 --planner blind --out exp --dry-run";
    let error = refusal(&Sandbox::new(), sweep);
    assert!(
        error.starts_with("error: the tasks of a sweep may take 256 MiB, and these take about 3"),
        "{error}"
    );
}

#[test]
fn a_huge_table_is_refused_unread() {
    let sandbox = Sandbox::new();
    fs_err::File::create(sandbox.path("huge.csv")).unwrap().set_len(3 << 30).unwrap();
    assert!(sandbox.bdl("report huge.csv").refusal().contains("larger than 1 GiB"));
}
