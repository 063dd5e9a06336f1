//! The optimal planners on numeric tasks that no generator draws.

use bdl_ground::{GroundError, Limits, ground_numeric};
use bdl_pddl::{Domain, Problem, Verdict, validate};
use bdl_search::{Ending, Planner};
use bdl_source::Source;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

#[derive(Debug, PartialEq)]
enum Answer {
    Cost(f64),
    Unsolvable,
    Unsupported,
}

/// What `blind` and `hmax` agree on. An action is its precondition, its effect and its cost.
#[track_caller]
fn answer(actions: &[[&str; 3]], init: &str, goal: &str) -> Answer {
    let action = |(at, [condition, effect, cost]): (usize, &[&str; 3])| {
        format!(
            "(:action a{at} :parameters () :precondition (and {condition})
                :effect (and {effect} (increase (total-cost) {cost})))"
        )
    };
    let actions: String = actions.iter().enumerate().map(action).collect();
    let domain = format!(
        "(define (domain d) (:predicates (p) (q) (done)) (:functions (x) (y) (total-cost)) {actions})"
    );
    let problem = format!(
        "(define (problem p) (:domain d) (:init (= (total-cost) 0) {init}) (:goal (and {goal}))
            (:metric minimize (total-cost)))"
    );
    let case = format!("{domain}\n{problem}");
    let domain = Domain::parse(&domain).unwrap();
    let problem = Problem::parse(&domain, &problem).unwrap();
    let task = match ground_numeric(&domain, &problem, Limits::default()) {
        Err(GroundError::Unsolvable) => return Answer::Unsolvable,
        task => task.unwrap(),
    };
    let [blind, hmax] = ["blind", "hmax"].map(|planner| {
        match planner
            .parse::<Planner>()
            .unwrap()
            .solve_numeric(&task, |it| it.expansions < 100_000)
            .0
        {
            Ending::Solved(plan) => {
                let plan: String =
                    plan.iter().map(|&it| task.show(it, &domain, &problem)).collect();
                match validate(&domain, &problem, &Source::new("plan", plan)) {
                    Verdict::Valid { cost, .. } => Answer::Cost(cost),
                    verdict => panic!("{planner}: {verdict:?}\n{case}"),
                }
            }
            Ending::Unsolvable => Answer::Unsolvable,
            Ending::Unsupported(_) => Answer::Unsupported,
            ending => panic!("{planner}: {ending:?}\n{case}"),
        }
    });
    assert_eq!(blind, hmax, "{case}");
    blind
}

#[test]
fn a_reset_is_paid_for_once() {
    let actions = [
        ["", "(q)", "1"],
        ["(q)", "(p) (assign (x) 0)", "10"],
        ["(p)", "(increase (x) 1)", "1"],
        ["(>= (x) 1)", "(done)", "0"],
        ["", "(done)", "15"],
    ];
    assert_eq!(answer(&actions, "(= (x) -100)", "(done)"), Answer::Cost(12.0));
}

#[test]
fn rounding_errors_do_not_add_up() {
    let thirds = [["(< (x) 199.9)", "(increase (x) (/ 1 3))", "1"]];
    assert_eq!(answer(&thirds, "(= (x) 0)", "(>= (x) 200)"), Answer::Cost(600.0));
    assert_eq!(answer(&thirds, "(= (x) 0)", "(= (* 3600 (x)) 3600)"), Answer::Cost(3.0));
    let tenths = [["(< (x) 1000000000.95)", "(increase (x) 0.1)", "1"]];
    assert_eq!(answer(&tenths, "(= (x) 1000000000)", "(= (x) 1000000001)"), Answer::Cost(10.0));
}

#[test]
fn huge_costs_keep_their_order() {
    let actions = [
        ["(>= (x) 0)", "(done)", "90000000000000"],
        ["(< (x) 1)", "(p) (increase (x) 1)", "20000000000000"],
        ["(p)", "(done)", "1"],
    ];
    assert_eq!(answer(&actions, "(= (x) 0)", "(done)"), Answer::Cost(2e13 + 1.0));
}

#[test]
fn an_undefined_amount_stops_an_action_though_nothing_reads_the_result() {
    let actions = [["", "(assign (y) 1)", "1"], ["", "(done) (increase (x) (y))", "1"]];
    assert_eq!(answer(&actions, "(= (x) 0)", "(done)"), Answer::Cost(2.0));
}

#[test]
fn a_reward_is_refused_even_where_the_goal_comes_before_it() {
    let actions = [
        ["(< (x) 3)", "(increase (x) 1)", "1"],
        ["(not (p)) (>= (x) 2)", "(p)", "(* -10 (x))"],
        ["", "(done)", "1"],
    ];
    assert_eq!(answer(&actions, "(= (x) 0)", "(done)"), Answer::Unsupported);
}

#[test]
fn a_cost_that_the_actions_keep_from_being_negative_is_accepted() {
    // As in tpp: `x` is bought, `y` is on sale, and 7 are wanted.
    let actions = [
        ["(> (y) (- 7 (x)))", "(decrease (y) (- 7 (x))) (assign (x) 7)", "(* 1.3 (- 7 (x)))"],
        ["(<= (y) (- 7 (x)))", "(increase (x) (y)) (assign (y) 0)", "(* 2 (y))"],
        ["(< (y) 1)", "(increase (y) 5)", "0.4"],
    ];
    assert_eq!(answer(&actions, "(= (x) 0) (= (y) 5)", "(>= (x) 7)"), Answer::Cost(13.0));
}

#[test]
fn hmax_agrees_with_blind_search_on_random_tasks() {
    let conditions = ["", "", "(p)", "(q)", "(not (p))", "(>= (x) 2)", "(> (y) (x))", "(<= (y) 0)"];
    let atoms = ["", "(p)", "(q)", "(not (p))", "(when (> (x) 0) (q))"];
    // Each with a condition that keeps the values within bounds.
    let changes = [
        ["", ""],
        ["(< (x) 6)", "(increase (x) 1)"],
        ["(< (x) 6)", "(increase (x) 2.5)"],
        ["(>= (y) 1)", "(decrease (y) 1)"],
        ["(< (y) 6)", "(increase (y) 1)"],
        ["(< (x) 6) (>= (y) 0)", "(increase (x) (y))"],
        ["", "(assign (x) 0)"],
        ["", "(assign (x) 2)"],
        ["", "(assign (y) 3)"],
    ];
    // The last three can be negative, so they try the proofs that A* checks in debug builds.
    let costs =
        ["0", "1", "1", "1", "3", "3", "10", "10", "(y)", "(x)", "(- 3 (y))", "(- (y) (x))"];
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut solved = 0;
    for _ in 0..10_000 {
        let mut action = || {
            let [bound, change] = changes.choose(&mut random).unwrap();
            let [condition, atom, cost] =
                [&conditions[..], &atoms, &costs].map(|all| all.choose(&mut random).unwrap());
            [format!("{condition} {bound}"), format!("{atom} {change}"), cost.to_string()]
        };
        let actions: Vec<_> = (0..7).map(|_| action()).collect();
        let actions: Vec<_> = actions.iter().map(|it| it.each_ref().map(String::as_str)).collect();
        let x = ["", "(= (x) -30)", "(= (x) 0)"].choose(&mut random).unwrap();
        let init = format!("{x} (= (y) {})", random.random_range(0..3));
        let goal =
            ["(>= (x) 3)", "(q) (>= (x) 5)", "(= (+ (x) (y)) 6)"].choose(&mut random).unwrap();
        solved += usize::from(matches!(answer(&actions, &init, goal), Answer::Cost(_)));
    }
    assert!(solved > 1000, "{solved}");
}
