//! `bdl portfolio solve`, with stand-ins that do what real planners do at their worst.

use std::{os::unix::process::CommandExt, process::Stdio};

use insta::assert_snapshot;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::{Value, json};

use super::schedule;
use crate::{
    experiments::bench::{Bench, column, wait_until},
    sandbox::{BDL, val_accepts},
};

const SOLVE: &str = "portfolio solve p.json suite/lamps/domain.pddl suite/lamps/p1.pddl";
const MODES: [&str; 3] = ["--mode sequence", "--mode round-robin", "--cores 2"];
const SPIN: &str = "while :; do :; done";

/// The answer, and the members' runs.
#[track_caller]
fn solve(bench: &Bench, flags: &str) -> (Value, Vec<Value>) {
    let output = bench.bdl(&format!("{SOLVE} --json {flags}"));
    let answer: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    assert_eq!(output.code, Some((answer["result"] != "solved").into()));
    assert_eq!(bench.processes(), []);
    (answer.clone(), answer["members"].as_array().unwrap().clone())
}

fn states(bench: &Bench) -> String {
    let stat = |pid| fs_err::read_to_string(format!("/proc/{pid}/stat")).ok();
    let state = |stat: String| stat.rsplit_once(") ")?.1.chars().next();
    bench.processes().into_iter().filter_map(stat).filter_map(state).collect()
}

#[test]
fn a_member_that_fails_in_any_way_costs_only_its_slice() {
    let bench = Bench::new(1);
    bench.planner("crash", "kill -SEGV $$", "").planner(
        "wrong",
        "echo '(switch-on b)' > $plan",
        "",
    );
    bench
        .planner("hang", "trap '' TERM; setsid sleep 9999 & sleep 9999", "")
        .planner("spin", SPIN, "");
    bench.planner("hog", "dd if=/dev/zero bs=100M count=1 | sleep 9999", "");
    bench.planner("good", "solve 2", "").planner("never", "solve", "");
    let slices = [("crash", 0.1), ("wrong", 0.1), ("hang", 0.1), ("spin", 0.1), ("hog", 2.0)];
    schedule(&bench, &[&slices[..], &[("good", 1.0), ("never", 1.0)]].concat());
    let (answer, members) = solve(&bench, "--memory-limit 50M --plan out.plan");
    assert_eq!(
        column(&members, "outcome"),
        "crashed invalid-plan out-of-time out-of-time out-of-memory solved"
    );
    assert_eq!(answer["plan"], json!(["(switch-on a)", "(switch-on b)"]));
    assert_eq!(bench.read("out.plan"), "(switch-on a)\n(switch-on b)\n");
}

#[test]
fn time_that_is_left_over_passes_on() {
    let bench = Bench::new(1);
    bench
        .planner("quits", "exit 1", "")
        .planner("slow", "burn 200; solve", "")
        .planner("spin", SPIN, "");
    schedule(&bench, &[("quits", 5.0), ("slow", 0.05)]);
    assert_eq!(solve(&bench, "").0["result"], "solved");
    schedule(&bench, &[("spin", 0.1), ("slow", 0.05)]);
    assert_eq!(solve(&bench, "").0["result"], "out-of-time");
}

#[test]
fn a_second_turn_resumes_the_whole_tree() {
    let bench = Bench::new(1);
    // The watcher crashes if the worker's detached child goes on during its turn.
    let worker = r#"[ "$1" = child ] && { echo $$ > $SANDBOX/child; burn 300; exit; }
        setsid sh "$0" child & wait; solve"#;
    let watcher =
        "while :; do grep -q '^State:.T' /proc/$(cat $SANDBOX/child)/status || exit 1; done";
    bench.planner("worker", worker, "").planner("watcher", watcher, "");
    schedule(
        &bench,
        &[("worker", 0.2), ("watcher", 0.05), ("worker", 0.2), ("watcher", 0.05), ("worker", 0.1)],
    );
    let (answer, members) = solve(&bench, "");
    assert_eq!(
        (&answer["planner"], column(&members, "outcome")),
        (&json!("worker"), "solved null".into())
    );
    assert_eq!(bench.starts(), 3);
}

#[test]
fn suspended_members_count_toward_memory() {
    let bench = Bench::new(1);
    bench.planner(
        "holds",
        "dd if=/dev/zero bs=30M count=1 | (head -c 1 > /dev/null; sleep 9999)",
        "",
    );
    bench.planner(
        "needs",
        "dd if=/dev/zero bs=30M count=1 | (head -c 1 > /dev/null; sleep 0.3); solve",
        "",
    );
    schedule(&bench, &[("holds", 0.3), ("needs", 5.0), ("holds", 0.001)]);
    let flags = "--memory-limit 55M";
    assert_eq!(solve(&bench, &format!("{flags} --mode sequence")).0["result"], "solved");
    bench.planner("ends", "solve", "");
    schedule(&bench, &[("holds", 0.3), ("needs", 5.0), ("ends", 1.0), ("holds", 0.1)]);
    assert_eq!(column(&solve(&bench, flags).1, "outcome"), "out-of-memory solved null");
}

#[test]
fn in_parallel_the_first_plan_ends_the_others() {
    let bench = Bench::new(1);
    bench.planner("first", "touch $SANDBOX/first; sleep 9999", "");
    bench.planner("second", "await $SANDBOX/first; solve", "");
    schedule(&bench, &[("second", 500.0), ("first", 500.0)]);
    let (_, members) = solve(&bench, "--cores 2");
    assert_eq!(
        column(&members, "planner") + " " + &column(&members, "outcome"),
        "second first solved null"
    );
}

#[test]
fn for_quality_it_goes_on_and_hands_over_the_best_cost() {
    let bench = Bench::new(1);
    bench.planner("anytime", "solve 3 $plan.1; await $SANDBOX/out.plan; solve 2 $plan.2", "");
    bench.script("bounded", "echo $2 >> $SANDBOX/bounds; solve 3");
    bench.configure("[planners.bounded]\ncommand = 'sh bounded.sh {plan} {bound}'");
    bench.planner("best", "solve 1", "optimal = true").planner("never", "solve", "");
    schedule(&bench, &[("anytime", 99.0), ("bounded", 9.0), ("best", 9.0), ("never", 9.0)]);
    let (answer, members) = solve(&bench, "--target quality --plan out.plan");
    assert_eq!(
        (column(&members, "cost"), &answer["optimal"]),
        ("2.0 3.0 1.0".into(), &json!(true))
    );
    assert_eq!([bench.read("bounds"), bench.read("out.plan")], ["2\n", "(switch-on a)\n"]);

    // For coverage, it does not wait for a planner that goes on.
    fs_err::remove_file(bench.path("out.plan")).unwrap();
    assert_eq!(solve(&bench, "").0["cost"], 3);
    bench.experiment("--planner bounded");
    assert_eq!(bench.read("bounds"), "2\ninfinity\n");
}

#[test]
fn the_optimal_track_takes_only_the_last_word_of_an_optimal_member() {
    let bench = Bench::new(1);
    bench.planner("improving", "solve 3 $plan.1; sleep 9999", "optimal = true");
    schedule(&bench, &[("improving", 0.2), ("lmcut", 9.0)]);
    let (answer, _) = solve(&bench, "");
    assert_eq!([&answer["planner"], &answer["cost"]], [&json!("lmcut"), &json!(1)]);

    schedule(&bench, &[("bfws", 1.0), ("lmcut", 1.0)]);
    assert_snapshot!(bench.bdl(&format!("{SOLVE} --track optimal")).refusal(), @"
    error: the portfolio's member `bfws` does not find optimal plans, and the track is optimal
    help: train it with --track optimal
    ");
    let build = bench.bdl("build gripper --planner p.json --out sets").refusal();
    assert!(build.contains("does not find optimal plans"), "{build}");

    bench.experiment("--planner bfws --planner lmcut --time-limit 10s");
    bench.bdl("portfolio train exp --method uniform --track optimal --out o.json").success();
    assert_eq!(
        bench.read_json("o.json")["schedule"],
        json!([{"planner": "lmcut", "seconds": 10.0}])
    );
}

#[test]
fn only_an_optimal_members_word_ends_the_search_for_a_plan() {
    let bench = Bench::new(1);
    bench.planner("rash", "exit 11", "exit-codes.unsolvable = [11]").planner("good", "solve", "");
    schedule(&bench, &[("rash", 1.0), ("good", 1.0)]);
    assert_eq!(solve(&bench, "").0["result"], "solved");
    bench.write("suite/lamps/p1.pddl", crate::experiments::bench::problem(1, "(on spare-1)"));
    schedule(&bench, &[("blind", 9.0), ("good", 1.0)]);
    let (answer, members) = solve(&bench, "");
    assert_eq!((&answer["result"], members.len()), (&json!("unsolvable"), 1));
}

#[test]
fn no_process_outlives_it_in_any_mode() {
    let script = "trap '' TERM INT HUP; setsid sleep 9999 & pwd >> $SANDBOX/folders; sleep 9999";
    for (mode, started) in MODES.into_iter().zip([1, 2, 2]) {
        for (signal, code) in
            [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::KILL, None)]
        {
            let bench = Bench::new(1);
            bench.planner("a", script, "").planner("b", script, "").write("folders", "");
            schedule(&bench, &[("a", 0.1), ("b", 9999.0), ("a", 9999.0)]);
            let mut command = bench.marked(BDL, &format!("{SOLVE} {mode}"));
            let mut bdl = command.process_group(0).stderr(Stdio::null()).spawn().unwrap();
            wait_until(|| bench.read("folders").lines().count() == started);
            assert_eq!(states(&bench).contains('T'), mode.contains("round-robin"));
            kill_process_group(Pid::from_child(&bdl), signal).unwrap();
            assert_eq!(bdl.wait().unwrap().code(), code);
            wait_until(|| bench.processes().is_empty());
            assert!(bench.read("folders").lines().all(|folder| !bench.path(folder).exists()));
        }
    }
}

#[test]
fn members_die_with_their_supervisors_also_while_suspended() {
    let bench = Bench::new(1);
    let script = "trap '' TERM HUP; sleep 9999 & echo $PPID >> $SANDBOX/supervisors; sleep 9999";
    bench.planner("a", script, "").planner("b", script, "").write("supervisors", "");
    schedule(&bench, &[("a", 0.1), ("b", 9999.0), ("a", 9999.0)]);
    let mut bdl = bench.start(SOLVE);
    wait_until(|| bench.read("supervisors").lines().count() == 2);
    for supervisor in bench.read("supervisors").lines() {
        kill_process(Pid::from_raw(supervisor.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
    }
    assert!(!bdl.wait().unwrap().success());
    wait_until(|| bench.processes().is_empty());
}

#[test]
fn bad_requests_are_refused_before_any_member_starts() {
    let bench = Bench::new(1);
    bench.planner("good", "solve", "");
    schedule(&bench, &[("good", 1.0), ("gone", 1.0)]);
    let flags = ["", "--planner gone", "--mode sequence --cores 2", "--plan p.json"];
    let refusals = flags.map(|flags| bench.bdl(&format!("{SOLVE} {flags}")).refusal());
    assert_snapshot!(refusals.concat(), @"
    error: cannot use the portfolio's member `gone`: unknown planner `gone`
    help: did you mean `good`?
    help: declare it in bdl.toml, or add --planner 'gone=DEFINITION'
    error: expected NAME=DEFINITION, found `gone`
    error: the mode `sequence` runs on one core
    error: will not replace `p.json`: it is one of the inputs
    help: write somewhere else, or add --force
    ");
    assert_eq!(bench.starts(), 0);
    assert_eq!(solve(&bench, "--planner gone=blind").0["result"], "solved");
}

#[test]
#[ignore = "needs Fast Downward and VAL"]
fn fast_downward_is_suspended_resumed_and_bounded() {
    let bench = Bench::new(0);
    let generate = "generate blocksworld n=7 --force --domain-file suite/lamps/domain.pddl";
    bench.write("suite/lamps/p1.pddl", bench.bdl(generate).success());
    let bounded = "fd:astar(lmcut(),bound={bound})";
    schedule(&bench, &[("fd:gbfs-ff", 2.0), (bounded, 2.0)]);
    let best =
        bench.bdl("plan suite/lamps/domain.pddl suite/lamps/p1.pddl --planner lmcut --json").json();
    for mode in MODES {
        let (answer, _) = solve(&bench, &format!("{mode} --target quality --plan out.plan"));
        assert_eq!(answer["cost"], best["cost"], "{answer}");
        let files =
            ["suite/lamps/domain.pddl", "suite/lamps/p1.pddl", "out.plan"].map(|it| bench.path(it));
        assert!(val_accepts(&files[0], &files[1], &files[2]));
    }
}
