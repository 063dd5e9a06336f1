//! `bdl plan`, and the experiment that composes planners.

use bdl::search::NAMED_PLANNERS;

use super::{TASK, ferry, ferry_with};
use crate::sandbox::{BDL, Sandbox, project, val_accepts};

#[test]
fn a_plan_is_printed_and_the_statistics_go_to_standard_error() {
    let output = ferry().bdl(&format!("plan {TASK} --planner lmcut"));
    insta::assert_snapshot!(format!("{}---\n{}", output.stdout, output.stderr));
    assert_eq!(output.code, Some(0));
}

#[test]
fn every_named_planner_writes_a_valid_plan_of_the_cost_that_it_states() {
    let sandbox = ferry();
    for planner in NAMED_PLANNERS.iter().map(|planner| planner.name) {
        let found =
            sandbox.bdl(&format!("plan {TASK} --planner {planner} --plan out --json")).json();
        let checked = sandbox.bdl(&format!("validate {TASK} out --json")).json();
        assert_eq!(found["cost"], checked["cost"], "{planner}");
        assert!(found["optimal"] == false || found["cost"] == 11, "{planner}");
        assert!(
            sandbox.read("out").ends_with(&format!("; cost = {} (unit cost)\n", found["cost"]))
        );
    }
}

#[test]
fn each_way_of_having_no_plan_has_its_own_result() {
    let ending = |sandbox: &Sandbox, flags: &str| {
        let output = sandbox.bdl(&format!("plan {TASK} --plan out {flags}"));
        assert!(!sandbox.path("out").exists());
        let result = output.stderr.lines().find_map(|line| line.strip_prefix("result: "));
        format!("{} {}", output.code.unwrap(), result.unwrap_or("-"))
    };
    // A ferry that cannot sail empty delivers only one car, which it takes a search to find out.
    let one_way = ferry_with("(moored ?from)\n", "(and (moored ?from) (not (deck-clear)))\n");
    assert_eq!(ending(&one_way, "--planner lmcut"), "1 unsolvable");
    assert_eq!(ending(&one_way, "--planner ehc"), "1 gave-up");
    assert_eq!(ending(&ferry_with("(:action sail", "(:durative-action sail"), ""), "2 unsupported");
    assert_eq!(ending(&ferry_with("(moored east)", "(moored red)"), ""), "2 -");

    let ports: String = (0..200).map(|port| format!("port{port} ")).collect();
    let huge = ferry_with("(?from ?to - port)", "(?from ?to ?a ?b ?c ?d - port)");
    huge.write("ferry/p1.pddl", super::PROBLEM.replace("east west", &(ports + "east west")));
    assert_eq!(ending(&huge, "--memory-limit 100M"), "1 out-of-memory");
}

#[test]
fn a_cost_that_depends_on_the_state_is_validated_but_not_planned_for() {
    let toll = "(moored ?to) (when (deck-clear) (increase (total-cost) 2))";
    let sandbox = ferry_with("(moored ?to)", toll);
    let problem = super::PROBLEM.replace("(:goal", "(:metric minimize (total-cost)) (:goal");
    sandbox.bdl(&format!("plan {TASK} --planner lmcut --plan out")).success();
    sandbox.write("ferry/p1.pddl", problem);
    assert_eq!(
        sandbox.bdl(&format!("validate {TASK} out")).success(),
        "valid: cost 4, length 11\n"
    );
    insta::assert_snapshot!(sandbox.bdl(&format!("plan {TASK}")).refusal(), @"
    result: unsupported
    error: the embedded planners do not support costs that depend on the state
    ");
}

#[test]
fn a_plan_file_never_replaces_the_task() {
    let sandbox = ferry();
    let refusal = |file| sandbox.bdl(&format!("plan {TASK} --plan {file}")).refusal();
    insta::assert_snapshot!(["./ferry/p1.pddl", "ferry", "ferry/p1.pddl/out"].map(refusal).concat(), @"
    error: will not replace `./ferry/p1.pddl`: it is one of the inputs
    help: write somewhere else, or add --force
    error: cannot write to `ferry`: it is a folder
    error: cannot write to `ferry/p1.pddl/out`: not a directory
    ");
    assert_eq!(sandbox.read("ferry/p1.pddl"), super::PROBLEM);
}

#[test]
#[ignore = "needs VAL"]
fn val_accepts_the_plans_of_every_search() {
    let sandbox = Sandbox::new();
    let task = "barman num_cocktails=1 num_shots=2 num_ingredients=2";
    let problem = sandbox.bdl(&format!("generate {task} --domain-file domain.pddl")).success();
    sandbox.write("p.pddl", problem);
    let [domain, problem, plan] = ["domain.pddl", "p.pddl", "out"].map(|file| sandbox.path(file));
    for planner in
        ["blind", "lmcut", "gbfs-ff", "lazy-ff", "bfws", "lama", "hc", "ehc(helpful=off)"]
    {
        sandbox.bdl(&format!("plan domain.pddl p.pddl --planner {planner} --plan out")).success();
        assert!(val_accepts(&domain, &problem, &plan), "{planner}");
    }
}

#[test]
fn the_ablation_example_reports_the_effect_of_each_factor() {
    let sandbox = Sandbox::new();
    let mut script = sandbox.command(project("examples/ablation/run.sh"));
    let report = sandbox.run(script.env("BDL", BDL).env("SIZES", "3")).success();
    assert!(report.contains("Effect of each factor"), "{report}");
    let runs = sandbox.read_json("exp/properties");
    assert_eq!(runs.as_object().unwrap().len(), 3 * 8);
    assert!(sandbox.path("report.html").exists());
}
