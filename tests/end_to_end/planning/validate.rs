//! `bdl validate`, and reading real files.

use bdl::{formats::suite, pddl::Verdict, planning::Task};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::{PROBLEM, TASK, ferry, ferry_with, unpacked};
use crate::sandbox::Sandbox;

#[test]
fn each_verdict_has_its_own_exit_code() {
    let sandbox = ferry_with("(parked green west) (parked blue west)", "");
    let validate = |plan: &str| {
        let output = sandbox.write("out", plan).bdl(&format!("validate {TASK} out"));
        (output.code.unwrap(), output.stdout.trim().to_owned())
    };
    let plan = "(drive-on red east)\n(sail east west)\n(drive-off red west)\n";
    assert_eq!(validate(plan), (0, "valid: cost 3, length 3".into()));
    assert_eq!(validate(&plan[..30]), (2, "could not check".into()));
    let reason = "(drive-off red west) needs (aboard red), which does not hold";
    assert_eq!(validate(&plan[20..]), (1, format!("invalid: step 2: {reason}")));
    let verdict = sandbox.bdl(&format!("validate {TASK} out --json")).stdout;
    let expected =
        json!({ "verdict": "invalid", "step": 2, "reason": reason, "condition": "(aboard red)" });
    assert_eq!(verdict.parse::<serde_json::Value>().unwrap(), expected);
}

#[test]
fn a_plan_for_a_temporal_task_is_not_called_invalid() {
    let sandbox = ferry_with("(:action sail", "(:durative-action sail");
    let output = sandbox.write("out", "(sail east west)").bdl(&format!("validate {TASK} out"));
    assert_eq!(output.stdout, "could not check\n");
    assert!(output.refusal().starts_with("error: durative actions are not supported"));
}

#[test]
fn a_problem_saved_on_windows_is_the_same_problem() {
    let sandbox = ferry();
    let expected = sandbox.bdl(&format!("plan {TASK}")).success();
    let text = format!("\u{feff}; Fähre\n{PROBLEM}").replace('\n', "\r\n");
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16, [b"; F\xe4hre\r", PROBLEM.as_bytes()].concat()] {
        assert_eq!(
            sandbox.write("ferry/p1.pddl", bytes).bdl(&format!("plan {TASK}")).success(),
            expected
        );
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let sandbox = ferry();
    fs_err::File::create(sandbox.path("out")).unwrap().set_len(1 << 40).unwrap();
    let refusal = sandbox.bdl(&format!("validate {TASK} out")).refusal();
    assert_eq!(refusal, "error: `out` is larger than the limit of 256 MiB\n");
}

#[test]
#[ignore = "needs the reference data"]
fn every_competition_task_with_a_domain_file_is_read() {
    let sandbox = unpacked("pddl/ipc-benchmarks.tar.xz");
    let files = sandbox
        .run(sandbox.command("find").args([".", "-name", "*.pddl", "!", "-name", "*domain*"]));
    let mut read = 0;
    for problem in files.success().lines().map(|file| sandbox.path(file)) {
        if let Some(domain) = suite::domain_file(&problem) {
            let task = Task::read(&domain, &problem).unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(task.warnings, [""; 0]);
            read += 1;
        }
    }
    assert_eq!(read, 3861);
}

#[test]
#[ignore = "needs VAL"]
fn plans_with_shared_and_unordered_times_are_judged_as_by_val() {
    let domain = "(define (domain panel) (:requirements :strips :negative-preconditions)
        (:predicates (on ?s) (locked ?s))
        (:action set :parameters (?s) :precondition (not (locked ?s)) :effect (on ?s))
        (:action clear :parameters (?s) :precondition (and) :effect (not (on ?s)))
        (:action lock :parameters (?s) :precondition (on ?s) :effect (locked ?s)))";
    let problem =
        "(define (problem p) (:domain panel) (:objects a b) (:init (on a)) (:goal (and)))";
    let sandbox = Sandbox::new();
    sandbox.write("d.pddl", domain).write("p.pddl", problem);
    let task = Task::read(&sandbox.path("d.pddl"), &sandbox.path("p.pddl")).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut valid = 0;
    for _ in 0..200 {
        let mut pick = |choices: &[&'static str]| *choices.choose(&mut random).unwrap();
        let mut step = |_| {
            let time = pick(&["", "0: ", "1: ", "1.0: ", "2.5 : "]);
            let (action, object) = (pick(&["set", "clear", "lock"]), pick(&["a", "b"]));
            format!("{time}({action} {object}){}\n", pick(&["", " [1]", ",", "\nTime 2"]))
        };
        let plan = [0; 3].map(&mut step).concat();
        sandbox.write("plan", &plan);
        let val = sandbox.run(sandbox.command("Validate").args(["d.pddl", "p.pddl", "plan"]));
        let ours = task.validate(&sandbox.path("plan")).unwrap();
        assert!(!matches!(ours, Verdict::Unchecked(_)), "{plan}");
        let is_valid = matches!(ours, Verdict::Valid { .. });
        assert_eq!(is_valid, val.stdout.contains("Plan valid"), "{plan}");
        valid += usize::from(is_valid);
    }
    assert!((40..160).contains(&valid), "{valid}");
}
