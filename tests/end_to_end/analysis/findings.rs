//! Verdicts name their causes, wrong claims are shown, and scripts get numbers.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{SMALL, simulated, with_runs};
use crate::sandbox::Sandbox;

/// On one line, so that a sentence can be found wherever it was broken.
fn prose(sandbox: &Sandbox, command: &str) -> String {
    sandbox.bdl(command).success().split_whitespace().join(" ")
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in\n{text}");
}

#[test]
fn a_failure_that_is_no_time_out_costs_coverage_and_not_speed() {
    for (failure, deed) in [
        ("memout,", "runs out of memory"),
        ("crash,", "crashes"),
        ("failed,3", "fails for no stated cause"),
    ] {
        let row = |task: u32| {
            let of_b = if task <= 18 { format!("solved,{task}") } else { failure.to_owned() };
            format!("p{task},A,solved,{}\np{task},B,{of_b}\n", 2 * task)
        };
        let sandbox =
            with_runs(&format!("task,planner,outcome,time\n{}", (1..=30).map(row).join("")));
        let text = prose(&sandbox, "compare runs.csv --time-limit 30m");
        assert!(text.starts_with("A solves more tasks, but B is faster."), "{text}");
        assert_says(&text, &format!("Of the tasks that only A solves, B {deed} on 12."));
        assert_says(&text, "A typically takes 2");
        let verdicts = sandbox.bdl("report runs.csv --only verdicts --format csv").success();
        assert_eq!(verdicts.ends_with(",out-of-memory\n"), failure == "memout,", "{verdicts}");
    }
}

#[test]
fn a_free_plan_is_cheaper_by_no_percentage() {
    let rows = (0..30).map(|task| format!("p{task},A,1,0\np{task},B,1,5\n")).join("");
    let sandbox = with_runs(&format!("task,planner,coverage,cost\n{rows}"));
    let text = prose(&sandbox, "compare runs.csv");
    assert!(text.starts_with("A finds cheaper plans.") && !text.contains("pays"), "{text}");
    assert_says(&text, "On 30 tasks only A finds a plan of cost 0");
    let cost = sandbox.bdl("compare runs.csv --json").json()["cost"].take();
    assert_eq!(cost, json!({ "verdict": "a", "at_zero": [30, 0] }));
}

#[test]
fn unequal_memory_limits_are_noted() {
    let sandbox = with_runs("task,planner,coverage,memory_limit_gb\np,A,1,8\np,B,0,2\np,C,0,2\n");
    assert_says(&prose(&sandbox, "report runs.csv"), "2048 MiB for B and C; 8192 MiB for A.");
    assert_says(&prose(&sandbox, "compare runs.csv A B"), "2048 MiB for B; 8192 MiB for A.");
    assert_says(&sandbox.bdl("assess runs.csv --json").stderr, "different memory limits");
    assert!(!sandbox.bdl("compare runs.csv B C").stderr.contains("memory"));
}

#[test]
fn contradictions_open_every_report_in_every_format() {
    let sandbox = with_runs(
        "task,planner,status,time,cost,size\n\
         p1,sure,SOLVED_OPTIMALLY,1,9,1\np1,rash,SOLVED_SATISFICING,2,12,1\np1,judge,solved,3,7,1\n\
         p2,sure,SOLVED_OPTIMALLY,1,4,2\np2,rash,UNSOLVABLE_PROVEN,2,,2\np2,judge,solved,3,4,2\n",
    );
    // The plan that refutes the first claim is of a planner that is left out.
    let commands = [
        "report runs.csv",
        "report runs.csv --only scatter",
        "compare runs.csv sure rash",
        "assess runs.csv",
    ];
    for command in commands.map(|command| format!("{command} --exclude judge")) {
        assert!(prose(&sandbox, &command).starts_with("The results hold 2 contradictions"));
        for format in ["html", "latex", "csv", "svg"] {
            let text = prose(&sandbox, &format!("{command} --format {format}"));
            assert_says(&text, "2 contradictions: sure should be optimal");
        }
        assert_eq!(
            sandbox.bdl(&format!("{command} --json")).json()["contradictions"],
            json!([
                { "planner": "sure", "task": "tasks:p1", "cost": 9.0, "known_cost": 7.0, "found_by": null },
                { "planner": "rash", "task": "tasks:p2", "cost": null, "known_cost": 4.0, "found_by": "sure" },
            ])
        );
    }
    assert_says(
        &sandbox.bdl("report runs.csv --out r.html").stderr,
        "judge found a plan of cost 7",
    );
    assert!(!prose(&sandbox, "report runs.csv --planner judge").contains("contradictions:"));
}

#[test]
fn what_a_sweep_finds_contradictory_is_in_its_report() {
    let sandbox = Sandbox::new();
    sandbox.write("bdl.toml", "[planners.rash]\ncommand = 'false'\nexit-codes.unsolvable = [1]\n");
    sandbox.bdl("sweep gripper --vary n=2 --seeds 1 --planner rash --out exp");
    assert_says(&prose(&sandbox, "report exp"), "1 contradiction: rash calls gripper:");
}

#[test]
fn scripts_get_numbers_and_counts_in_fields_of_their_own() {
    let sandbox = with_runs(SMALL);
    let coverage = sandbox.bdl("report runs.csv --format csv").success();
    assert_eq!(
        coverage,
        "Domain,Tasks,fast,slow,fast tasks,slow tasks\ngrid,3,3,2,3,3\ntpp,2,0,1,2,1\nTotal,5,3,3,5,4\n"
    );

    sandbox.write(
        "large.csv",
        simulated(&["x", "y"], &[("a", 0.1, -5.0, 0.5), ("b", 0.1, -1.0, 0.7)]),
    );
    let commands = [
        "report runs.csv",
        "report large.csv",
        "compare large.csv --only verdicts,tests,tests-by-domain,models",
        "assess a=runs.csv b=large.csv --only side-by-side,domains",
    ];
    for command in commands {
        let tables = sandbox.bdl(&format!("{command} --json")).json()["tables"].take();
        for (name, table) in tables.as_object().unwrap() {
            let rows = table["rows"].as_array().unwrap();
            for (column, title) in table["columns"].as_array().unwrap().iter().enumerate() {
                let cells = || rows.iter().map(|row| &row[column]);
                let has_figures =
                    |text: &str| text.starts_with(|first: char| !first.is_alphabetic());
                let is_mixed = cells().any(Value::is_number) && cells().any(Value::is_string);
                assert!(
                    !is_mixed && !cells().filter_map(Value::as_str).any(has_figures),
                    "{name}: {title}"
                );
            }
        }
    }
}

#[test]
fn labels_and_captions_come_from_the_data() {
    let sandbox = with_runs(
        "task,planner,coverage,took_ms,evaluations\n\
         p1,a,1,5,10\np1,b,1,7,20\np1,c,1,9,\np2,a,1,5,10\np2,b,1,7,30\np2,c,0,,\n",
    );
    let report = |flags: &str| format!("report runs.csv --column time=took_ms {flags}");
    let scatter =
        sandbox.bdl(&report("--column expansions=evaluations --only scatter --json")).json();
    let plots = scatter["figures"]["scatter"]["plots"].as_array().unwrap();
    assert_eq!(
        plots.iter().map(|plot| &plot["title"]).collect_vec(),
        ["Seconds, from took_ms", "evaluations"]
    );
    let summary = prose(&sandbox, &report("--column expansions=evaluations"));
    assert_says(&summary, "Over the 1 task that all solve: time");
    assert_says(&summary, "Over the 2 tasks on which all but c have a value: expansions");

    let refusal =
        sandbox.bdl("report runs.csv --only scatter --time-attribute evaluations").refusal();
    assert_says(&refusal, "`evaluations` is not a time");
    let refusal = with_runs(SMALL).bdl("report runs.csv --time-limit 10").refusal();
    assert_says(&refusal, "cannot take 100 s under the limit of 10 s");
}

#[test]
fn names_are_one_in_either_unicode_form_and_stay_text_in_latex() {
    let sandbox = with_runs(
        "domain,task,planner,coverage\ncafe\u{301},p1,a,1\ncaf\u{e9},p2,a,1\n\u{1b}[31mb,p1,a,1\n",
    );
    let table = sandbox.bdl("report runs.csv --domain caf\u{e9} --format csv").success();
    assert_eq!(table, "Domain,Tasks,a\ncafe\u{301},2,2\nTotal,2,2\n");
    let latex = sandbox.bdl("report runs.csv --only coverage --format latex").success();
    assert!(latex.contains("\n{[}31mb & 1") && latex.contains("\ncaf\u{e9} & 2"), "{latex}");
}
