//! The assessment's diagnoses, and which files make a set.

use insta::assert_snapshot;

use super::with_runs;

const DOMAINS: &str = "task,a,b,c\n\
    easy:p1,1,1,1\neasy:p2,6,9,-\n\
    hard:p1,900,-,-\nhard:p2,-,-,-\n\
    gap:p1,1,2,3\ngap:p2,2,3,-\ngap:p3,-,-,-\n\
    good:p1,4,9,20\ngood:p2,30,90,-\ngood:p3,250,-,-\ngood:p4,-,-,-\ngood:p5,1,,\n";

#[test]
fn each_flaw_is_named() {
    assert_snapshot!(with_runs(DOMAINS).bdl("assess runs.csv --time-limit 30m").success());
}

#[test]
fn files_are_one_set_only_if_they_hold_other_planners_on_the_same_tasks() {
    let sandbox = with_runs("task,a\nd:p1,1\nd:p2,2\n");
    sandbox
        .write("more.csv", "task,b\nd:p1,1\nd:p2,-\n")
        .write("other.csv", "task,a,b\nd:p1,5,6\n");
    let table = |files: &str| {
        sandbox.bdl(&format!("assess {files} --time-limit 1m --format csv")).success()
    };
    assert_eq!(
        table("runs.csv more.csv"),
        "domain,tasks,planners,min_coverage,max_coverage,comparisons\nd,2,2,1,2,1\n"
    );
    assert!(
        table("runs.csv other.csv more.csv")
            .ends_with("\nruns.csv,d,2,2,1,2,1\nother.csv,d,1,2,1,1,0\n")
    );
    assert!(table("x=runs.csv y=more.csv").ends_with("\nx,d,2,1,2,2,0\ny,d,2,1,1,1,0\n"));
    assert_snapshot!(
        sandbox.bdl("assess old=runs.csv old=more.csv new=other.csv --time-limit 1m").success()
    );
}

#[test]
fn duplicates_are_found_by_content() {
    let sandbox = with_runs("task,a\nlamps:p1.pddl,1\nlamps:p2.pddl,2\nlamps:p3.pddl,3\n");
    sandbox.write("lamps/domain.pddl", "(define (domain lamps) (:predicates (on ?l)))");
    for (task, goal) in
        [("p1", "(on a)"), ("p2", "(and (on a) (on b))"), ("p3", "(ON  A) ; again\n")]
    {
        let problem = format!(
            "(define (problem {task}) (:domain lamps) (:objects a b) (:init) (:goal {goal}))"
        );
        sandbox.write(format!("lamps/{task}.pddl"), problem);
    }
    let result = sandbox.bdl("assess runs.csv --benchmarks . --time-limit 1m --json").json();
    assert_eq!(
        result["sets"][0]["domains"][0]["duplicates"],
        serde_json::json!([["p1.pddl", "p3.pddl"]])
    );
}

#[test]
fn a_task_on_which_all_crash_is_no_step_in_difficulty() {
    let largest_step = |failure: &str| {
        let sandbox = with_runs(&format!("task,a\nd:p1,10\nd:p2,20\nd:p3,{failure}\n"));
        let mut result = sandbox.bdl("assess runs.csv --time-limit 30m --json").json();
        result["sets"][0]["domains"][0]["largest_step"].take()
    };
    assert_eq!(["crash", "timeout"].map(largest_step), [2.0, 90.0]);
}
