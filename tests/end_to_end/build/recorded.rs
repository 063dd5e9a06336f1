//! What is chosen, given runs whose times are known.

use itertools::Itertools;

use super::{FROM_RECORDS, column, numbers, sound_set, with_records, write_database};
use crate::sandbox::Sandbox;

#[test]
fn a_set_runs_from_trivial_to_out_of_reach_and_no_planner_runs() {
    let sandbox = with_records("blocksworld");
    let summary = sandbox.bdl(&format!("build blocksworld {FROM_RECORDS} --out bench")).success();
    assert!(summary.contains("every task has a validated plan"), "{summary}");
    let set = sound_set(&sandbox, "bench/blocksworld", 30);
    assert_eq!(set["planner_seconds"], 0.0);
    assert_eq!(sandbox.bdl("status --json").json()["runs"], 0);

    let true_times: Vec<_> =
        numbers(&set, "parameters/n").iter().map(|n| 1.5_f64.powf(n - 6.0)).collect();
    let solved = true_times.iter().filter(|&&seconds| seconds < 1800.0).count();
    assert!(true_times[0] < 30.0 && true_times[29] > 10_000.0, "{true_times:?}");
    assert!((8..=22).contains(&solved), "{true_times:?}");
    assert!(numbers(&set, "seed").iter().all(|&seed| seed >= 1e6));
    assert!(numbers(&set, "upper_bound").iter().all(|&cost| cost >= 1.0));
}

#[test]
fn verbose_says_why_the_set_was_chosen() {
    let sandbox = with_records("blocksworld");
    let said =
        sandbox.bdl(&format!("build blocksworld {FROM_RECORDS} --out bench --verbose")).stderr;
    let set = sandbox.read_json("bench/blocksworld/set.json");
    let chosen = format!("({}): penalty", set["sequences"][0]["description"].as_str().unwrap());
    for part in
        ["to start", "It has 336 recorded runs", &chosen, "trivial tasks (2 to 6 are wanted)"]
    {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn the_number_of_tasks_is_free() {
    let sandbox = with_records("blocksworld");
    for tasks in [2, 8, 45] {
        sandbox
            .bdl(&format!("build blocksworld {FROM_RECORDS} --tasks {tasks} --out bench --force"))
            .success();
        let estimates =
            numbers(&sound_set(&sandbox, "bench/blocksworld", tasks), "estimated_seconds");
        assert!(estimates[0] < 30.0 && estimates[tasks - 1] > 2000.0, "{estimates:?}");
    }
}

#[test]
fn without_randomness_no_parameters_repeat() {
    let sandbox = Sandbox::new();
    write_database(&sandbox, "gripper", [|n| 5_f64.powf(n - 6.0), |n| 4_f64.powf(n - 6.0)]);
    sandbox.bdl(&format!("build gripper {FROM_RECORDS} --out bench")).success();
    assert!(column(&sound_set(&sandbox, "bench/gripper", 30), "parameters").iter().all_unique());
}

#[test]
fn what_the_state_of_the_art_never_finds_hard_is_scaled_to_the_baseline() {
    let sandbox = Sandbox::new();
    write_database(&sandbox, "blocksworld", [|n| 1.5_f64.powf(n - 6.0), |n| n / 100.0]);
    let summary = sandbox.bdl(&format!("build blocksworld {FROM_RECORDS} --out bench")).success();
    assert!(summary.contains("so the set is scaled to the baseline"), "{summary}");
    assert_eq!(sound_set(&sandbox, "bench/blocksworld", 30)["scaled_to"], "baseline");
}

#[test]
fn what_nobody_finds_hard_names_the_range_to_widen() {
    let sandbox = Sandbox::new();
    write_database(&sandbox, "blocksworld", [|n| n / 50.0, |n| n / 100.0]);
    let error = sandbox.bdl(&format!("build blocksworld {FROM_RECORDS} --out bench")).refusal();
    assert!(
        error.contains("no set for blocksworld ends with a task that is out of reach"),
        "{error}"
    );
    assert!(
        error.contains("more acceleration, or a steeper slope in `n = linear(base "),
        "{error}"
    );
    assert!(!sandbox.path("bench").exists());
}

#[test]
fn a_sweep_can_be_learned_from() {
    let sandbox = Sandbox::new();
    let run = |(planner, growth): (&str, f64), n: i32| {
        let time = growth.powi(n - 5);
        let run = serde_json::json!({
            "algorithm": planner, "domain": "blocksworld", "problem": format!("p{n}.pddl"),
            "coverage": u8::from(time < 1800.0), "planner_time": (time < 1800.0).then_some(time),
            "planner_time_limit": 1800, "parameters": { "n": n },
        });
        (format!("{planner}-{n}"), run)
    };
    let runs = (5..40).flat_map(|n| [("slow", 2.0), ("fast", 1.5)].map(|planner| run(planner, n)));
    sandbox.write("exp/properties", serde_json::Value::Object(runs.collect()).to_string());
    let build = "build blocksworld --runs exp --budget 0 --out bench";
    assert!(sandbox.bdl(build).refusal().contains("they have slow, fast; give these their roles"));
    let error = sandbox.bdl(&format!("{build} --baseline slow")).refusal();
    assert!(error.contains("have none of the state of the art on blocksworld"), "{error}");
    sandbox.bdl(&format!("{build} --baseline slow --planner fast")).success();
    let set = sound_set(&sandbox, "bench/blocksworld", 30);
    for (n, estimate) in
        numbers(&set, "parameters/n").iter().zip(numbers(&set, "estimated_seconds"))
    {
        let error = estimate / 1.5_f64.powf(n - 5.0);
        assert!(
            !(10.0..1800.0).contains(&estimate) || (0.67..1.5).contains(&error),
            "{n}: {estimate}"
        );
    }
}

#[test]
fn bad_requests_are_refused_before_anything_is_written() {
    let sandbox = with_records("blocksworld");
    sandbox.write("bad.bdl", "domain bad\nparam n = linear(base 1..5, slop 1)\n").write("file", "");
    let errors = [
        "bad.bdl --out bench",
        "barmen --out bench",
        "barman barman --out bench",
        "barman --out file/bench",
        "barman --out bench --planner lmcutt",
        "barman --out bench --planner 'mine=./missing {domain} {problem} {plan}'",
        "barman --out bench --planner gbfs-ff",
        "barman --out bench --tasks 1",
        "barman --out bench --budget 0",
        "barman --out bench --runs runs.json",
    ]
    .map(|flags| {
        format!("$ bdl build {flags}\n{}", sandbox.bdl(&format!("build {flags}")).refusal())
    });
    insta::assert_snapshot!(errors.join("\n"));
    assert!(!sandbox.path("bench").exists() && !sandbox.path(".bdl").exists());
}

#[test]
fn a_dry_run_says_the_cost_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let cost =
        sandbox.bdl("build barman gripper --time-limit 1m --verify --out bench --dry-run --json");
    assert_eq!(cost.json()["most_planner_seconds"], 2.0 * (10.0 + 30.0 * 4.0) * 60.0);
    assert_eq!(fs_err::read_dir(sandbox.path("")).unwrap().count(), 0);
}
