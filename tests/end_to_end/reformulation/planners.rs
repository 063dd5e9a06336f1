//! `PLANNER+FILE` in experiments.

use serde_json::Value;

use super::{MACROS, PROBLEM, TOO_TIGHT, TOWERS, blocks};
use crate::sandbox::Sandbox;

/// The record of the planner's one run.
fn run(sandbox: &Sandbox, planner: &str) -> Value {
    sandbox.bdl(&format!("run blocks --planner '{planner}' --time-limit 20s --out exp")).success();
    let records = sandbox.read_json("exp/properties");
    records.as_object().unwrap().values().next().unwrap().clone()
}

#[test]
fn an_optimal_planner_stays_optimal_with_macros_and_gets_no_entanglements() {
    let sandbox = blocks();
    let record = run(&sandbox, "lmcut+macros.json");
    assert_eq!((record["cost"].as_f64(), record["plan_length"].as_f64()), (Some(6.0), Some(6.0)));
    for command in [
        "run blocks --planner lmcut+towers.json --out exp",
        "build blocksworld --track optimal --planner lazy-ff+towers.json --out set",
    ] {
        assert!(sandbox.bdl(command).refusal().contains("optimal"), "{command}");
    }
}

#[test]
fn only_a_proof_without_entanglements_is_one() {
    let sandbox = blocks();
    assert_eq!(run(&sandbox, "gbfs-ff+tight.json")["outcome"], "gave-up");
    sandbox.write("blocks/p1.pddl", PROBLEM.replace("(on b c)", "(on b a)"));
    assert_eq!(run(&sandbox, "gbfs-ff+macros.json")["outcome"], "unsolvable");
}

#[test]
fn runs_are_reused_only_for_the_same_planner_and_encoding() {
    let sandbox = blocks();
    let to_make = |planner: &str| {
        let line = format!("run blocks --planner {planner} --time-limit 20s --out exp");
        sandbox.bdl(&format!("{line} --dry-run --json")).json()["to_make"].as_u64().unwrap()
    };
    assert_eq!(run(sandbox.write("e.json", TOWERS), "gbfs-ff+e.json")["outcome"], "solved");
    assert_eq!(["gbfs-ff+e.json", "gbfs-ff", "lazy-ff+e.json"].map(to_make), [0, 1, 1]);
    assert_eq!(run(sandbox.write("e.json", TOO_TIGHT), "gbfs-ff+e.json")["outcome"], "gave-up");
}

#[test]
fn a_task_of_another_domain_is_run_unchanged() {
    let sandbox = blocks();
    sandbox.write("other.json", TOO_TIGHT.replace("blocksworld", "ferry"));
    assert_eq!(run(&sandbox, "gbfs-ff+other.json")["outcome"], "solved");
}

#[test]
fn each_plan_of_an_anytime_planner_is_restored_and_validated() {
    let sandbox = blocks();
    let direct = "(unstack c a) (putdown c) (pickup-then-stack b c) (pickup-then-stack a b)";
    let detour = direct.replace("(unstack c a)", "(unstack-then-stack c a b) (unstack c b)");
    // The planner goes on only when its first plan has been passed on, and ends in mid-sentence.
    let script = format!(
        "echo '{detour}' > \"$1.1\"\nuntil [ -e \"../${{1##*/}}.1\" ]; do sleep 0.01; done\n\
         echo '{direct}' > \"$1.2\"\necho '(unstack c' > \"$1.3\"\nexit 9\n"
    );
    sandbox.write("anytime.sh", script).write("e.json", MACROS);
    sandbox
        .write("bdl.toml", "[planners.any]\ncommand = 'sh ./anytime.sh {plan} {domain} {problem}'");
    let record = run(&sandbox, "any+e.json");
    assert_eq!(record["cost:all"], serde_json::json!([8.0, 6.0]), "{record}");

    sandbox.write("anytime.sh", "echo '(pickup-then-stack a b)' > \"$1\"");
    assert_eq!(run(&sandbox, "any+e.json")["outcome"], "invalid-plan");
}
