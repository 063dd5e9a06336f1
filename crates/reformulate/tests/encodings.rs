//! Encoding files, what they do to a task, and learning them from plans.

use std::convert::Infallible;

use bdl_pddl::{Domain, Problem, Step, read_plan};
use bdl_reformulate::{
    Candidate, Encodings, Example, Reformulation, learn_entanglements, learn_macros,
    unfit_for_macros,
};
use bdl_source::Source;
use itertools::Itertools;

const DOMAIN: &str = "\
(define (domain post) (:requirements :typing :action-costs)
  (:types van parcel - thing town)
  (:predicates (at ?x - thing ?t - town) (in ?p - parcel ?v - van))
  (:functions (toll ?from ?to - town))
  (:action drive :parameters (?v - van ?from ?to - town) :precondition (at ?v ?from)
    :effect (and (not (at ?v ?from)) (at ?v ?to) (increase (total-cost) (toll ?from ?to))))
  (:action load :parameters (?p - parcel ?v - van ?t - town) :precondition (and (at ?v ?t) (at ?p ?t))
    :effect (and (not (at ?p ?t)) (in ?p ?v) (increase (total-cost) 1)))
  (:action unload :parameters (?p - parcel ?v - van ?t - town) :precondition (and (at ?v ?t) (in ?p ?v))
    :effect (and (not (in ?p ?v)) (at ?p ?t) (increase (total-cost) 1)))
  (:action tip :parameters (?v - van ?t - town) :precondition (at ?v ?t)
    :effect (forall (?p - parcel) (when (in ?p ?v) (and (not (in ?p ?v)) (at ?p ?t))))))";

const PROBLEM: &str = "\
(define (problem monday) (:domain post)
  (:objects v w - van p q - parcel ash elm oak - town)
  (:init (at v ash) (at w oak) (at p ash) (at q oak)
         (= (toll ash elm) 2) (= (toll oak elm) 3) (= (toll elm oak) 3))
  (:goal (and (at p elm) (at q elm))) (:metric minimize (total-cost)))";

/// The two vans take turns, so no step follows the one that it depends on.
const PLAN: &str = "(load p v ash) (load q w oak) (drive v ash elm) (drive w oak elm)
                    (unload p v elm) (unload q w elm)";

const DETOUR: &str = "(load p v ash) (drive v ash elm) (unload p v elm) (drive v elm oak)
                      (load q w oak) (unload q w oak) (load q w oak) (drive w oak elm) (unload q w elm)";

fn task() -> (Domain, Problem) {
    let domain = Domain::parse(DOMAIN).unwrap();
    let problem = Problem::parse(&domain, PROBLEM).unwrap();
    (domain, problem)
}

fn apply(fields: &str) -> Result<Reformulation, String> {
    let text = format!(r#"{{"encoding_version": 1, "domains": {{"Post": {{{fields}}}}}}}"#);
    let file = Encodings::parse(&Source::new("e.json", text)).map_err(|error| error.to_string())?;
    assert_eq!(Encodings::parse(&Source::new("", file.to_json())).as_ref(), Ok(&file));
    let (domain, problem) = task();
    file.get(&domain.name).unwrap().apply(&domain, &problem).map_err(|error| error.to_string())
}

fn examples(plans: &[&str]) -> Vec<Example> {
    let (domain, problem) = task();
    let example = |plan: &&str| Example::new(domain.clone(), problem.clone(), &steps(plan));
    plans.iter().map(example).collect()
}

fn steps(plan: &str) -> Vec<Step> {
    read_plan(plan, |_| false).unwrap()
}

fn show<T: std::fmt::Display>(candidates: &[Candidate<T>]) -> String {
    let line = |Candidate { change, support, steps, rejection }: &Candidate<T>| {
        let verdict = rejection.as_ref().map_or("used".into(), ToString::to_string);
        format!("{change}: {support} of {steps}, {verdict}")
    };
    candidates.iter().map(line).join("\n")
}

#[test]
fn a_macro_inherits_entanglements_and_gets_the_sum_of_its_costs() {
    let task = apply(
        r#""macros": [{"first": "(drive ?v ?a ?b)", "then": "(UNLOAD ?p ?v ?b)"}],
           "entanglements": [{"action": "(load ?p ?v ?t)", "atom": "(at ?p ?t)", "in": "init"},
                             {"action": "(unload ?x ?y ?z)", "atom": "(at ?x ?z)", "in": "goal"}]"#,
    );
    insta::assert_snapshot!(task.unwrap().to_pddl().concat());
}

#[test]
fn a_macro_may_be_a_step_of_a_later_one() {
    let task = apply(
        r#""macros": [{"first": "(drive ?v ?a ?b)", "then": "(unload ?p ?v ?b)"},
                      {"first": "(load ?p ?v ?a)", "then": "(drive-then-unload ?v ?a ?b ?p)"}]"#,
    );
    let plan = steps("(load-then-drive-then-unload p v ash elm) (drive-then-unload v)");
    assert_eq!(
        task.unwrap().into_restorer().restore(plan),
        steps("(load p v ash) (drive v ash elm) (unload p v elm) (drive-then-unload v)")
    );
}

#[test]
fn what_does_not_fit_is_refused_with_its_reason() {
    let macros = [
        ["(fly ?v)", "(unload ?p ?v ?t)"],
        ["(drive ?v ?a)", "(unload ?p ?v ?t)"],
        ["(drive ?v ?a ?b)", "(tip ?v ?b)"],
        ["(drive ?v ?a ?b)", "(unload ?v ?p ?b)"],
        ["(drive ?v ?a ?b)", "(unload ?p ?v ?a)"],
        ["(drive ?v ?a ?b)", "(drive ?v ?b ?c)"],
        ["(drive ?v ?a ?b) (and)", "(unload ?p ?v ?b)"],
    ]
    .map(|[first, then]| format!(r#""macros": [{{"first": "{first}", "then": "{then}"}}]"#));
    let entanglements = [r#""in": "goal""#, r#""by": "init""#].map(|anchor| {
        format!(r#""entanglements": [{{"action": "(tip ?v ?t)", "atom": "(at ?v ?t)", {anchor}}}]"#)
    });
    let mut refusals = macros.iter().chain(&entanglements).map(|fields| apply(fields).unwrap_err());
    let newer = Source::new("e.json", r#"{"encoding_version": 2, "rules": []}"#);
    let newer = Encodings::parse(&newer).unwrap_err();
    insta::assert_snapshot!(format!("{}\n{newer}", refusals.join("\n")));
}

#[test]
fn macros_are_found_in_interleaved_plans() {
    let tried = learn_macros(&examples(&[PLAN]), &[], 3);
    assert_eq!(show(&tried), "(drive ?v ?from ?to) then (unload ?p ?v ?to): 4 of 6, used");
    let unfit = unfit_for_macros(&task().0).iter().join("\n");
    assert_eq!(unfit, "`tip` has a conditional or quantified effect");
}

#[test]
fn an_entanglement_with_exceptions_must_leave_the_tasks_solvable() {
    let learn = |flaws, new_plan: Option<&str>| {
        let mut examples = examples(&[PLAN, PLAN, PLAN, PLAN, DETOUR]);
        let tried = learn_entanglements(&mut examples, flaws, |tasks| {
            let plans = tasks.iter().map(|_| new_plan.map(steps)).collect();
            Ok::<_, Infallible>(plans)
        });
        show(&tried.unwrap())
    };
    let cases = [
        ("without exceptions", learn(0.0, None)),
        ("the planner fails", learn(0.2, None)),
        ("the planner finds the direct plan", learn(0.2, Some(PLAN))),
    ];
    insta::assert_snapshot!(cases.map(|(case, tried)| format!("{case}:\n{tried}")).join("\n\n"));
}
