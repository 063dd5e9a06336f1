//! `bdl build`, and `bdl generate --from`.

mod constants;
mod folders;
mod generators;
mod hangs;
mod live;
mod page;
mod pools;
mod recorded;
mod seeds;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Builds from [`write_database`]'s runs alone, so it is quick and does not depend on the machine.
const FROM_RECORDS: &str = "--runs runs.json --budget 0";

/// Writes `runs.json`, an Autoscale database for a domain with one param `n`. The functions give
/// the times of the baseline and of the state of the art.
fn write_database(sandbox: &Sandbox, domain: &str, seconds: [fn(f64) -> f64; 2]) {
    let [baseline, best] = seconds.map(|seconds| {
        let time = |time: f64| if time < 180.0 { json!(time) } else { json!("unsolved") };
        let runs = |n| [0.9, 1.0, 1.1].map(|luck| time(0.1 + luck * seconds(f64::from(n))));
        (4..60).map(|n| json!([{ "n": n, "seed": 1 }, runs(n)])).collect_vec()
    });
    let runs = json!({ domain: { "baseline_runtimes": baseline, "sart_runtimes": best } });
    sandbox.write("runs.json", runs.to_string());
}

/// A sandbox whose recorded runs for a domain grow by half with each step of `n`.
fn with_records(domain: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write_database(&sandbox, domain, [|n| 1.6_f64.powf(n - 4.0), |n| 1.5_f64.powf(n - 6.0)]);
    sandbox
}

/// The text of each file in a folder, by name.
fn contents(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, String> {
    let read = |entry: fs_err::DirEntry| {
        (entry.file_name().into_string().unwrap(), sandbox.read(entry.path()))
    };
    fs_err::read_dir(sandbox.path(folder)).unwrap().flatten().map(read).collect()
}

/// One field of each of a set's tasks.
fn column(set: &Value, field: &str) -> Vec<Value> {
    let tasks = set["tasks"].as_array().unwrap();
    tasks.iter().map(|task| task.pointer(&format!("/{field}")).unwrap().clone()).collect()
}

fn numbers(set: &Value, field: &str) -> Vec<f64> {
    column(set, field).iter().map(|value| value.as_f64().unwrap()).collect()
}

/// Checks what holds of every set, and returns its `set.json`.
#[track_caller]
fn sound_set(sandbox: &Sandbox, folder: &str, tasks: usize) -> Value {
    let files = contents(sandbox, folder);
    let set = sandbox.read_json(format!("{folder}/set.json"));
    let names = (1..=tasks).map(|number| format!("p{number:02}.pddl")).collect_vec();
    assert_eq!(column(&set, "file"), names);
    assert_eq!(files.len(), tasks + ["domain.pddl", "set.json", "set.html"].len());
    let without_name = |name| files[name].split_once("(:domain").unwrap().1;
    assert!(names.iter().map(without_name).all_unique());
    assert!(numbers(&set, "estimated_seconds").is_sorted());
    set
}
