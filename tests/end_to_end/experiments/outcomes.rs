//! What counts as solved, what does not, and what is flagged.

use serde_json::json;

use super::bench::{Bench, column, problem};

#[test]
fn every_ending_has_its_own_outcome() {
    let bench = Bench::new(1);
    let cases = [
        ("good", "echo noise >&2; solve", "solved"),
        ("grumpy", "solve; exit 3", "solved"),
        ("empty", ": > $plan", "invalid-plan"),
        ("wrong", "echo '(switch-on b)' > $plan", "invalid-plan"),
        ("garbled", "echo '(switch-on a' > $plan", "unchecked-plan"),
        ("boastful", "echo 'Solution found. Plan cost: 1'", "gave-up"),
        ("failing", r"printf 'no licence \377\n'; : > $plan; exit 1", "crashed"),
        ("faulting", "kill -SEGV $$", "crashed"),
        (
            "cheating",
            "sed -i 's/(on a)/(on b)/' problem.pddl; echo '(switch-on b)' > $plan",
            "invalid-plan",
        ),
        ("sure", "exit 11", "unsolvable"),
        ("limited", "exit 34", "unsupported"),
    ];
    let mut flags = String::new();
    for (name, script, _) in cases {
        bench.planner(
            name,
            script,
            "files = []\nexit-codes = { unsolvable = [11], unsupported = [34] }",
        );
        flags += &format!(" --planner {name}");
    }
    let output = bench.bdl(&format!("run suite --out exp --jobs 2 {flags}"));
    let runs = bench.runs();
    assert_eq!(column(&runs, "outcome"), cases.map(|case| case.2).join(" "));
    assert_eq!(column(&runs, "coverage"), "1 1 0 0 0 0 0 0 0 0 0");
    let messages: Vec<_> =
        output.stderr.lines().filter(|line| !line.starts_with("CPU time")).collect();
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn an_anytime_planner_keeps_its_best_plan_at_a_time_out() {
    for bench in Bench::for_each_user(1) {
        let script = "solve 3 $plan.1; burn 100; solve 2 $plan.2; burn 150; printf '(switch-' > $plan.3; burn 99999";
        let run = &bench
            .planner("it", script, "")
            .experiment("--planner it --time-limit 0.5s --wall-limit 5m")[0];
        assert_eq!([&run["outcome"], &run["limit_reached"]], ["solved", "cpu"]);
        assert_eq!(
            [&run["cost"], &run["cost:all"], &run["unexplained_errors"]],
            [&json!(2.0), &json!([3.0, 2.0]), &json!(null)]
        );
        let times = [0, 1].map(|plan| run["times:all"][plan].as_f64().unwrap());
        assert!(times[0] <= times[1] && (0.1..=0.5).contains(&times[1]), "{times:?}");
        assert_eq!(run["planner_time"], times[0]);
        assert_eq!(bench.read("exp/runs/it/lamps/p1.pddl.plan"), "(switch-on a)\n(switch-on b)\n");
    }
}

#[test]
fn a_plan_that_comes_after_the_limit_does_not_count() {
    for bench in Bench::for_each_user(1) {
        bench.planner("it", "trap 'echo \"(switch-on a)\" > $plan; exit' TERM; burn 99999", "");
        assert_eq!(
            column(&bench.experiment("--planner it --time-limit 0.3s --wall-limit 5m"), "outcome"),
            "out-of-time"
        );
    }
}

#[test]
fn a_dear_plan_of_an_optimal_planner_is_flagged() {
    let bench = Bench::new(1);
    bench.planner("claims", "solve 2", "optimal = true").planner("greedy", "solve 3", "");
    let summary = bench
        .bdl("run suite --planner claims --planner greedy --planner lmcut --out exp --json")
        .json();
    let message = "should be optimal and has cost 2, but lmcut found a plan of cost 1";
    assert_eq!(
        summary["contradictions"],
        json!([{"planner": "claims", "task": "lamps:p1.pddl", "message": message}])
    );
    assert_eq!(column(&bench.runs(), "unexplained_errors"), format!("[\"{message}\"] null null"));
}

#[test]
fn embedded_planners_report_their_search() {
    for bench in Bench::for_each_user(1) {
        bench.write("suite/lamps/p2.pddl", problem(2, "(and (on a) (off a))"));
        let runs = bench
            .experiment("--planner blind --planner 'climb=ehc(heuristic=hadd, helpful=false)'");
        assert_eq!(column(&runs, "algorithm"), "blind climb blind climb");
        assert_eq!(column(&runs[..3], "outcome"), "solved solved unsolvable");
        assert_eq!(column(&runs[..2], "optimal"), "true false");
        assert_eq!([&runs[0]["size"], &runs[0]["cost"]], [4.0, 1.0]);
        assert!(runs[0]["expansions"].as_u64().unwrap() >= 1);
    }
}

#[test]
fn new_patterns_are_read_from_old_logs() {
    let bench = Bench::new(1);
    bench
        .planner("it", "echo 'seen 3'; echo 'seen 12 in 0.5s, cost 99'; solve", "files = []")
        .experiment("--planner it");
    bench.configure(r"patterns = { expansions = '^seen (\d+)', search_time = 'in (\S+)s', cost = 'cost (\d+)' }");
    let runs = bench.experiment("--planner it");
    let figures =
        ["expansions", "search_time", "cost", "reported_cost"].map(|name| column(&runs, name));
    assert_eq!(figures, ["12", "0.5", "1.0", "99"]);
    assert_eq!(bench.starts(), 1);
}
