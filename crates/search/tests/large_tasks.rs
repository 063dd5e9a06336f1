//! The effort of the agile planners grows only with the length of the plan if a task is easy.

use bdl_ground::{Limits, ground};
use bdl_pddl::{Domain, Problem, Verdict, validate};
use bdl_search::{Ending, Planner};
use bdl_source::Source;

const BALLS: u64 = 300;

const DOMAIN: &str = "(define (domain balls) (:types ball room hand)
  (:predicates (in ?r - room) (at ?b - ball ?r - room) (free ?h - hand) (holds ?h - hand ?b - ball))
  (:action go :parameters (?from ?to - room) :precondition (in ?from)
    :effect (and (not (in ?from)) (in ?to)))
  (:action take :parameters (?b - ball ?r - room ?h - hand)
    :precondition (and (in ?r) (at ?b ?r) (free ?h))
    :effect (and (holds ?h ?b) (not (at ?b ?r)) (not (free ?h))))
  (:action put :parameters (?b - ball ?r - room ?h - hand) :precondition (and (in ?r) (holds ?h ?b))
    :effect (and (at ?b ?r) (free ?h) (not (holds ?h ?b)))))";

#[test]
fn many_alike_objects_take_a_few_expansions_each() {
    let all = |write: fn(u64) -> String| (0..BALLS).map(write).collect::<String>();
    let problem = format!(
        "(define (problem p) (:objects a b - room left right - hand {} - ball)
           (:init (in a) (free left) (free right) {}) (:goal (and {})))",
        all(|ball| format!(" ball{ball}")),
        all(|ball| format!("(at ball{ball} a)")),
        all(|ball| format!("(at ball{ball} b)")),
    );
    let domain = Domain::parse(DOMAIN).unwrap();
    let problem = Problem::parse(&domain, &problem).unwrap();
    let task = ground(&domain, &problem, Limits::default()).unwrap();
    for name in ["bfws", "lama", "lama(lookahead=false)"] {
        let planner: Planner = name.parse().unwrap();
        let (ending, _) = planner.solve(&task, |so_far| so_far.expansions < 20 * BALLS);
        let Ending::Solved(plan) = ending else { panic!("{name}: {ending:?}") };
        let plan: String = plan.iter().map(|&it| task.show(it, &domain, &problem)).collect();
        let verdict = validate(&domain, &problem, &Source::new("plan", &plan));
        assert!(matches!(verdict, Verdict::Valid { .. }), "{name}: {verdict:?}");
    }
}
