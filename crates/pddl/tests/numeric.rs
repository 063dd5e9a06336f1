//! What numeric PDDL means.

use bdl_pddl::{Domain, Problem, Verdict, validate};
use bdl_source::Source;

const DOMAIN: &str =
    "(define (domain tank) (:predicates (open)) (:functions (a) (b) (unset) (zero))
    (:action drip :effect (increase a 0.1))
    (:action leak :effect (decrease (a) (/ (b) 3)))
    (:action swap :effect (and (assign (a) (b)) (assign (b) (a))))
    (:action triple :effect (scale-up (a) 3))
    (:action halve :effect (scale-down (a) 2))
    (:action square :effect (and (scale-up (b) (+ (b) 1))))
    (:action both :effect (and (increase (a) 2) (decrease (a) 1)))
    (:action clash :effect (and (increase (a) 2) (assign (a) 1)))
    (:action raise :effect (increase (unset) 1))
    (:action define :effect (assign (unset) (- (b))))
    (:action divide :effect (assign (a) (/ 1 (zero))))
    (:action deny :precondition (not (> (unset) 0)) :effect (open))
    (:action either :precondition (or (> (unset) 0) (< a b)) :effect (open)))";

fn verdict(goal: &str, metric: &str, plan: &str) -> String {
    let domain = Domain::parse(DOMAIN).unwrap();
    let text = format!(
        "(define (problem p) (:init (= (a) 0) (= b 1) (= (zero) 0)) (:goal (and {goal})) {metric})"
    );
    let problem = Problem::parse(&domain, &text).unwrap();
    let verdict = validate(&domain, &problem, &Source::new("plan", plan));
    let written = Domain::parse(&domain.to_pddl()).unwrap();
    assert_eq!(
        validate(
            &written,
            &Problem::parse(&written, &problem.to_pddl(&domain)).unwrap(),
            &Source::new("plan", plan)
        ),
        verdict
    );
    match verdict {
        Verdict::Valid { cost, .. } => cost.to_string(),
        Verdict::Invalid(flaw) => flaw.to_string(),
        Verdict::Unchecked(error) => error.to_string(),
    }
}

#[test]
fn arithmetic_is_exact_and_effects_read_the_state_before_them() {
    for (goal, plan) in [
        ("(= (a) 0.3)", "(drip) (drip) (drip)"),
        ("(= (a) -1)", "(leak) (triple)"),
        ("(= (a) 0.5) (= (b) 0)", "(swap) (halve)"),
        ("(= (a) 1)", "(both)"),
        ("(= (unset) 0)", "(define) (raise)"),
        ("(open)", "(either)"),
        ("(= (a) 0.2)", "0: (drip)\n0: (drip)"),
    ] {
        assert_eq!(verdict(goal, "", plan), plan.matches('(').count().to_string(), "{plan}");
    }
    assert_eq!(
        verdict("(> (a) 0.3)", "", "(drip) (drip) (drip)"),
        "the goal (> (a) 0.3) does not hold at the end"
    );
}

#[test]
fn a_metric_is_evaluated_at_the_end_and_negated_if_more_is_better() {
    assert_eq!(
        verdict("", "(:metric minimize (+ (* 2 (total-time)) (a) (b)))", "(drip) (drip)"),
        "5.2"
    );
    assert_eq!(verdict("", "(:metric maximize (a))", "(drip)"), "-0.1");
    assert_eq!(
        verdict("", "(:metric minimize (unset))", "(drip)"),
        "the metric has no value at the end"
    );
}

#[test]
fn what_has_no_value_or_no_one_meaning_makes_a_plan_invalid() {
    for (plan, flaw) in [
        ("(raise)", "has the effect (increase (unset) 1), which gives no value"),
        ("(divide)", "which gives no value"),
        ("(deny)", "needs (not (> (unset) 0))"),
        ("(clash)", "changes (a) in two ways at once"),
        ("0: (drip)\n0: (triple)", "sets (a), which (drip) increases or decreases"),
        ("0: (square)\n0: (leak)", "depends on (b), which (square) sets"),
        (&"(square)".repeat(40), "too large to evaluate"),
    ] {
        assert!(verdict("", "", plan).contains(flaw), "{}", verdict("", "", plan));
    }
}
