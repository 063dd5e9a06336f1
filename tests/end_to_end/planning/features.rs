//! `bdl features`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{PROBLEM, TASK, ferry, unpacked};
use crate::sandbox::reference_data;

type Row = BTreeMap<String, String>;

fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn one_task_has_all_groups() {
    insta::assert_snapshot!(ferry().bdl(&format!("features {TASK} --groups all --json")).success());
}

#[test]
fn a_group_that_runs_out_of_time_is_missing() {
    let features =
        ferry().bdl("features ferry --groups counts,probing --time-limit 0s --json").json();
    assert!(features[0]["probing"].as_object().unwrap().values().all(Value::is_null));
    assert_eq!(features[0]["counts"]["goals_per_object"], 0.6);
}

#[test]
fn a_bad_task_of_a_suite_is_reported_and_costs_no_other_row() {
    let sandbox = ferry();
    sandbox.write("ferry/=p0.pddl", PROBLEM).write("ferry/p2.pddl", &PROBLEM[..50]);
    let output = sandbox.bdl("features ferry");
    let goals = |row: &Row| format!("{}:{}", row["problem"], row["pddlNumGoals"]);
    let mut found: Vec<_> = rows(&output.stdout).iter().map(goals).collect();
    found.sort();
    assert_eq!(found, ["'=p0.pddl:3", "p1.pddl:3", "p2.pddl:"]);
    assert!(output.refusal().contains("p2.pddl:2:3"));
}

#[test]
#[ignore = "needs the reference data"]
fn the_syntactic_features_equal_those_of_the_original_extractor() {
    let sandbox = unpacked("selection/data/ipc-tasks-pddl.tar.xz");
    let table = |name| rows(&fs_err::read_to_string(reference_data(name)).unwrap());
    fs_err::create_dir(sandbox.path("suite")).unwrap();
    for task in table("selection/task-map.csv") {
        for (column, suffix) in [("problem_file", ""), ("domain_file", "-domain")] {
            let link = sandbox.path(format!("suite/{}{suffix}.pddl", task["task"]));
            fs_err::hard_link(sandbox.path(&task[column]), link).unwrap();
        }
    }
    let ours = rows(&sandbox.bdl("features suite --groups syntactic").success());
    let ours: BTreeMap<_, _> = ours.iter().map(|row| (row["problem"].as_str(), row)).collect();
    let expected = table("selection/fpddl-features.csv");
    assert_eq!((ours.len(), expected.len()), (2439, 2439));
    for mut row in expected {
        let file = row.remove("task").unwrap() + ".pddl";
        for (name, value) in &row {
            let [ours, theirs] = [&ours[&*file][name], value].map(|it| it.parse::<f64>().unwrap());
            assert!((ours - theirs).abs() < 1e-8, "{name} of {file} is {ours}, not {theirs}");
        }
    }
}
