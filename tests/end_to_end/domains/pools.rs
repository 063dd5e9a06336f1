//! Specs that choose from existing tasks.

use super::LAMPS;
use crate::sandbox::Sandbox;

/// A pool of three tasks, two of them alike, in a folder whose name looks like a pattern.
fn pool(statement: &str) -> Sandbox {
    let task = |lamp| {
        format!(
            "(define (problem p) (:domain lamps) (:objects {lamp}) (:init) (:goal (on {lamp})))"
        )
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("[a]/pool.bdl", format!("domain lamps\n{statement}"))
        .write("[a]/ipc/domain.pddl", LAMPS)
        .write("[a]/ipc/p2-red.pddl", task("a"))
        .write("[a]/ipc/p10-blue.pddl", task("b"))
        .write("[a]/ipc/p11-red.pddl", task("A"))
        .write("[a]/ipc/._p2-red.pddl", "\0")
        .write("[a]/ipc/README", "Lamps")
        .write("[a]/loose/p1.pddl", task("c"));
    sandbox
}

#[test]
fn check_reads_a_pool() {
    let sandbox = pool(r#"tasks "ipc/*.pddl" by "p\d+-(\w+)""#);
    insta::assert_snapshot!(sandbox.bdl("check [a]/pool.bdl").success(), @"
    domain lamps
    Tasks in the pool: 3, all type-correct. Duplicates: 1.
    Groups: red, blue.
    The spec does not say `solvable`, so a set takes only tasks that a planner solves.
    ");
    assert!(sandbox.bdl("generate [a]/pool.bdl").refusal().contains("has no generator"));
}

#[test]
fn a_faulty_pool_is_explained() {
    let statements = [
        r#"tasks "icp/*.pddl""#,
        r#"tasks "ipc/[.pddl""#,
        r#"tasks "loose/*.pddl""#,
        r#"tasks "ipc/*""#,
        r#"tasks "ipc/*.pddl" by "(red""#,
        r#"tasks "ipc/*.pddl" by "red""#,
    ];
    let refusals = statements.map(|it| pool(it).bdl("check [a]/pool.bdl").refusal()).join("\n");
    insta::assert_snapshot!(refusals);
}
