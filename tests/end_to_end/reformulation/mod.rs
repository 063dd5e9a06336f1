//! `bdl reformulation`, and planners under an encoding.

mod commands;
mod outside;
mod planners;

use crate::sandbox::Sandbox;

/// Unstacks only from where a block starts, and stacks only where it ends.
const TOWERS: &str = r#"{"encoding_version": 1, "domains": {"blocksworld": {
  "macros": [{"first": "(pickup ?a)", "then": "(stack ?a ?b)"}],
  "entanglements": [{"action": "(unstack ?a ?b)", "atom": "(on ?a ?b)", "in": "init"},
                    {"action": "(stack ?a ?b)", "atom": "(on ?a ?b)", "in": "goal"}]}}}"#;

const MACROS: &str = r#"{"encoding_version": 1, "domains": {"blocksworld": {
  "macros": [{"first": "(pickup ?a)", "then": "(stack ?a ?b)"},
             {"first": "(unstack ?a ?b)", "then": "(stack ?a ?c)"}]}}}"#;

/// No block can be moved to the table, as none has that as its goal.
const TOO_TIGHT: &str = r#"{"encoding_version": 1, "domains": {"blocksworld": {
  "entanglements": [{"action": "(putdown ?a)", "atom": "(on-table ?a)", "in": "goal"},
                    {"action": "(stack ?a ?b)", "atom": "(on ?a ?b)", "in": "goal"}]}}}"#;

/// Sussman's anomaly, whose shortest plan has six steps.
const PROBLEM: &str = "\
(define (problem anomaly) (:domain blocksworld) (:objects a b c)
  (:init (arm-empty) (on c a) (on-table a) (on-table b) (clear c) (clear b))
  (:goal (and (on a b) (on b c))))
";

const TASK: &str = "blocks/domain.pddl blocks/p1.pddl";

/// A folder with [`TASK`] and the three encodings.
fn blocks() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("blocks/p1.pddl", PROBLEM).write("towers.json", TOWERS);
    sandbox.write("macros.json", MACROS).write("tight.json", TOO_TIGHT);
    sandbox.bdl("generate blocksworld n=3 --domain-file blocks/domain.pddl").success();
    sandbox
}

/// Writes `FOLDER/p1.pddl` and so on from a generator.
fn generate(sandbox: &Sandbox, folder: &str, call: &str, count: u32) {
    for seed in 1..=count {
        let problem = sandbox.bdl(&format!("generate {call} --seed {seed} --domain-file d"));
        sandbox.write(format!("{folder}/p{seed}.pddl"), problem.success());
    }
    sandbox.write(format!("{folder}/domain.pddl"), sandbox.read("d"));
}
