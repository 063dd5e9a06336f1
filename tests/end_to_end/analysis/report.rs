//! The report's figures, and the flags that select what goes into them.

use insta::assert_snapshot;
use serde_json::json;

use super::{SMALL, with_runs};

#[test]
fn the_default_report_keeps_missing_runs_apart() {
    assert_snapshot!(with_runs(SMALL).bdl("report runs.csv --time-limit 1000").success());
}

#[test]
fn scores_and_means_follow_their_definitions() {
    let only = "quality,agile,speed,guidance,time,cost,wins,cut-off,tails,runs";
    assert_snapshot!(
        with_runs(SMALL).bdl(&format!("report runs.csv --time-limit 1000 --only {only}")).success()
    );
}

#[test]
fn planners_and_domains_can_be_filtered_renamed_and_grouped() {
    let sandbox = with_runs(SMALL);
    let coverage = |flags: &str| sandbox.bdl(&format!("report --format csv {flags}")).success();
    assert_eq!(
        coverage("runs.csv --planner slow --planner 'f*' --domain grid --rename slow=old"),
        "Domain,Tasks,old,fast\ngrid,3,2,3\nTotal,3,2,3\n"
    );
    assert_eq!(
        coverage("runs.csv --exclude slow --group 'all=*id,tpp'"),
        "Domain,Tasks,fast\nall,5,3\nTotal,5,3\n"
    );
    assert_eq!(
        coverage("old=runs.csv new=runs.csv --planner '*/fast' --exclude tpp --cut-off 10s"),
        "Domain,Tasks,old/fast,new/fast\ngrid,3,2,2\nTotal,3,2,2\n"
    );
    assert_snapshot!(sandbox.bdl("report runs.csv --planner fats").refusal(), @"
    error: the results have no planner `fats`
    help: there are fast, slow
    ");
}

#[test]
fn a_planner_gains_nothing_from_a_longer_limit() {
    let runs =
        "problem,algorithm,coverage,time,time_limit\np,patient,1,500,1800\np,hurried,0,,300\n";
    let output = with_runs(runs).bdl("report runs.csv --format csv");
    assert!(output.stderr.contains("all are cut off at 300 s"));
    assert!(output.success().ends_with("Total,1,0,0\n"));
}

#[test]
fn an_anytime_planner_keeps_only_the_plans_that_it_had_at_the_cut_off() {
    let run = |planner: &str, limit: u32, cost: u32| {
        json!({
            "domain": "d", "problem": "p", "algorithm": planner, "coverage": 1, "runtime": 1,
            "time_limit": limit, "cost": cost, "cost:all": [9, 7, 5], "times:all": [1, 200, 900],
        })
    };
    let runs = json!({ "a": run("patient", 1800, 5), "b": run("hurried", 300, 7) });
    let sandbox = with_runs(&runs.to_string());
    let costs = |flags: &str| {
        sandbox.bdl(&format!("report runs.csv --only cost --format csv {flags}")).success()
    };
    assert!(costs("").ends_with("Total,1,7,7\n"));
    assert!(costs("--cut-off 1m").ends_with("Total,1,9,9\n"));
    assert!(costs("--planner patient").ends_with("Total,1,5\n"));
}

#[test]
fn each_factor_is_judged_at_every_setting_of_the_others() {
    let mut runs = "problem,algorithm,coverage,time,factor:heuristic,factor:helpful\n".to_owned();
    for (task, heuristic, helpful) in itertools::iproduct!(1..=8, ["add", "ff"], ["no", "yes"]) {
        // Helpful actions help only together with FF.
        let time = task * if (heuristic, helpful) == ("ff", "yes") { 1 } else { 4 };
        runs += &format!("p{task},{heuristic}-{helpful},1,{time},{heuristic},{helpful}\n");
    }
    assert_snapshot!(with_runs(&runs).bdl("report runs.csv --only factors").success());
}

#[test]
fn a_sweep_is_ordered_by_value_and_its_median_may_be_a_time_out() {
    let runs = "problem,algorithm,time,sweep:fuel\n\
                a,ff,1,10\nb,ff,3,10\nc,ff,2,10\nd,ff,-,1.5\ne,ff,7,1.5\nf,ff,-,1.5\n";
    let output =
        with_runs(runs).bdl("report runs.csv --time-limit 60 --only sweep,sweep-time,sweep-plot");
    assert_snapshot!(output.success());
}

#[test]
fn a_run_far_slower_than_larger_tasks_is_pointed_out() {
    let time = |size| if size == 3 { 900 } else { size };
    let rows: String = (1..=12).map(|size| format!("p{size},a,{},{size}\n", time(size))).collect();
    let sandbox = with_runs(&format!("problem,algorithm,time,size\n{rows}"));
    let table =
        sandbox.bdl("report runs.csv --time-limit 30m --only outliers --format csv").success();
    assert_eq!(table.lines().skip(1).collect::<Vec<_>>(), ["a,tasks,p3,3,900,6"]);
}

#[test]
fn no_input_is_written_over() {
    let sandbox = with_runs(SMALL);
    assert!(
        sandbox.bdl("report runs.csv --out ./runs.csv").refusal().contains("one of the inputs")
    );
    sandbox.write("coverage.csv", SMALL);
    assert!(
        sandbox
            .bdl("report coverage.csv --format csv --out .")
            .refusal()
            .contains("one of the inputs")
    );
    assert!(!sandbox.path("summary.csv").exists());
    assert_eq!([sandbox.read("runs.csv"), sandbox.read("coverage.csv")], [SMALL; 2]);
}

#[test]
fn the_report_has_the_verdicts_of_its_pair() {
    let sandbox = with_runs(SMALL);
    let verdicts = |command: &str| sandbox.bdl(&format!("{command} --format csv")).success();
    assert_eq!(
        verdicts("report runs.csv --only verdicts --pair slow fast"),
        verdicts("compare runs.csv slow fast")
    );
}

#[test]
fn an_experiment_that_has_not_begun_has_no_report() {
    let refusal = with_runs("problem,algorithm,outcome\np1,a,missing\n").bdl("report runs.csv");
    assert!(refusal.refusal().contains("none of the runs has been made yet"));
}
