//! Numeric planning, and the kinds of planning that only the user's validator can judge.

use bdl::{domain::Registry, planning::Task};

use crate::sandbox::{Sandbox, reference_data, val_accepts};

const TEMPORAL: &str = "(define (domain wait) (:requirements :durative-actions) (:predicates (done))
    (:durative-action wait :parameters () :duration (= ?duration 2) :condition (and) :effect (at end (done))))";

fn with_temporal_task() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("wait/domain.pddl", TEMPORAL)
        .write("wait/p1.pddl", "(define (problem p) (:domain wait) (:init) (:goal (done)) (:metric minimize (total-time)))");
    sandbox
}

fn planners(validator: &str) -> String {
    let planner = |name, plan| {
        format!(
            "{name} = {{ command = 'sh -c \"echo \\\"{plan}\\\" > $0\" {{plan}}', files = [] }}\n"
        )
    };
    format!(
        "{validator}\n[planners]\n{}{}",
        planner("right", "0: (wait) [2]"),
        planner("wrong", "0: (wait) [1]")
    )
}

fn outcomes(sandbox: &Sandbox) -> Vec<String> {
    let summary = sandbox
        .bdl("run wait --planner right --planner wrong --time-limit 5s --out exp --json")
        .json();
    summary["planners"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["outcomes"].as_object().unwrap().keys().cloned())
        .collect()
}

#[test]
fn a_plan_that_nothing_can_check_is_no_plain_failure_and_a_validator_settles_it() {
    let sandbox = with_temporal_task();
    assert_eq!(outcomes(sandbox.write("bdl.toml", planners(""))), ["unchecked-plan"; 2]);
    for command in ["report exp", "compare exp"] {
        assert!(sandbox.bdl(command).success().contains("Coverage may be too low"));
    }
    assert_eq!(
        outcomes(sandbox.write("bdl.toml", planners("validator = 'grep -F [2] {plan}'"))),
        ["solved", "invalid-plan"]
    );
    assert_eq!(
        outcomes(sandbox.write("bdl.toml", planners("validator = 'grep -F [1] {plan}'"))),
        ["invalid-plan", "solved"]
    );
    sandbox.write("bdl.toml", planners("validator = 'grep {seed} {plan}'"));
    let refusal = sandbox.bdl("run wait --planner right --out exp").refusal();
    assert!(refusal.contains("a validator has no `{seed}`"), "{refusal}");
}

#[test]
#[ignore = "needs VAL"]
fn val_judges_temporal_plans_and_gives_their_cost() {
    let sandbox = with_temporal_task();
    let table = r"validator = { command = 'Validate {domain} {problem} {plan}', accepts = 'Plan valid', cost = 'Final value: (\S+)' }";
    assert_eq!(outcomes(sandbox.write("bdl.toml", planners(table))), ["solved", "invalid-plan"]);
    assert_eq!(sandbox.read_json("exp/properties")["right-wait-p1.pddl"]["cost"], 2.0);
}

#[test]
fn a_set_is_built_from_tasks_that_we_cannot_read() {
    let sandbox = with_temporal_task();
    sandbox
        .write("make.sh", "echo \"(define (problem p$1) (:domain wait) (:init) (:goal (done)) (:metric minimize (total-time)))\"");
    sandbox.write("wait.bdl", "domain wait\ndeterministic\npddl \"wait/domain.pddl\"\ncommand \"sh ./make.sh {n}\" solvable\nparam n = linear(base 1..5, slope 1..3)");
    let count = r#"n=$(sed -nE 's/.*problem p([0-9]+).*/\1/p' $1); awk "BEGIN { for (i = 0; i < 1.6 ^ ${n:-1}; i++); }"; echo '0: (wait) [2]' > $2"#;
    sandbox.write("slow.sh", count).write("bdl.toml", "validator = 'grep -F [2] {plan}'\n[planners.slow]\ncommand = 'sh ./slow.sh {problem} {plan}'");
    sandbox.bdl("build wait.bdl --baseline slow --planner slow --time-limit 0.3s --wall-limit 5m --out bench").success();
    assert_eq!(sandbox.read_json("bench/wait/set.json")["tasks"].as_array().unwrap().len(), 30);
}

#[test]
fn a_build_picks_numeric_planners_and_what_is_classical_says_so() {
    let sandbox = Sandbox::new();
    let said = sandbox.bdl("build counters gripper --track agile --out bench --dry-run").stderr;
    assert!(said.contains("counters for the agile track at 30m and 3584M, with gbfs-ff as baseline and numeric, gbfs-ff as"), "{said}");
    sandbox.write(
        "c/p.pddl",
        sandbox
            .bdl("generate counters counters=5 max_int=10 --domain-file c/domain.pddl")
            .success(),
    );
    sandbox.bdl("plan c/domain.pddl c/p.pddl --plan plan").success();
    sandbox.bdl("validate c/domain.pddl c/p.pddl plan").success();
    assert!(
        sandbox
            .bdl("plan c/domain.pddl c/p.pddl --planner lmcut")
            .refusal()
            .contains("`numeric`, `gbfs-ff`, `hmax` and `blind` take")
    );
    for command in ["features c", "reformulation learn c --out learned"] {
        let said = sandbox.bdl(command).stderr;
        assert!(said.contains("for classical tasks only"), "{said}");
    }
}

#[test]
#[ignore = "needs ENHSP"]
fn enhsp_solves_our_tasks_and_its_unsolvable_is_not_trusted() {
    let sandbox = Sandbox::new();
    let task =
        sandbox.bdl("generate counters counters=3 max_int=6 --domain-file c/domain.pddl").success();
    sandbox.write("c/p1.pddl", &task).write(
        "c/p2.pddl",
        task.replace("(max_int) 6", "(max_int) 0").replace("1) (value c1)", "9) (value c1)"),
    );
    let summary = sandbox.bdl("run c --planner enhsp --planner enhsp:opt-hrmax --planner hmax --time-limit 20s --out exp --json").json();
    for (planner, other) in [(0, "gave-up"), (1, "gave-up"), (2, "unsolvable")] {
        assert_eq!(
            summary["planners"][planner]["outcomes"],
            serde_json::json!({ "solved": 1, other: 1 })
        );
    }
    assert!(summary["contradictions"][0].is_null(), "{summary}");
}

#[test]
#[ignore = "needs VAL and the reference data"]
fn all_released_tasks_are_read_and_our_witnesses_hold_under_their_domain_files() {
    let sandbox = Sandbox::new();
    sandbox
        .run(sandbox.command("tar").arg("xf").arg(reference_data("pddl/ipc2023-numeric.tar.xz")))
        .success();
    let tasks =
        bdl::planning::find_tasks(&[sandbox.path("").to_str().unwrap()], None, &|_| {}).unwrap();
    assert_eq!(
        tasks
            .iter()
            .filter(|it| Task::read(&it.domain_file, &it.problem_file).unwrap().problem.is_numeric)
            .count(),
        400
    );

    let registry = Registry::built_in();
    for domain in registry
        .specs()
        .map(|spec| registry.find(spec.name()).unwrap())
        .filter(|domain| domain.is_numeric())
    {
        let (name, parameters) =
            (domain.name(), &domain.spec().sample(Default::default(), 3).unwrap().1[2]);
        let task = domain.generate(parameters, 1).unwrap();
        sandbox
            .write("own", task.domain)
            .write("problem", task.problem)
            .write("plan", task.witness.unwrap());
        let verdict =
            |domain: &str| sandbox.bdl(&format!("validate {domain} problem plan")).success();
        assert_eq!(verdict("own"), verdict(&format!("{name}/domain.pddl")));
        let [own, problem, plan] = ["own", "problem", "plan"].map(|file| sandbox.path(file));
        assert!(val_accepts(&own, &problem, &plan), "{name}");
        let theirs = sandbox.bdl(&format!("plan own {name}/instances/pfile2.pddl --plan found"));
        assert_eq!(theirs.code, Some(0), "{name}: {}", theirs.stderr);
        sandbox
            .bdl(&format!("validate {name}/domain.pddl {name}/instances/pfile2.pddl found"))
            .success();
    }
}
