//! Cleaning a store removes what cannot be used again, and more only on request.

use rustix::process::Signal;

use super::bench::{Bench, column, signal, wait_until};

/// The runs that were removed, the commands that were, and the runs that are left.
fn clean(bench: &Bench, flags: &str) -> [u64; 3] {
    let cleaned = bench.bdl(&format!("clean --json {flags}")).json();
    ["removed_runs", "removed_commands", "runs"].map(|name| cleaned[name].as_u64().unwrap())
}

#[test]
fn only_runs_that_nothing_can_use_go_by_default() {
    let bench = Bench::new(2);
    assert_eq!(clean(&bench, ""), [0, 0, 0]);
    bench.planner("known", "solve", "");
    bench.planner("early", "head -c 500000 /dev/zero; exit 1", "");
    bench.experiment("--planner known --planner early");
    let bytes = || bench.path(".bdl/runs.sqlite").metadata().unwrap().len();

    assert_eq!(clean(&bench, "--dry-run"), [2, 0, 2]);
    assert!(bytes() > 1_000_000);
    assert_eq!(clean(&bench, "--older-than 1d"), [2, 0, 2]);
    assert!(bytes() < 100_000);
    assert_eq!(column(&bench.runs(), "outcome"), "solved crashed solved crashed");
    bench.experiment("--planner known --reuse known");
    assert_eq!(bench.starts(), 4);

    assert!(bench.bdl("clean --older-than 30").refusal().contains("such as 30d"));
    assert_eq!(clean(&bench, "--older-than 0d"), [2, 0, 0]);
}

#[test]
fn unfinished_work_is_kept_until_it_is_old() {
    let bench = Bench::new(2);
    bench.planner("it", "grep -q spare-1 problem.pddl || await $SANDBOX/go; solve", "");
    let mut bdl = bench.start("run suite --planner it --out exp --jobs 2");
    wait_until(|| bench.path("exp/runs/it/lamps/p1.pddl.plan").exists());
    assert!(bench.bdl("clean").refusal().contains("in use by `bdl run suite"));
    signal(&bdl, Signal::INT);
    bdl.wait().unwrap();

    assert_eq!(clean(&bench, ""), [0, 0, 1]);
    assert_eq!(clean(&bench, "--older-than 0d"), [1, 1, 0]);
    assert_eq!(bench.status(), serde_json::json!({"runs": 0, "unfinished": []}));
}
