//! Builds with real planners: what they cost, and stopping and resuming them.

use itertools::Itertools;
use rustix::process::Signal;

use super::{column, contents, numbers, sound_set};
use crate::{
    experiments::bench::{Bench, signal, wait_until},
    sandbox::{BDL, Sandbox, project},
};

const BUILD: &str = "build blocksworld --baseline slow --planner fast --time-limit 1s --budget 3s \
                     --jobs 2 --out bench";
const SET: &str = "bench/blocksworld";

/// The embedded planners `blind` and `lmcut` behind scripts, which count their starts.
fn counting_bench() -> Bench {
    let bench = Bench::new(0);
    for (name, planner) in [("slow", "blind"), ("fast", "lmcut")] {
        bench.planner(name, &solve_with(planner), "files = []");
    }
    bench
}

fn solve_with(planner: &str) -> String {
    format!("exec '{BDL}' plan domain.pddl problem.pddl --planner {planner} --plan \"$plan\"")
}

#[test]
fn a_build_keeps_its_budget_and_repeats_for_free() {
    let bench = counting_bench();
    let summary = bench.bdl(BUILD).success();
    let set = sound_set(&bench, SET, 30);
    assert!((0.5..=3.0).contains(&set["planner_seconds"].as_f64().unwrap()), "{summary}");
    let probe_seeds =
        set["probes"].as_array().unwrap().iter().map(|probe| &probe["seed"]).collect_vec();
    assert!(column(&set, "seed").iter().all(|seed| !probe_seeds.contains(&seed)));

    let (starts, files) = (bench.starts(), contents(&bench, SET));
    assert_eq!(bench.bdl(&BUILD.replace("--jobs 2", "--jobs 1")).success(), summary);
    assert_eq!((bench.starts(), contents(&bench, SET)), (starts, files));
    assert_eq!(bench.status()["unfinished"], serde_json::json!([]));
}

#[test]
fn a_stopped_build_loses_only_the_runs_in_flight() {
    let bench = counting_bench();
    let stops = [Signal::KILL, Signal::INT, Signal::KILL];
    for stop in stops {
        let (starts, mut bdl) = (bench.starts(), bench.start(BUILD));
        wait_until(|| bench.starts() > starts + 6);
        signal(&bdl, stop);
        assert!(!bdl.wait().unwrap().success());
        wait_until(|| bench.processes().is_empty());
        assert!(!bench.path("bench").exists());
    }
    bench.bdl(BUILD).success();
    let probes = sound_set(&bench, SET, 30)["probes"].as_array().unwrap().len();
    let (start_up_runs, in_flight) = (4, 2);
    assert!(bench.starts() <= start_up_runs + probes + stops.len() * in_flight);
}

#[test]
fn builds_at_the_same_time_share_their_runs() {
    let bench = counting_bench();
    let builds = [BUILD, BUILD, &BUILD.replace("bench", "other")].map(|build| bench.start(build));
    for mut build in builds {
        assert!(build.wait().unwrap().success(), "{}", bench.read("stderr"));
    }
    let probes = sound_set(&bench, SET, 30)["probes"].as_array().unwrap().len();
    assert_eq!(contents(&bench, SET), contents(&bench, "other/blocksworld"));
    assert!(bench.starts() <= 4 + probes);
}

#[test]
fn a_planner_that_never_wins_is_soon_left_out() {
    let bench = counting_bench();
    bench.planner(
        "idle",
        "grep -q lamp domain.pddl && echo '(switch)' > \"$plan\" || burn 9000",
        "files = []",
    );
    bench.bdl(&format!("{BUILD} --planner idle").replace("3s", "5s")).success();
    let set = sound_set(&bench, SET, 30);
    assert!(set["planner_seconds"].as_f64().unwrap() <= 5.0);
    let starts = |name: &str| bench.read("starts").matches(name).count();
    assert!(starts("idle") < starts("fast"), "{}", bench.read("starts"));
}

#[test]
fn a_broken_planner_is_one_error_and_is_tried_again_once_mended() {
    let bench = counting_bench();
    let script = format!(
        "[ -e \"$SANDBOX/licence\" ] || {{ echo 'no licence'; exit 7; }}\n{}",
        solve_with("lmcut")
    );
    bench.planner("shy", &script, "files = []");
    let build = BUILD.replace("fast", "shy");
    let error = bench.bdl(&build).refusal();
    assert!(
        error.contains("`shy` fails on the smallest task: crashed") && error.contains("no licence"),
        "{error}"
    );
    assert!(!bench.path("bench").exists());
    bench.write("licence", "").bdl(&build).success();
}

#[test]
fn verifying_measures_the_very_same_tasks() {
    let sandbox = Sandbox::new();
    let build = "build blocksworld --time-limit 0.5s --tasks 6 --out bench";
    sandbox.bdl(build).success();
    let before = sound_set(&sandbox, SET, 6);
    assert!(sandbox.bdl(&format!("{build} --verify")).success().contains("measured to solve"));
    let after = sound_set(&sandbox, SET, 6);
    assert_eq!(column(&before, "sha256"), column(&after, "sha256"));
    assert_eq!(before["planner_seconds"], after["planner_seconds"]);
    assert_eq!(column(&after, "measured/1/outcome")[0], "solved");
}

#[test]
fn the_published_method_gives_a_set_too() {
    let sandbox = Sandbox::new();
    sandbox
        .bdl("build blocksworld --method published --time-limit 1s --budget 3s --out bench")
        .success();
    assert_eq!(sound_set(&sandbox, SET, 30)["method"], "published");
}

#[test]
#[ignore = "needs Fast Downward and Python"]
fn the_example_builds_with_fast_downward() {
    let sandbox = Sandbox::new();
    let flags = "--baseline fd:blind --planner fd:lmcut --time-limit 20s --budget 30s --out bench";
    let mut build = sandbox.command(BDL);
    build.arg("build").arg(project("examples/ferry/ferry.bdl")).args(flags.split(' '));
    sandbox.run(&mut build).success();
    let set = sound_set(&sandbox, "bench/ferry", 30);
    assert!(numbers(&set, "estimated_seconds")[29] > 20.0);
    assert_eq!(set["tasks"][0]["solvable"], "planner");
}

#[test]
fn the_state_of_the_art_gets_a_full_run_before_a_set_is_scaled_to_the_baseline() {
    let bench = Bench::new(0);
    // Nothing in its short runs hints that it fails on large tasks.
    let script = format!("grep -q ball100 problem.pddl && burn 9000\n{}", solve_with("bfws"));
    bench.planner("brittle", &script, "files = []");
    let flags = "--track agile --planner brittle --time-limit 0.5s --tasks 10 --out bench";
    bench.bdl(&format!("build gripper {flags}")).success();
    let set = sound_set(&bench, "bench/gripper", 10);
    let is_full_run = |probe: &serde_json::Value| {
        probe["planner"] == "brittle" && probe["seconds"].as_f64() > Some(0.45)
    };
    assert!(set["probes"].as_array().unwrap().iter().any(is_full_run), "{set:#}");
}
