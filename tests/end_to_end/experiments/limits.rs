//! Unruly planners are measured truly, stopped at their limits, and leave nothing running.

use std::{os::unix::process::CommandExt, process::Stdio};

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;

use super::bench::{Bench, column, signal, wait_until};
use crate::sandbox::BDL;

/// Runs a script under these flags, as this user and, where that is root, also as nobody.
fn for_each_user(script: &str, flags: &str, check: impl Fn(&Bench, &Value)) {
    for bench in Bench::for_each_user(1) {
        let run = &bench.planner("it", script, "").experiment(&format!("--planner it {flags}"))[0];
        assert_eq!(bench.processes(), []);
        assert!(!bench.is_without_rights() || run["cpu_accounting"] == "process-tree");
        check(&bench, run);
    }
}

/// Within 5% or 20 ms.
#[track_caller]
fn assert_cpu_time(run: &Value, truth: f64) {
    let measured = run["cpu_time"].as_f64().unwrap();
    assert!((measured - truth).abs() <= (truth * 0.05).max(0.02), "{measured} for {truth}");
}

fn mebibytes(run: &Value) -> u64 {
    run["planner_memory"].as_u64().unwrap() / 1024
}

#[test]
fn cpu_time_covers_children_orphans_and_other_sessions() {
    let script = r#"
        if [ "$1" = detached ]; then burn 200; echo > second; exit; fi
        mkfifo first second
        (burn 200)
        ( (burn 200; echo > first) & )
        setsid sh "$0" detached &
        read -r _ < first; read -r _ < second
        echo '(switch-on a)' > "$plan""#;
    for_each_user(script, "", |_, run| {
        assert_eq!(run["outcome"], "solved");
        assert_cpu_time(run, 0.6);
    });
}

#[test]
fn the_cpu_limit_is_for_the_sum_of_all_processes() {
    let script = "(burn 200); (burn 200) & (burn 200) & (burn 200) & wait; solve";
    for_each_user(script, "--time-limit 0.5s --wall-limit 5m", |_, run| {
        assert_eq!([&run["outcome"], &run["limit_reached"]], ["out-of-time", "cpu"]);
        assert!((0.5..0.75).contains(&run["cpu_time"].as_f64().unwrap()), "{run}");
    });
}

#[test]
fn ignoring_sigterm_in_another_session_does_not_help() {
    let script = "trap '' TERM; setsid sh -c 'while :; do :; done' & wait";
    for_each_user(script, "--time-limit 0.1s --wall-limit 5m", |_, run| {
        assert_eq!(run["outcome"], "out-of-time")
    });
}

#[test]
fn a_wrapper_that_exits_first_takes_its_children_along() {
    let script = "trap '' TERM; mkfifo burnt; (burn 200; echo > burnt; exec sleep 9999) &
        setsid sleep 9999 & read -r _ < burnt; echo '(switch-on a)' > $plan";
    for_each_user(script, "--time-limit 5s", |_, run| {
        assert_eq!(run["outcome"], "solved");
        assert_cpu_time(run, 0.2);
    });
}

#[test]
fn a_planner_that_sleeps_reaches_the_wall_limit() {
    for_each_user("sleep 9999", "--wall-limit 0.3s", |_, run| {
        assert_eq!([&run["outcome"], &run["limit_reached"]], ["out-of-wall-time", "wall"]);
        assert_cpu_time(run, 0.0);
    });
}

#[test]
fn the_memory_limit_is_for_the_sum_of_all_processes() {
    let script = "for _ in 1 2 3; do dd if=/dev/zero bs=30M count=1 | sleep 9999 & done; wait";
    for_each_user(script, "--memory-limit 80M", |_, run| {
        assert_eq!([&run["outcome"], &run["memory_limit_kind"]], ["out-of-memory", "resident"]);
        assert!((80..120).contains(&mebibytes(run)), "{run}");
    });
}

#[test]
fn a_brief_excess_of_memory_is_not_missed() {
    let script = "dd if=/dev/zero of=/dev/null bs=12M count=1; solve";
    for_each_user(script, "--memory-limit 10M", |_, run| {
        assert_eq!(run["outcome"], "out-of-memory")
    });
}

#[test]
fn memory_that_forks_share_counts_once() {
    let script = "text=$(head -c 10000000 /dev/zero | tr '\\0' x); mkfifo never
        for _ in 1 2 3 4 5 6 7 8 9 10; do read -r _ < never & done; sleep 0.5; solve";
    for_each_user(script, "--memory-limit 80M", |_, run| {
        assert_eq!(run["outcome"], "solved", "{run}")
    });
}

#[test]
fn peak_memory_is_the_planners_own_also_at_a_time_out() {
    let bench = Bench::new(1);
    bench.planner("large", "dd if=/dev/zero of=/dev/null bs=20M", "");
    let runs = bench.experiment(
        "--planner large --planner small=true --time-limit 0.5s --wall-limit 5m --jobs 1",
    );
    assert_eq!(column(&runs, "outcome"), "out-of-time gave-up");
    assert!((20..30).contains(&mebibytes(&runs[0])) && mebibytes(&runs[1]) < 4, "{runs:?}");
}

#[test]
fn address_space_can_be_limited_instead() {
    let bench = Bench::new(1);
    bench.planner("it", "ulimit -v; echo 'std::bad_alloc' >&2; exit 1", "");
    let runs = bench.experiment("--planner it --memory-limit 100M --address-space");
    assert_eq!(
        [&runs[0]["outcome"], &runs[0]["memory_limit_kind"]],
        ["out-of-memory", "address-space"]
    );
    assert!(bench.read("exp/runs/it/lamps/p1.pddl.log").starts_with("102400\n"));
}

#[test]
fn a_gigabyte_of_output_is_cut_to_its_ends() {
    let script = r"echo first; dd if=/dev/zero bs=64K count=16384 status=none; printf '\377\376last' >&2; solve";
    for_each_user(script, "", |bench, run| {
        assert_eq!((&run["outcome"], &run["log_is_cut"]), (&"solved".into(), &true.into()));
        assert_eq!(run["unexplained_errors"], Value::Null);
        let log = fs_err::read(bench.path("exp/runs/it/lamps/p1.pddl.log")).unwrap();
        assert!(
            log.len() < 2 << 20 && log.starts_with(b"first\n") && log.ends_with(b"\xff\xfelast")
        );
    });
}

#[test]
fn nothing_survives_however_bdl_ends() {
    let endings = [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::KILL, None)];
    let with_each_user = |ending| Bench::for_each_user(2).map(move |bench| (bench, ending));
    for (bench, (ending, code)) in endings.into_iter().flat_map(with_each_user) {
        bench.planner(
            "it",
            "trap '' TERM INT; setsid sleep 9999 & pwd >> $SANDBOX/folders; sleep 9999",
            "",
        );
        bench.write("folders", "");
        let mut command = bench.marked(
            BDL,
            "run suite --planner it --out exp --jobs 2 --time-limit 1s --wall-limit 1h",
        );
        let mut bdl = command.process_group(0).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| bench.read("folders").lines().count() == 2);
        // To the whole group, as a terminal or `timeout` would send it.
        kill_process_group(Pid::from_child(&bdl), ending).unwrap();
        assert_eq!(bdl.wait().unwrap().code(), code);
        wait_until(|| bench.processes().is_empty());
        assert!(bench.read("folders").lines().all(|folder| !bench.path(folder).exists()));
        assert_eq!(bench.status()["runs"], 0);
    }
}

#[test]
fn an_experiment_under_nohup_outlives_its_terminal() {
    let bench = Bench::new(1);
    bench.planner("it", "await $SANDBOX/go; solve", "");
    let mut command = bench.marked("nohup", &format!("'{BDL}' run suite --planner it --out exp"));
    let bdl = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| bench.starts() == 1);
    signal(&bdl, Signal::HUP);
    bench.write("go", "");
    assert!(bdl.wait_with_output().unwrap().status.success());
    assert_eq!(column(&bench.runs(), "outcome"), "solved");
}
