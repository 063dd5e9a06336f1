//! The comparison's verdicts, and where it gets sizes from.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{SMALL, simulated, with_runs};

#[test]
fn a_small_experiment_cannot_tell_and_says_how_to_give_sizes() {
    assert_snapshot!(
        with_runs(SMALL).bdl("compare runs.csv fast slow --time-limit 1000").success()
    );
}

#[test]
fn magnitudes_count_where_coverage_and_signs_are_the_same() {
    let sandbox = with_runs("task,A,B,C\np1,1,1000,1.01\np2,2,2000,2.01\np3,3,3000,3.01\n");
    let [far, near] = ["B", "C"].map(|other| {
        sandbox.bdl(&format!("compare runs.csv A {other} --time-limit 1h --json")).json()
    });
    assert_eq!(far["tests"]["sign"], near["tests"]["sign"]);
    assert_eq!(far["tests"]["mcnemar"]["p_value"], 1.0);
    assert_eq!([&far["speed"]["verdict"], &near["speed"]["verdict"]], ["a", "cannot_tell"]);
}

#[test]
fn a_slow_start_is_not_bad_scaling_but_faster_growth_is() {
    let planners =
        [("base", 0.01, -7.0, 0.5), ("late", 1.0, -1.0, 0.5), ("steep", 0.01, -12.0, 0.7)];
    let sandbox = with_runs(&simulated(&["d"], &planners));
    let verdicts = |other: &str| {
        let result = sandbox.bdl(&format!("compare runs.csv base {other} --json")).json();
        let probability = result["scaling"]["probability_a_scales_better"].as_f64().unwrap();
        (json!([result["speed"]["verdict"], result["scaling"]["verdict"]]), probability > 0.999)
    };
    assert_eq!(verdicts("late"), (json!(["a", "cannot_tell"]), false));
    assert_eq!(verdicts("steep"), (json!(["b", "a"]), true));
    let text = sandbox.bdl("compare runs.csv base steep").success();
    assert!(text.starts_with("base scales better, but steep is faster.\n"), "{text}");
}

#[test]
fn p_values_are_corrected_across_domains_and_threads_change_nothing() {
    let sandbox =
        with_runs(&simulated(&["x", "y", "z"], &[("a", 0.1, -5.0, 0.5), ("b", 0.1, -5.0, 0.52)]));
    let with_threads = |threads| {
        let mut command = sandbox.command(crate::sandbox::BDL);
        sandbox
            .run(
                command
                    .args(["compare", "runs.csv", "a", "b", "--json"])
                    .env("RAYON_NUM_THREADS", threads),
            )
            .json()
    };
    let result = with_threads("1");
    assert_eq!(result, with_threads("3"));
    let signs = result["domains"].as_array().unwrap().iter().map(|domain| &domain["tests"]["sign"]);
    let p = |test: &Value, name: &str| test[name].as_f64().unwrap();
    let smallest = signs.min_by(|a, b| p(a, "p_value").total_cmp(&p(b, "p_value"))).unwrap();
    assert_eq!(p(smallest, "p_value_holm"), 3.0 * p(smallest, "p_value"));
}

#[test]
fn sizes_come_from_a_table_or_the_task_files_and_never_from_names() {
    let sandbox = with_runs("task,a,b\nlamps:p1,1,1\nlamps:p2,2,4\nlamps:p3,4,16\n");
    sandbox.write("sizes.csv", "domain,problem,size\nlamps,p1,10\nlamps,p2,20\nlamps,p3,30\n");
    sandbox.write("tasks/lamps/domain.pddl", "(define (domain lamps) (:predicates (on ?l)))");
    for (task, objects) in [("p1", "a"), ("p2", "a b c"), ("p3", "a b c d e")] {
        let problem = format!(
            "(define (problem p) (:domain lamps) (:objects {objects}) (:init) (:goal (on a)))"
        );
        sandbox.write(format!("tasks/lamps/{task}.pddl"), problem);
    }
    let scaling = |flags: &str| {
        sandbox.bdl(&format!("compare runs.csv a b --time-limit 1m --json {flags}")).json()["scaling"].take()
    };
    assert_eq!(scaling("")["obstacle"], "no_sizes");
    assert_eq!(scaling("--sizes sizes.csv")["bee"]["k"][1]["value"], 0.2);
    assert_eq!(scaling("--benchmarks tasks")["bee"]["k"][1]["value"], 1.0);
}

#[test]
fn planners_that_cannot_be_compared_are_refused() {
    let sandbox = with_runs("problem,algorithm,coverage\np1,a,1\np2,b,1\n");
    for (planners, cause) in
        [("a b", "not run on any task in common"), ("a a", "itself"), ("a", "two planners")]
    {
        assert!(sandbox.bdl(&format!("compare runs.csv {planners}")).refusal().contains(cause));
    }
}

#[test]
fn two_planners_need_not_be_named() {
    let sandbox = with_runs(SMALL);
    let named = sandbox.bdl("compare runs.csv fast slow").success();
    assert_eq!(sandbox.bdl("compare runs.csv").success(), named);
    let refusal = sandbox.bdl("compare old=runs.csv new=runs.csv").refusal();
    assert!(refusal.contains("there are old/fast, old/slow, new/fast, new/slow"), "{refusal}");
}

#[test]
fn labelled_results_are_compared_only_on_the_same_tasks_and_by_the_same_clock() {
    let sandbox = with_runs("problem,algorithm,time,task_fingerprint\np1,a,1,x\n");
    sandbox
        .write("rebuilt.csv", "problem,algorithm,time,task_fingerprint\np1,a,2,y\n")
        .write("search.csv", "problem,algorithm,search_time\np1,a,2\n");
    let compare = |other: &str| {
        sandbox.bdl(&format!("compare old=runs.csv new={other} --time-limit 1m --json"))
    };
    assert!(compare("rebuilt.csv").refusal().contains("`tasks:p1` has other content here"));
    assert_eq!(compare("rebuilt.csv --pair-by-name").json()["coverage"]["both"], 1);
    assert!(compare("search.csv").refusal().contains("times measure different things"));
}
