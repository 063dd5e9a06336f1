//! No run is lost, none is paid for twice, and none is reused wrongly.

use std::{thread, time::Duration};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::process::Signal;

use super::bench::{Bench, column, problem, signal, wait_until};
use crate::sandbox::BDL;

const RUN: &str = "run suite --planner it --out exp --jobs 2";
const RUNS: usize = 200;

#[test]
fn twenty_kills_lose_only_the_runs_in_flight() {
    Bench::for_each_user(RUNS).for_each(kill_twenty_times);
}

fn kill_twenty_times(bench: Bench) {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    // One run never ends until the kills are over, so no start can finish the experiment.
    bench.planner(
        "it",
        "grep -q spare-200 problem.pddl && await $SANDBOX/go; sleep 0.01; solve",
        "",
    );
    for kill in 0..20 {
        let (starts, mut bdl) = (bench.starts(), bench.start(RUN));
        // Some kills come while it starts up, the others in the thick of it.
        if kill % 4 != 0 {
            wait_until(|| bench.starts() > starts);
        }
        thread::sleep(Duration::from_micros(random.random_range(0..60_000)));
        bdl.kill().unwrap();
        bdl.wait().unwrap();
    }
    wait_until(|| bench.processes().is_empty());
    bench.write("go", "");
    bench.bdl(RUN).success();
    assert_eq!(column(&bench.runs(), "outcome"), ["solved"; RUNS].join(" "));
    assert_eq!(bench.status(), serde_json::json!({"runs": RUNS, "unfinished": []}));
    assert!(bench.starts() <= RUNS + 2 * 20, "{}", bench.starts());
    assert!((1..=RUNS).all(
        |task| bench.read(format!("exp/runs/it/lamps/p{task}.pddl.plan")) == "(switch-on a)\n"
    ));
}

#[test]
fn ctrl_c_leaves_partial_results_and_a_status() {
    let bench = Bench::new(3);
    bench.planner("it", "grep -q spare-1 problem.pddl || await $SANDBOX/go; solve", "");
    let mut bdl = bench.start(RUN);
    wait_until(|| bench.starts() == 3 && bench.path("exp/runs/it/lamps/p1.pddl.plan").exists());
    assert_eq!(bench.status()["unfinished"][0]["running"], true);
    signal(&bdl, Signal::INT);
    assert_eq!(bdl.wait().unwrap().code(), Some(130));
    assert_eq!(
        [column(&bench.runs(), "outcome"), column(&bench.runs(), "coverage")],
        ["solved missing missing", "1 null null"]
    );
    let status = bench.bdl("status").success();
    assert!(status.contains(&format!("bdl {RUN}\n  1 of 3 done; left ")), "{status}");

    bench.write("go", "");
    assert_eq!(bench.bdl(&format!("{RUN} --json")).json()["reused"], 1);
    assert_eq!(bench.bdl("status").success(), "3 runs in .bdl, and no unfinished work\n");
    assert!(!bench.path("exp/properties.previous").exists());
}

#[test]
fn only_what_has_changed_is_run_again() {
    let bench = Bench::new(2);
    bench.write("build/engine", "solve").planner(
        "it",
        ". $SANDBOX/build/engine",
        "files = ['build']",
    );
    let starts_for = |flags: &str| {
        let before = bench.starts();
        bench.experiment(&format!("--planner it {flags}"));
        bench.starts() - before
    };
    assert_eq!(starts_for(""), 2);
    let first = bench.read("exp/properties");
    assert_eq!((starts_for(""), bench.read("exp/properties")), (0, first));
    assert_eq!(starts_for("--time-limit 1h --memory-limit 1G"), 0);
    assert_eq!(starts_for("--address-space"), 2);
    assert_eq!(starts_for("--repetitions 2"), 2);
    bench.write("suite/lamps/p2.pddl", problem(9, "(on a)"));
    assert_eq!(starts_for(""), 1);
    bench.write("suite/lamps/domain.pddl", bench.read("suite/lamps/domain.pddl") + "\n");
    assert_eq!(starts_for(""), 2);
    bench.write("build/engine", "solve 2");
    assert_eq!((starts_for(""), column(&bench.runs(), "cost")), (2, "2.0 2.0".into()));
}

#[test]
fn a_rebuilt_binary_gets_new_runs_and_so_does_its_wrapper_on_request() {
    let bench = Bench::new(1);
    bench.planner("wrapped", "exec $SANDBOX/planner", "");
    let outcomes_as = |program: &str| {
        let build = format!("install $(which {program}) planner");
        bench.run(bench.command("sh").args(["-c", &build])).success();
        let summary = bench
            .bdl("run suite --planner direct=./planner --planner wrapped --rerun wrapped --out exp --json")
            .json();
        (column(&bench.runs(), "outcome"), summary["reused"].as_u64().unwrap())
    };
    assert_eq!(outcomes_as("true"), ("gave-up gave-up".into(), 0));
    assert_eq!(outcomes_as("true"), ("gave-up gave-up".into(), 1));
    assert_eq!(outcomes_as("false"), ("crashed crashed".into(), 0));
    assert!(bench.read("exp/properties.previous").contains("gave-up"));
}

#[test]
fn no_earlier_results_in_a_folder_are_lost() {
    let bench = Bench::new(1);
    for name in ["first", "second", "third"] {
        bench.planner(name, "solve", "").experiment(&format!("--planner {name}"));
    }
    for (ending, name) in [(".previous", "first"), (".previous-2", "second"), ("", "third")] {
        assert!(bench.read(format!("exp/properties{ending}")).contains(name));
    }
}

#[test]
fn a_task_without_a_domain_file_is_named_and_left_out() {
    let bench = Bench::new(1);
    bench.write("suite/stray/p1.pddl", problem(1, "(on a)"));
    let messages = bench.bdl("run suite --planner blind --out exp").stderr;
    assert!(messages.contains("no domain file: 1\n  suite/stray/p1.pddl\n"), "{messages}");
    assert_eq!(column(&bench.runs(), "domain"), "lamps");
}

#[test]
fn a_planner_that_is_rebuilt_meanwhile_stops_the_experiment() {
    let bench = Bench::new(1);
    bench.write("engine", "old").planner(
        "it",
        "echo rebuilt > $SANDBOX/engine; solve",
        "files = ['engine']",
    );
    assert!(
        bench.bdl(RUN).refusal().contains("`./engine` changed while the planner `it` was in use")
    );
    assert_eq!(bench.status()["runs"], 0);
}

#[test]
fn a_crash_at_the_start_is_tried_again() {
    let bench = Bench::new(1);
    bench.planner("it", "test -e $SANDBOX/licence && solve", "files = []");
    assert_eq!(column(&bench.experiment("--planner it"), "outcome"), "crashed");
    bench.write("licence", "");
    assert_eq!(column(&bench.experiment("--planner it"), "outcome"), "solved");
}

#[test]
fn a_planner_that_is_told_its_limit_is_not_reused_under_another() {
    let bench = Bench::new(1);
    bench.script("it", "echo $2 $3; solve");
    bench.configure(
        "[planners.it]\ncommand = 'sh it.sh {plan} {time_limit} {memory_limit}'\nfiles = []",
    );
    bench.experiment("--planner it --time-limit 1m");
    bench.experiment("--planner it --time-limit 2m");
    assert_eq!(bench.read("exp/runs/it/lamps/p1.pddl.log"), "120 3584\n");
}

#[test]
fn commands_share_a_store_at_the_same_time() {
    let bench = Bench::new(10);
    bench.planner("it", "await $SANDBOX/go; solve", "files = []").planner("other", "solve", "");
    let first = bench.start(RUN);
    wait_until(|| bench.starts() > 0);
    let second = bench.start(RUN);
    wait_until(|| bench.read("stderr").contains("waiting for another bdl"));
    assert!(
        bench
            .bdl("run suite --planner other --out exp")
            .refusal()
            .contains("another experiment is writing")
    );
    bench.bdl("run suite --planner other --out elsewhere").success();
    bench.write("go", "");
    assert!([first, second].iter_mut().all(|bdl| bdl.wait().unwrap().success()));
    assert_eq!((bench.starts(), &bench.status()["runs"]), (20, &20.into()));
}

#[test]
fn a_dry_run_says_the_cost_and_writes_nothing() {
    let bench = Bench::new(3);
    let cost = bench
        .bdl("run suite --planner blind --planner lmcut --out exp --jobs 4 --dry-run")
        .success();
    assert_eq!(
        cost,
        "6 runs (3 tasks, 2 planners), 6 to make under 30m and 3584M\nat most 3h of CPU time, or 60m with 4 jobs\n"
    );
    assert!(!bench.path("exp").exists() && !bench.path(".bdl").exists());
}

#[test]
fn other_peoples_files_are_not_written_over() {
    let bench = Bench::new(1);
    bench.write("exp/properties", "theirs");
    assert!(
        bench
            .bdl("run suite --planner blind --out exp")
            .refusal()
            .contains("is not from an experiment of bdl")
    );
    assert_eq!(bench.read("exp/properties"), "theirs");
}

#[test]
#[ignore = "needs user namespaces, to mount a small disk"]
fn a_full_disk_is_a_clear_error_and_loses_nothing() {
    let bench = Bench::new(40);
    bench.planner("it", "head -c 20000 /dev/zero; solve", "");
    let script = format!(
        "mkdir small && mount -t tmpfs -o size=400k tmpfs small || exit
        '{BDL}' {RUN} --store small 2> full.txt; echo $?
        '{BDL}' status --store small --json > status.json
        mount -o remount,size=9m small && '{BDL}' {RUN} --store small --json > summary.json"
    );
    let output = bench.run(bench.marked("unshare", "--map-root-user --mount sh -c").arg(script));
    assert_eq!(output.success(), "4\n");
    let error = bench.read("full.txt");
    assert!(error.contains("disk is full") || error.contains("No space left"), "{error}");
    let saved = bench.read_json("status.json")["runs"].as_u64().unwrap();
    assert!((1..40).contains(&saved) && bench.read_json("summary.json")["reused"] == saved);
    assert_eq!(column(&bench.runs(), "coverage"), ["1"; 40].join(" "));
}
