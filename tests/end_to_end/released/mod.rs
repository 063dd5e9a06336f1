//! What a release has stored opens whole in every later one.
//!
//! The folder `0.1` was written by that release, and must never be written again:
//!
//! ```sh
//! bdl build blocksworld --tasks 3 --time-limit 0.2s --budget 0.4s --out bench
//! bdl sweep gripper --vary n=2,3,14 --planner blind --planner gbfs-ff --time-limit 0.2s \
//!     --store store --out exp
//! bdl portfolio train exp --out portfolio.json
//! bdl reformulation learn SMALL_BLOCKSWORLD_TASKS --out learned
//! bdl report exp --only coverage --out report.html    # and report.tex
//! ```

use bdl::{analysis, exec::Run, runs::Outcome};
use bdl_store::Store;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, project};

fn study() -> Sandbox {
    let sandbox = Sandbox::new();
    let files = project("tests/end_to_end/released/0.1/.");
    sandbox.run(sandbox.command("cp").arg("-r").arg(files).arg(".")).success();
    sandbox
}

/// Writes `domain.pddl` and `p.pddl`.
fn generate(sandbox: &Sandbox, task: &str) {
    let problem = sandbox.bdl(&format!("generate {task} --domain-file domain.pddl")).success();
    sandbox.write("p.pddl", problem);
}

/// Whether `new` says all that `old` did. It may have further keys.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (_, Value::Object(old)) => old.iter().all(|(key, old)| keeps(&new[key], old)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_store_has_all_its_runs_plans_and_logs_and_takes_more() {
    let study = study();
    assert_eq!(study.bdl("status --store store --json").json()["runs"], 6);
    assert_eq!(study.bdl("clean --store store --json").json()["removed_runs"], 0);
    let store = Store::open(&study.path("store")).unwrap();
    let with = |outcome| store.unwanted_runs::<Run>(|it| it.run.outcome == outcome).unwrap().0;
    assert_eq!(with(Outcome::OutOfTime).len(), 1);
    let outputs = with(Outcome::Solved).into_iter().map(|id| store.output(id).unwrap());
    let steps = outputs
        .inspect(|output| assert!(output.log.ends_with(b"result: solved\n")))
        .map(|output| output.plan.unwrap().lines().filter(|line| line.starts_with('(')).count());
    assert_eq!(steps.sorted().collect_vec(), [5, 5, 9, 9, 53]);
    assert!(matches!(&store.all_work().unwrap()[..], [work] if work.finished && work.done == 6));

    study.bdl("sweep gripper --vary n=4 --planner blind --store store --out exp").success();
    assert_eq!(store.count().unwrap(), 7);
    assert_eq!(study.read_json("exp/properties.previous").as_object().unwrap().len(), 6);
}

#[test]
fn a_set_comes_out_again_byte_for_byte() {
    let study = study();
    study.bdl("generate --from bench/blocksworld/set.json --out again").success();
    let both = |name| ["again", "bench"].map(|it| format!("{it}/blocksworld/{name}"));
    for name in ["domain.pddl", "p01.pddl", "p02.pddl", "p03.pddl"] {
        let [new, old] = both(name).map(|file| study.read(file));
        assert_eq!(new, old);
    }
    let [new, mut old] = both("set.json").map(|file| study.read_json(file));
    old.as_object_mut().unwrap().remove("format");
    assert!(keeps(&new, &old), "{new}");
}

#[test]
fn properties_give_the_same_results_and_the_same_portfolio() {
    let study = study();
    let results = analysis::read(&[study.path("exp")], &Default::default(), &|_| {}).unwrap();
    let solved = |name| {
        let runs = results.column(0..3, results.planner(name).unwrap());
        runs.filter(|run| run.is_solved()).count()
    };
    assert_eq!(["blind", "gbfs-ff"].map(solved), [2, 3]);

    // The definitions come from `.bdl-planners`.
    study.bdl("portfolio train exp --out again.json").success();
    let [new, old] = ["again.json", "portfolio.json"].map(|file| study.read_json(file));
    assert!(["schedule", "definitions"].iter().all(|key| keeps(&new[key], &old[key])), "{new}");
}

#[test]
fn a_portfolio_solves() {
    let study = study();
    generate(&study, "gripper n=2");
    let solve = "portfolio solve portfolio.json domain.pddl p.pddl --time-limit 10s --json";
    let solution = study.bdl(solve).json();
    assert!(keeps(&solution, &json!({"result": "solved", "planner": "gbfs-ff"})), "{solution}");
}

#[test]
fn an_encoding_applies() {
    let study = study();
    study.bdl("reformulation apply learned/both.json bench --out changed").success();
    let domain = study.read("changed/blocksworld/domain.pddl");
    assert!(
        ["pickup-then-stack", "unstack-then-putdown", "(finally-on", "(initially-on"]
            .iter()
            .all(|it| domain.contains(it)),
        "{domain}"
    );
    let run = "run bench/blocksworld/p01.pddl --planner bfws+learned/both.json --out new";
    study.bdl(run).success();
    let runs = study.read_json("new/properties");
    assert_eq!(runs.as_object().unwrap().values().map(|run| &run["coverage"]).collect_vec(), [1]);
}

#[test]
fn a_report_is_repeated_over_its_old_file_which_may_have_been_edited_and_is_kept() {
    let study = study();
    for file in ["report.html", "report.tex"] {
        let old = study.read(file);
        study.bdl(&format!("report exp --out {file}")).success();
        assert_eq!(study.read(format!("{file}.previous")), old);
    }
}
