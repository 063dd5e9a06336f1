//! `bdl dataset`, `bdl validate --batch`, and the overlap of folders.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::sandbox::{BDL, Sandbox};

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn splits_share_no_task_and_the_same_command_gives_the_same_files() {
    let sandbox = Sandbox::new();
    let command = "dataset blocksworld --split train:300:n=3..5 --split test:60:n=4,5 --out data";
    sandbox.bdl(command).success();
    let train = sandbox.read("data/train.jsonl");
    assert_eq!(lines(&train)[0]["problem"], sandbox.read("data/train/p001.pddl"));
    let folders = &sandbox.bdl("assess data/train data/test --format json").json()["folders"];
    assert_eq!(
        [&folders[0]["distinct"], &folders[1]["distinct"], &folders[1]["shared"][0]["pairs"]],
        [&json!(300), &json!(60), &json!([])]
    );
    assert_eq!(sandbox.bdl(command).stderr, "");
    assert_eq!(sandbox.read("data/train.jsonl"), train);

    sandbox.write("copy/domain.pddl", sandbox.read("data/test/domain.pddl"));
    sandbox.write(
        "copy/p1.pddl",
        sandbox.read("data/test/p07.pddl").replace(" b1", " first").replace(" b2", " b1"),
    );
    let pairs = &sandbox.bdl("assess copy data/test --format json").json()["folders"][0]["shared"]
        [0]["pairs"];
    assert!(pairs[0][1].as_str().unwrap().ends_with("p07.pddl"), "{pairs}");
}

#[test]
fn a_space_that_is_too_small_is_counted_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    // The ferry starts where the car is, or where it must go.
    let refusal =
        sandbox.bdl("dataset ferry --split all:9:cars=1:locations=2 --out data").refusal();
    assert!(refusal.contains("give only 2 that differ"), "{refusal}");
    assert!(!sandbox.path("data").exists());
    sandbox.write("mine/notes.txt", "keep");
    assert!(
        sandbox
            .bdl("dataset gripper --split a:1 --out mine")
            .refusal()
            .contains("will not replace")
    );
}

#[test]
fn a_generator_that_fails_on_some_parameters_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.bdl("generate blocksworld n=3 --domain-file domain.pddl").success();
    let script = format!(
        "[ $1 -lt 6 ] || {{ echo too large >&2; exit 1; }}; {BDL} generate blocksworld n=$1 --seed $2"
    );
    let spec = "domain towers\npddl \"domain.pddl\"\ncommand \"sh ./make.sh {n} {seed}\"\nparam n = linear(base 3..5, slope 1..2)";
    sandbox.write("make.sh", script).write("towers.bdl", spec);
    let output = sandbox.bdl("dataset towers.bdl --split train:6:n=5,6 --out data");
    assert_eq!(output.code, Some(0), "{output:?}");
    assert!(
        output.stderr.contains("for the split `train`") && output.stderr.contains("too large"),
        "{output:?}"
    );
}

#[test]
fn obfuscated_tasks_keep_their_optimal_plans_and_lose_their_words() {
    for (split, planner, word) in [
        ("transport --split a:5", "lmcut", "truck"),
        ("delivery --split a:5:items=1..2", "hmax", "room"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.bdl(&format!("dataset {split} --plans {planner} --obfuscate --out data")).success();
        let text = sandbox.read("data/a.jsonl");
        let verdicts = lines(&sandbox.bdl("validate --batch data/a.jsonl").success());
        for (record, verdict) in lines(&text).iter().zip_eq(verdicts) {
            assert!(
                record["optimal"] == true && record["cost"].as_f64() == verdict["cost"].as_f64(),
                "{record}"
            );
            assert!(
                ["domain", "problem", "plan"]
                    .iter()
                    .all(|key| !record[key].as_str().unwrap().contains(word)),
                "{record}"
            );
        }
    }
}

#[test]
fn an_obfuscated_folder_is_not_said_to_share_no_task() {
    let sandbox = Sandbox::new();
    sandbox.bdl("dataset blocksworld --split a:3 --out plain").success();
    sandbox.bdl("dataset blocksworld --split a:3 --obfuscate --out hidden").success();
    let output = sandbox.bdl("assess plain/a hidden/a");
    assert!(output.stderr.contains("their tasks were not compared"), "{output:?}");
    assert!(output.success().contains("other domain"));
}

#[test]
fn a_bad_line_spoils_only_itself() {
    let sandbox = Sandbox::new();
    sandbox.bdl("dataset gripper --split a:1:n=1 --out data").success();
    let good = &lines(&sandbox.read("data/a.jsonl"))[0];
    let with = |key: &str, value: Value| {
        let mut line = good.clone();
        line[key] = value;
        line.to_string()
    };
    let wrong = with("plan", json!(["(move rooma roomb)", "(pick ball1 rooma left)"]));
    let all = [
        format!("\u{feff}{good}"),
        "{".into(),
        String::new(),
        wrong,
        with("problem", json!("(")),
        with("plan", Value::Null),
        with("id", json!({"sample": 7})),
    ];
    let output = sandbox.write("lines", all.join("\r\n")).bdl("validate --batch lines");
    assert_eq!(output.code, Some(1));
    insta::assert_snapshot!(output.stdout);
}
