//! Decoupled search beside blind search, on random tasks that have a centre and several leaves.

use bdl_ground::{Limits, ground};
use bdl_pddl::{Domain, Problem, Verdict, validate};
use bdl_search::{Ending, Planner};
use bdl_source::Source;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

/// The first two variables are the centre, and the next two are one leaf. The others are a leaf each.
const PARTS: [&[u32]; 4] = [&[0, 1], &[2, 3], &[4], &[5]];
const VALUES: u32 = 4;

#[test]
fn decoupled_search_finds_cheapest_plans() {
    let (mut long_plans, mut proofs) = (0, 0);
    for seed in 0..1000 {
        let (domain_text, problem_text) = random_fork(&mut ChaCha8Rng::seed_from_u64(seed));
        let context = format!("seed {seed}\n{domain_text}\n{problem_text}");
        let domain = Domain::parse(&domain_text).expect(&context);
        let problem = Problem::parse(&domain, &problem_text).expect(&context);
        let Ok(task) = ground(&domain, &problem, Limits::default()) else { continue };
        let [blind, decoupled, unpruned] = ["blind", "decoupled", "fork"].map(|name| {
            let plan = match name.parse::<Planner>().unwrap().solve(&task, |_| true).0 {
                Ending::Unsolvable => return None,
                Ending::Solved(plan) => plan,
                ending => panic!("{name}: {ending:?} on {context}"),
            };
            long_plans += usize::from(name == "fork" && plan.len() >= 10);
            let text: String = plan.iter().map(|&it| task.show(it, &domain, &problem)).collect();
            match validate(&domain, &problem, &Source::new("plan", &text)) {
                Verdict::Valid { cost, .. } => Some(cost),
                flaw => panic!("{name}: {flaw:?} in {text} on {context}"),
            }
        });
        assert_eq!([decoupled, unpruned], [blind; 2], "{context}");
        proofs += usize::from(blind.is_none());
    }
    assert!(long_plans > 50 && proofs > 10, "{long_plans} long plans, {proofs} proofs");
}

#[test]
fn the_states_of_leaves_are_not_multiplied_out() {
    let domain = "(define (domain post) (:constants here there)
        (:predicates (van ?place) (at ?letter ?place) (in ?letter))
        (:action drive :parameters (?from ?to) :precondition (van ?from)
          :effect (and (not (van ?from)) (van ?to)))
        (:action load :parameters (?letter ?place) :precondition (and (van ?place) (at ?letter ?place))
          :effect (and (not (at ?letter ?place)) (in ?letter)))
        (:action unload :parameters (?letter ?place) :precondition (and (van ?place) (in ?letter))
          :effect (and (not (in ?letter)) (at ?letter ?place))))";
    let letters = |form: &str| (0..20).map(|it| form.replace('#', &it.to_string())).collect();
    let [names, initial, goal]: [String; 3] = ["l# ", "(at l# there)", "(at l# here)"].map(letters);
    let problem = format!(
        "(define (problem p) (:objects {names}) (:init (van here) {initial}) (:goal (and {goal})))"
    );
    let domain = Domain::parse(domain).unwrap();
    let problem = Problem::parse(&domain, &problem).unwrap();
    let task = ground(&domain, &problem, Limits::default()).unwrap();
    let (ending, statistics) = "decoupled".parse::<Planner>().unwrap().solve(&task, |_| true);
    assert!(matches!(ending, Ending::Solved(plan) if plan.len() == 42));
    assert_eq!(statistics.expansions, 3);
}

fn random_fork(random: &mut ChaCha8Rng) -> (String, String) {
    let costs: &[&[u32]] = &[&[1], &[0, 1], &[0, 0, 2, 3], &[1, 2, 5], &[1, 4, 20]];
    let costs = costs.choose(random).unwrap();
    let fact = |variable: u32, value: u32| format!("(is{variable} v{value})");
    let mut domain = "(define (domain fork) (:constants v0 v1 v2 v3) (:predicates ".to_owned();
    domain.extend(PARTS.concat().iter().map(|variable| format!("(is{variable} ?value)")));
    domain += ")";
    for action in 0..random.random_range(40..90) {
        let part = *PARTS.choose(random).unwrap();
        let (mut needs, mut effects) = (String::new(), String::new());
        let count = random.random_range(1..=part.len());
        for &variable in part.sample(random, count) {
            let old = random.random_range(0..VALUES);
            let new = (old + [1, 1, 1, VALUES - 1].choose(random).unwrap()) % VALUES;
            needs += &fact(variable, old);
            effects += &format!("(not {}) {}", fact(variable, old), fact(variable, new));
        }
        for &variable in PARTS[0] {
            if part != PARTS[0] && random.random_bool(0.6) {
                needs += &fact(variable, random.random_range(0..VALUES));
            }
        }
        let cost = costs.choose(random).unwrap();
        domain += &format!(
            "\n(:action a{action} :precondition (and {needs}) :effect (and {effects} (increase (total-cost) {cost})))"
        );
    }
    let initial: String = PARTS.concat().into_iter().map(|variable| fact(variable, 0)).collect();
    let mut goal = String::new();
    for variable in PARTS.concat() {
        if random.random_bool(0.8) {
            goal += &fact(variable, random.random_range(1..VALUES));
        }
    }
    let problem = format!(
        "(define (problem p) (:init {initial}) (:goal (and {goal})) (:metric minimize (total-cost)))"
    );
    (domain + ")", problem)
}
