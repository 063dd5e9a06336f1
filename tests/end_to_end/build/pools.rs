//! Sets that are chosen from existing tasks.

use super::{column, contents, sound_set};
use crate::sandbox::Sandbox;

const BUILD: &str = "build pool.bdl --time-limit 0.5s --budget 3s --tasks 8 --out bench";

/// Two groups of growing tasks, a copy of one of them, and a task without a plan.
fn pool(statement: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (group, seed) in [("red", 1), ("blue", 2)] {
        for blocks in [4, 5, 6, 8, 11, 16, 22] {
            let generate = format!(
                "generate blocksworld n={blocks} --seed {seed} --domain-file old/domain.pddl"
            );
            sandbox.write("old/domain.pddl", "");
            sandbox.write(format!("old/{group}-{blocks}.pddl"), sandbox.bdl(&generate).success());
        }
    }
    let smallest = sandbox.read("old/blue-4.pddl");
    sandbox.write("old/red-99.pddl", format!("; A copy.\n{}", smallest.to_uppercase()));
    let unsolvable = "(define (problem p) (:domain blocksworld) (:objects a)
        (:init (arm-empty) (clear a) (on-table a)) (:goal (on a a)))";
    sandbox
        .write("old/red-1.pddl", unsolvable)
        .write("pool.bdl", format!("domain old\n{statement}\n"));
    sandbox
}

#[test]
fn duplicates_and_tasks_without_a_plan_are_left_out() {
    let sandbox = pool("tasks \"old/*.pddl\"");
    let summary = sandbox.bdl(BUILD).success();
    assert!(summary.contains("1 of the pool's tasks repeat others"), "{summary}");
    assert!(summary.contains("this set depends on the planners used"), "{summary}");
    let set = sound_set(&sandbox, "bench/old", 8);
    assert_eq!(column(&set, "solvable"), ["planner"; 8]);
    assert!(set["tasks"][7]["size"].as_f64() > Some(10.0), "{summary}");

    sandbox.bdl("generate --from bench/old --out again").success();
    assert_eq!(contents(&sandbox, "again/old"), contents(&sandbox, "bench/old"));
    let error = sandbox.bdl("generate --from bench/old --out new --seed 1").refusal();
    assert!(error.contains("its tasks come from a pool"), "{error}");
}

#[test]
fn groups_are_sequences_and_the_spec_may_vouch_for_plans() {
    let sandbox = pool("tasks \"old/*.pddl\" solvable by \"^[a-z]+\"");
    let summary = sandbox.bdl(BUILD).success();
    assert!(summary.contains("group blue") && summary.contains("group red"), "{summary}");
    let set = sound_set(&sandbox, "bench/old", 8);
    assert!(!column(&set, "pool_file").contains(&"old/red-1.pddl".into()));
}

#[test]
fn a_pool_that_is_too_small_is_refused_before_any_run() {
    let sandbox = pool("tasks \"old/*.pddl\"");
    let error = sandbox.bdl("build pool.bdl --out bench").refusal();
    assert!(error.contains("has 15 different tasks, and the set needs 30"), "{error}");
    assert!(!sandbox.path(".bdl").exists());
}
