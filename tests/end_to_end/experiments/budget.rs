//! `bdl run --budget`, and what the other commands make of its results.

use serde_json::Value;

use crate::sandbox::Sandbox;

const RUN: &str =
    "run gripper --planner blind --planner lama --time-limit 0.3s --wall-limit 5m --out exp --json";

/// `lama` solves all, and blind search about a third.
fn with_tasks() -> Sandbox {
    let sandbox = Sandbox::new();
    for n in 1..=24 {
        let task = sandbox
            .bdl(&format!("generate gripper n={} --domain-file gripper/domain.pddl", 3 * n / 2))
            .success();
        sandbox.write(format!("gripper/p{n}.pddl"), task);
    }
    sandbox
}

fn count(summary: &Value, key: &str) -> f64 {
    summary[key].as_f64().unwrap()
}

#[test]
fn a_budget_is_kept_gives_a_forecast_and_is_continued_without_repeats() {
    let sandbox = with_tasks();
    let first = sandbox.bdl(&format!("{RUN} --budget 1s")).json();
    assert!(count(&first, "spent_seconds") < 1.2 && count(&first, "missing") > 0.0, "{first}");
    let runs = || count(&sandbox.bdl("status --json").json(), "runs");
    let made = runs();
    assert_eq!(
        sandbox.bdl(&format!("{RUN} --budget 1s")).json()["spent_seconds"]
            .as_f64()
            .map(|it| it as f32),
        Some(count(&first, "spent_seconds") as f32)
    );
    assert_eq!(runs(), made);

    let report = sandbox.bdl("report exp").success();
    assert!(report.contains("Estimated coverage") && !report.contains("Agile"), "{report}");
    let comparison = sandbox.bdl("compare exp lama blind --format json").json();
    assert_eq!(comparison["forecast"]["verdict"], "a", "{comparison}");
    assert!(
        comparison["tests"]["sign"]["p_value"].is_null()
            && comparison["coverage"]["verdict"] == "cannot_tell",
        "{comparison}"
    );
    assert!(sandbox.bdl("compare exp blind lama").success().contains("Forecast: lama solves more"));
    for command in ["assess exp", "report exp --cut-off 0.1s", "portfolio train exp --out p.json"] {
        assert!(sandbox.bdl(command).refusal().contains("a budget has chosen"), "{command}");
    }

    let made = runs();
    assert_eq!(count(&sandbox.bdl(RUN).json(), "missing"), 0.0);
    assert_eq!(runs() - made, count(&first, "missing"));
    assert!(sandbox.bdl("report exp").success().contains("Agile"));
}

#[test]
fn earlier_results_must_be_on_the_same_tasks() {
    let sandbox = with_tasks();
    sandbox.write("old.csv", "domain,problem,algorithm,coverage,time\nother,p1.pddl,a,1,2\n");
    let refusal = sandbox.bdl(&format!("{RUN} --budget 1s --runs old.csv")).refusal();
    assert!(
        refusal.contains("they have `other:p1.pddl`, where the experiment has `gripper:p1.pddl`"),
        "{refusal}"
    );
}

#[test]
#[ignore = "needs Slurm"]
fn a_budget_is_spent_in_batches_on_slurm() {
    let summary =
        with_tasks().bdl(&format!("{RUN} --budget 0.02s --memory-limit 200M --slurm")).json();
    assert!((0.01..0.1).contains(&count(&summary, "spent_seconds")), "{summary}");
}
