//! The forms of a plan, and steps that share a time.

use bdl_pddl::{Domain, Problem, Verdict, read_plan, validate};
use bdl_source::Source;

const DOMAIN: &str = "(define (domain stage)
  (:predicates (lit ?l) (wired ?l ?s) (open) (bright) (cheered))
  (:derived (bright) (exists (?l) (lit ?l)))
  (:action switch-on :parameters (?l ?s) :precondition (wired ?l ?s) :effect (lit ?l))
  (:action switch-off :parameters (?l) :effect (not (lit ?l)))
  (:action raise :precondition (bright) :effect (open))
  (:action bow :effect (when (open) (cheered))))";

const PROBLEM: &str = "(define (problem act) (:domain stage) (:objects red blue s1)
  (:init (wired red s1) (wired blue s1)) (:goal (and (lit red) (lit blue) (open))))";

const PLAN: &str = "(switch-on red s1)\n(switch-on blue s1)\n(raise)\n";

fn verdict(plan: &str) -> Verdict {
    let domain = Domain::parse(DOMAIN).unwrap();
    validate(&domain, &Problem::parse(&domain, PROBLEM).unwrap(), &Source::new("plan", plan))
}

#[test]
fn a_plan_is_read_however_it_is_printed() {
    let domain = Domain::parse(DOMAIN).unwrap();
    let steps = |plan| read_plan(plan, |name| domain.has_action(name));
    for plan in [
        // The competitions, LPG and Blackbox.
        "0: (SWITCH-ON red s1) [1]\r\n1.5: (switch-on blue s1 )\r\n2: (raise) ; done",
        "0: (switch-on red s1) [D:1.00; C:0.10]\n0:(switch-on blue s1)[1]\n2 : (raise) [ 1 ]",
        "Begin plan\n1 (switch-on red s1)\n1 (switch-on blue s1)\n2 (raise)\nEnd plan",
        // FF, without and with its log.
        "step    0: SWITCH-ON RED S1\n        1: SWITCH-ON BLUE S1\n        2: RAISE\n",
        "Cueing down from goal distance:    3 into depth [1]\n      2     [1]\n\n\
         ff: found legal plan as follows\n\nstep    0: SWITCH-ON RED S1\n 1: SWITCH-ON BLUE S1\n \
         2: RAISE\n 3: REACH-GOAL\n\ntime spent:    0.00 seconds searching\n  0.00 seconds total time",
        // Madagascar.
        "STEP 0: switch-on(red,s1) switch-on(blue,s1)\nSTEP 1: raise()\n3 actions in the plan.",
        "STEP 0.9: switch-on(red,s1)\nSTEP 0.10: switch-on(blue,s1) raise()\nSTEP 1:\n",
        // unified-planning.
        "SequentialPlan:\n    switch-on(red, s1)\n    switch-on(blue, s1)\n    raise",
        "TimeTriggeredPlan:\n  0.0: switch-on(red, s1) [1.0]\n  0.0: switch-on(blue, s1)\n  1.0: raise",
        "[switch-on(red, s1), switch-on(blue, s1), raise()]",
        // Fast Downward's log.
        "[t=0.01s, 9 KB] Solution found!\nswitch-on red s1 (1)\nswitch-on blue s1 (1)\nraise  (1)\n\
         [t=0.01s, 9 KB] Plan length: 3 step(s).",
        // What else VAL reads.
        "Time 10\n(switch-on red s1)\nTime 0.5\n(switch-on\n  blue s1) (raise)",
        "2: (raise)\n0:\n(switch-on red s1)\n1: (switch-on blue s1)",
        "\"(switch-on red, s1)\", \"(switch-on blue s1)\", {(raise)}.",
        // People and language models.
        "((switch-on red s1)\n (switch-on blue s1)\n (raise))",
        "1. (switch-on red s1)\n1. `(switch-on blue s1)`\n3) raise",
        "Plan:\n- (switch-on red s1)\n# the other\n* switch-on blue s1\nStep 3: (raise)",
        "Try (raise) last:\n```pddl\n(switch-on red s1)\n(switch-on blue s1)\n(raise)\n```\n(bow) too?",
    ] {
        assert_eq!(verdict(plan), Verdict::Valid { cost: 3.0, length: 3 }, "{plan}");
        assert_eq!(steps(plan), steps(PLAN), "{plan}");
    }
    for empty in ["", "; cost = 0", "SequentialPlan:", "```\n```", "[]"] {
        assert_eq!(steps(empty), Ok(Vec::new()), "{empty}");
    }
}

#[test]
fn nothing_that_could_be_a_step_is_passed_over() {
    for rest in [
        "4:",
        "(switch-off red",
        "switch-off(red",
        "4: switch-off r\u{e9}d",
        "then (switch-off red)",
        "or rather\n(switch-off red)",
        "(switch-off ?l)",
        "```\n(bow)\n```\n```\n(raise)\n```",
    ] {
        assert!(matches!(verdict(&format!("{PLAN}{rest}")), Verdict::Unchecked(_)), "{rest}");
    }
    for rest in ["switch-off red", "switch-off(red)", "4: sing loud", "sing(loud)", "(sing)"] {
        assert!(matches!(verdict(&format!("{PLAN}{rest}")), Verdict::Invalid(_)), "{rest}");
    }
    for no_plan in ["42", "[error] no plan", "\0\0\0"] {
        assert!(matches!(verdict(no_plan), Verdict::Unchecked(_)), "{no_plan}");
    }
}

#[test]
fn steps_that_share_a_time_must_not_interfere() {
    let flaw = |first: &str, second: &str| {
        let plan = format!(
            "0: (switch-on red s1)\n1: ({first})\n1.0: ({second})\n\
             2: (switch-on red s1)\n2: (switch-on blue s1)\n3: (raise)"
        );
        match verdict(&plan) {
            Verdict::Valid { .. } => None,
            Verdict::Invalid(flaw) => Some(flaw),
            Verdict::Unchecked(why) => panic!("{why}"),
        }
    };
    for (a, b, interfere) in [
        ("switch-on blue s1", "switch-on blue s1", false),
        ("switch-off red", "switch-off red", false),
        ("switch-off red", "switch-on blue s1", false),
        ("raise", "raise", false),
        ("switch-off blue", "switch-on blue s1", true),
        // Through an axiom, and through the condition of an effect.
        ("switch-off red", "raise", true),
        ("raise", "bow", true),
    ] {
        for flaw in [flaw(a, b), flaw(b, a)] {
            assert_eq!(flaw.is_some(), interfere, "{a}, {b}");
            assert!(flaw.is_none_or(|it| it.step == Some(3) && it.reason.ends_with("interfere")));
        }
    }
    let too_soon = verdict("0: (switch-on red s1)\n0: (switch-on blue s1)\n0: (raise)");
    assert!(matches!(too_soon, Verdict::Invalid(flaw) if flaw.step == Some(3)));
}
