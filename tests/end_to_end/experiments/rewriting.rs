//! A valid plan counts with the time when it first appeared, whatever becomes of its file.

use serde_json::{Value, json};

use super::bench::Bench;

fn run(script: &str) -> (Value, String) {
    let bench = Bench::new(1);
    let flags = "--planner it --time-limit 0.6s --wall-limit 5m --memory-limit 100M";
    let run = bench.planner("it", script, "").experiment(flags).remove(0);
    (run, fs_err::read_to_string(bench.path("exp/runs/it/lamps/p1.pddl.plan")).unwrap_or_default())
}

#[test]
fn the_first_plan_gives_the_time_and_the_best_gives_the_cost() {
    let cases = [
        ("solve 3; burn 400; solve 2", json!([3.0, 2.0])),
        ("solve 2; sleep 0.3; burn 400; solve 3", json!([2.0, 3.0])),
        (
            "solve 3 draft; mv draft $plan; burn 400; solve 2 draft; mv draft $plan",
            json!([3.0, 2.0]),
        ),
        ("solve 2; burn 400", json!(null)),
        (
            "solve 2; burn 200; : > $plan; burn 400; solve 2; echo '; cost = 2' >> $plan",
            json!(null),
        ),
        ("solve 2; burn 400; rm $plan", json!(null)),
        ("solve 2; burn 400; echo '(switch-on b)' > $plan", json!(null)),
        ("solve 2; burn 400; printf '(switch-' > $plan; burn 99999", json!(null)),
        ("solve 2 $plan.1; burn 400; : > $plan.1; kill -SEGV $$", json!(null)),
        ("solve 2; burn 400; : > $plan; dd if=/dev/zero of=/dev/null bs=900M", json!(null)),
        ("solve 2; trap 'echo \"(switch-on a)\" > $plan; exit' TERM; burn 99999", json!(null)),
    ];
    for (script, costs) in cases {
        let (run, plan) = run(script);
        assert_eq!([&run["cost"], &run["cost:all"]], [&json!(2.0), &costs], "{script}: {run}");
        assert!(run["planner_time"].as_f64().unwrap() < 0.2, "{script}: {run}");
        assert_eq!(plan, "(switch-on a)\n(switch-on b)\n");
    }
}

#[test]
fn a_plan_that_is_written_in_parts_is_one_plan() {
    let (run, _) = run("printf '(switch-on' > $plan; burn 200; echo ' a)' >> $plan");
    assert_eq!([&run["cost"], &run["unexplained_errors"]], [&json!(1.0), &json!(null)]);
    assert_eq!(run["planner_time"], run["cpu_time"]);
}
