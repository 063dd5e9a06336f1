//! The store keeps only what the planner did, and never what the machine did to it.

use rustix::process::{Signal, kill_process};
use serde_json::json;

use super::bench::{Bench, column, wait_until};
use crate::sandbox::{BDL, Output};

const RUN: &str = "run suite --planner it --out exp";

fn outcomes(bench: &Bench, flags: &str) -> String {
    column(&bench.experiment(&format!("--planner it {flags}")), "outcome")
}

fn under_ulimit(bench: &Bench, ulimit: &str, flags: &str) -> Output {
    bench.run(bench.marked("sh", "-c").arg(format!("{ulimit} && exec '{BDL}' {RUN} {flags}")))
}

#[test]
#[ignore = "needs user namespaces, to mount a small disk"]
fn a_run_without_space_is_missing_however_the_planner_takes_that() {
    let scripts = [
        "head -c 300000 /dev/zero > big || { rm big; exit 1; }; solve",
        "head -c 300000 /dev/zero > big 2> /dev/null || exit 0; solve",
        "head -c 300000 /dev/zero > big 2> /dev/null || exit 11; solve",
        "head -c 300000 /dev/zero > big 2> /dev/null || burn 99999; solve",
    ];
    for script in scripts {
        let bench = Bench::new(1);
        bench.planner("it", script, "files = []\nexit-codes.unsolvable = [11]");
        let limits = "--time-limit 0.3s --wall-limit 5m";
        let mounted = format!(
            "mkdir t && mount -t tmpfs -o size=64k tmpfs t && TMPDIR=$PWD/t '{BDL}' {RUN} {limits}"
        );
        let full = bench.run(bench.marked("unshare", "--map-root-user --mount sh -c").arg(mounted));
        assert!(full.code == Some(1) && full.stderr.contains("no space left"), "{full:?}");
        assert_eq!(column(&bench.runs(), "outcome"), "missing");
        assert_eq!(bench.status()["runs"], 0);
        assert_eq!(outcomes(&bench, limits), "solved");
    }
}

#[test]
fn a_failure_that_may_be_the_machines_is_tried_again_and_says_so() {
    let failures = [
        ("sleep 9999", "--wall-limit 2s", "out-of-wall-time"),
        ("solve 2; sleep 9999", "--wall-limit 2s", "solved"),
        ("echo 'cannot read x: Stale file handle'; exit 0", "", "gave-up"),
        ("burn 1050; kill -XCPU $$", "", "crashed"),
    ];
    for (failure, limits, outcome) in failures {
        let bench = Bench::new(1);
        let script = format!("if [ -e $SANDBOX/ill ]; then {failure}; fi; solve");
        bench.planner("it", &script, "files = []").write("ill", "");
        assert_eq!(outcomes(&bench, limits), outcome);
        fs_err::remove_file(bench.path("ill")).unwrap();
        assert_eq!(outcomes(&bench, &format!("{limits} --reuse {outcome}")), outcome);
        assert_eq!(bench.starts(), 1);

        let again = bench.bdl(&format!("{RUN} {limits}"));
        assert!(again.stderr.contains("1 run that the machine may have spoiled"), "{again:?}");
        assert_eq!(column(&bench.runs(), "cost"), "1.0");
    }
}

#[test]
fn a_quota_spoils_a_run_and_an_own_crash_is_kept() {
    let bench = Bench::new(2);
    let script = "grep -q spare-1 problem.pddl && echo 'Disk quota exceeded' || burn 1050; exit 3";
    bench.planner("it", script, "files = []");
    for starts in [2, 3] {
        assert_eq!(bench.bdl(RUN).code, Some(1));
        assert_eq!(
            (column(&bench.runs(), "outcome"), bench.starts()),
            ("missing crashed".into(), starts)
        );
    }
}

#[test]
fn soft_limits_of_the_shell_do_not_reach_a_planner() {
    let bench = Bench::new(1);
    let script =
        "echo $(ulimit -v) $(ulimit -d) $(ulimit -f) $(ulimit -t) $(ulimit -s) $(ulimit -n); solve";
    bench.planner("it", script, "");
    let ulimit = "ulimit -S -v 400000; ulimit -S -d 400000; ulimit -S -f 1; ulimit -S -t 2; \
        ulimit -S -s 4096; ulimit -S -n 64";
    under_ulimit(&bench, ulimit, "--time-limit 1m").success();
    let log = bench.read("exp/runs/it/lamps/p1.pddl.log");
    assert_eq!(log, "unlimited unlimited unlimited 70 8192 1024\n");
}

#[test]
fn hard_limits_are_refused_or_spoil_the_run_that_meets_them() {
    let bench = Bench::new(1);
    bench.planner("it", "exit 22", "files = []\nexit-codes.out-of-memory = [22]");
    assert!(under_ulimit(&bench, "ulimit -t 60", "").refusal().contains("lower --time-limit"));
    let capped = |flags| under_ulimit(&bench, "ulimit -v 2000000", flags);
    assert!(capped("").refusal().contains("hard limit of 1953M of memory"));
    assert_eq!(bench.starts(), 0);

    assert!(capped("--memory-limit 1G").stderr.contains("a hard `ulimit` on memory"));
    assert_eq!(column(&bench.runs(), "outcome"), "missing");
    assert_eq!(outcomes(&bench, "--memory-limit 1G"), "out-of-memory");
}

#[test]
fn the_time_in_which_a_whole_job_is_suspended_does_not_count() {
    let bench = Bench::new(1);
    bench.planner("it", "await $SANDBOX/go; sleep 0.2; solve", "files = []");
    let mut bdl = bench.start(&format!("{RUN} --wall-limit 4s"));
    wait_until(|| bench.starts() == 1);
    let signal_all = |signal| {
        bench.processes().into_iter().for_each(|pid| _ = kill_process(pid, signal));
    };
    signal_all(Signal::STOP);
    std::thread::sleep(std::time::Duration::from_millis(4500));
    bench.write("go", "");
    signal_all(Signal::CONT);
    assert!(bdl.wait().unwrap().success());
    assert_eq!(column(&bench.runs(), "outcome"), "solved");
}

#[test]
fn a_planner_that_alone_is_suspended_has_no_run() {
    let bench = Bench::new(1);
    bench.planner("it", "kill -STOP $$", "files = []");
    let output = bench.bdl(&format!("{RUN} --wall-limit 2s"));
    assert!(output.code == Some(1) && output.stderr.contains("was suspended"), "{output:?}");
    assert_eq!(
        (column(&bench.runs(), "outcome"), &bench.status()["runs"]),
        ("missing".into(), &json!(0))
    );
}

#[test]
fn spoiled_runs_of_the_first_release_stay_and_are_made_again() {
    let as_released = [
        (json!({}), 0),
        (json!({"outcome": "crashed", "cpu_seconds": 5.0, "cause": "aborted"}), 0),
        (json!({"outcome": "out-of-memory", "peak_memory": 3600_u64 << 20}), 0),
        (json!({"outcome": "out-of-memory", "exit_code": 22}), 1),
        (json!({"outcome": "out-of-wall-time", "limit_reached": "wall"}), 1),
        (json!({"outcome": "crashed", "cpu_seconds": 2.0, "cause": "died of signal 24"}), 1),
        (
            json!({"outcome": "crashed", "cpu_seconds": 2.0, "cause": "x\nNo space left on device"}),
            1,
        ),
        (json!({"outcome": "crashed", "cpu_seconds": 2.0, "cause": "x", "exit_code": 23}), 1),
    ];
    let bench = Bench::new(1);
    bench
        .planner("it", "solve", "files = []\nexit-codes.out-of-time = [23]")
        .experiment("--planner it");
    let database = rusqlite::Connection::open(bench.path(".bdl/runs.sqlite")).unwrap();
    let query = "SELECT json_remove(record, '$.doubtful') FROM runs";
    let record: String = database.query_row(query, [], |row| row.get(0)).unwrap();
    for (changes, to_make) in as_released {
        let update = "UPDATE runs SET record = json_patch(?, ?)";
        database.execute(update, [&record, &changes.to_string()]).unwrap();
        let cost = bench.bdl(&format!("{RUN} --dry-run --json")).json();
        assert_eq!([&cost["to_make"], &cost["doubtful"]], [to_make; 2], "{changes}");
    }
    assert_eq!(bench.bdl("clean --json").json()["runs"], 1);
}

#[test]
fn a_doubtful_run_is_made_again_along_with_a_missing_one() {
    let bench = Bench::new(1);
    let ill = |failure| format!("if [ -e $SANDBOX/ill ]; then {failure}; fi; solve");
    bench.planner("it", &ill("sleep 9999"), "files = []");
    bench.planner("other", &ill("echo 'No space left on device' >&2; exit 1"), "files = []");
    let flags = "--planner other --wall-limit 2s";
    assert_eq!(bench.write("ill", "").bdl(&format!("{RUN} {flags}")).code, Some(1));
    fs_err::remove_file(bench.path("ill")).unwrap();
    assert!(outcomes(&bench, flags).split(' ').eq(["solved"; 2]));
}
