//! A macro is applicable only where its two steps are, with the same result and the same cost.
//!
//! The domains are random, and so small that arguments coincide in most bindings. The changed task
//! is written as PDDL and read again, and the validator, which knows nothing of macros, judges both.

use std::iter;

use bdl_pddl::{Condition, Domain, Problem, Step, Verdict, validate};
use bdl_reformulate::{Encoding, Macro, Misfit, Restorer};
use bdl_source::Source;
use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const CASES: u64 = 1500;

/// The first is the domain's constant, and the last has both of two unrelated types.
const OBJECTS: [&str; 4] = ["c", "x", "y", "z"];
const TYPES: [&str; 5] = ["object", "object", "wide", "narrow", "other"];
const PREDICATES: [(&str, usize); 3] = [("flag", 0), ("p", 1), ("q", 2)];

#[test]
fn a_macro_does_what_its_steps_do() {
    let mut seen = Seen::default();
    for seed in 0..CASES {
        check(seed, &mut seen);
    }
    let Seen { distinct, coinciding, contradictions, summed_functions } = seen;
    assert!(distinct > 300 && coinciding > 3000, "{seen:?}");
    assert!(contradictions > 20 && summed_functions > 100, "{seen:?}");
}

/// Shows that the test is not passed by macros that never apply.
#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    distinct: usize,
    coinciding: usize,
    contradictions: usize,
    summed_functions: usize,
}

fn check(seed: u64, seen: &mut Seen) {
    let mut draw = Draw(ChaCha8Rng::seed_from_u64(seed));
    let texts = [draw.domain(), draw.problem()];
    let (steps, parameters) = draw.steps();
    let mut original = Checker::read(&texts);
    let encoding = Encoding { macros: vec![steps.clone()], ..Encoding::default() };
    let (mut changed, restorer) = match encoding.apply(&original.domain, &original.problem) {
        Ok(task) => (Some(Checker::read(&task.to_pddl())), task.into_restorer()),
        Err(refusal) if refusal.misfit == Misfit::Contradiction => (None, Restorer::default()),
        Err(refusal) => return assert!(matches!(refusal.misfit, Misfit::Types(_) | Misfit::Costs)),
    };
    seen.contradictions += usize::from(changed.is_none());
    let has_sum = changed.as_ref().is_some_and(|task| task.domain.functions.len() > 3);

    for objects in tuples(&OBJECTS, parameters.len()) {
        let context = || format!("seed {seed}: {steps} on {objects:?}\n{}", texts.concat());
        let bind = |text: String| {
            parameters.iter().zip(&objects).fold(text, |text, (v, object)| text.replace(v, object))
        };
        let long = bind(format!("{}{}", steps.first, steps.then));
        let arguments = objects.iter().map(ToString::to_string).collect();
        let short = Step { action: "one-then-two".into(), arguments };
        let cost = changed.as_mut().and_then(|task| task.cost(&short.to_string(), None));
        let are_distinct = objects.iter().all_unique() && !objects.contains(&OBJECTS[0]);
        if cost.is_some() || are_distinct {
            assert_eq!(cost, original.cost(&long, None), "{}", context());
        }
        let Some(changed) = changed.as_mut().filter(|_| cost.is_some()) else { continue };
        assert_eq!(restorer.restore([short.clone()]).iter().join(""), long);
        // The two tasks number their predicates and objects alike.
        for fact in original.all_facts.clone() {
            let after = changed.cost(&short.to_string(), Some(&fact));
            assert_eq!(after, original.cost(&long, Some(&fact)), "{fact:?} in {}", context());
        }
        *if are_distinct { &mut seen.distinct } else { &mut seen.coinciding } += 1;
        seen.summed_functions += usize::from(has_sum);
    }
}

struct Checker {
    domain: Domain,
    problem: Problem,
    all_facts: Vec<Condition>,
}

impl Checker {
    fn read([domain, problem]: &[String; 2]) -> Self {
        let domain = Domain::parse(domain).expect(domain);
        let problem = Problem::parse(&domain, problem).expect(problem);
        Self { all_facts: problem.goal.conjuncts().to_vec(), domain, problem }
    }

    /// The cost of some steps, if they can be taken and make the fact true.
    fn cost(&mut self, steps: &str, fact: Option<&Condition>) -> Option<f64> {
        self.problem.goal = fact.cloned().unwrap_or_default();
        match validate(&self.domain, &self.problem, &Source::new("", steps)) {
            Verdict::Valid { cost, .. } => Some(cost),
            Verdict::Invalid(_) => None,
            Verdict::Unchecked(error) => panic!("{error}"),
        }
    }
}

fn tuples<'a>(items: &[&'a str], length: usize) -> Vec<Vec<&'a str>> {
    iter::repeat_n(items.iter().copied(), length).multi_cartesian_product().collect()
}

fn ground(symbols: &[(&str, usize)]) -> Vec<String> {
    let all = |&(name, arity): &(&str, usize)| {
        tuples(&OBJECTS, arity).iter().map(|it| format!("({name} {})", it.join(" "))).collect_vec()
    };
    symbols.iter().flat_map(all).collect()
}

struct Draw(ChaCha8Rng);

impl Draw {
    fn domain(&mut self) -> String {
        format!(
            "(define (domain random) (:types narrow - wide wide other) (:constants c - narrow)
               (:predicates (flag) (p ?a) (q ?a ?b)) (:functions (f ?a) (g ?a ?b))\n{}\n{})\n",
            self.action("one"),
            self.action("two")
        )
    }

    fn action(&mut self, name: &str) -> String {
        let [a, b] = [self.pick(&TYPES), self.pick(&TYPES)];
        let mut precondition = self.literals(0..3);
        if self.0.random_bool(0.15) {
            precondition += self.pick(&["(= ?a ?b)", "(not (= ?a ?b))", "(not (= ?b c))"]);
        }
        let costs = ["0", "0.1", "0.2", "3", "(f ?a)", "(g ?a ?b)", "(g ?b ?b)", "(g c ?a)"];
        format!(
            "(:action {name} :parameters (?a - {a} ?b - {b}) :precondition (and {precondition})
               :effect (and {} (increase (total-cost) {})))",
            self.literals(1..5),
            self.pick(&costs)
        )
    }

    fn literals(&mut self, count: std::ops::Range<usize>) -> String {
        let count = self.0.random_range(count);
        let literal = |_| {
            let (name, arity) = self.pick(&[&PREDICATES[..], &PREDICATES[1..]].concat());
            let terms = (0..arity).map(|_| self.pick(&["?a", "?b", "?a", "?b", "c"])).join(" ");
            let atom = format!("({name} {terms})");
            if self.0.random_bool(0.45) { format!("(not {atom})") } else { atom }
        };
        (0..count).map(literal).join(" ")
    }

    /// Its goal lists all facts that there are.
    fn problem(&mut self) -> String {
        let facts = ground(&PREDICATES);
        let mut init = facts.iter().filter(|_| self.0.random_bool(0.6)).join(" ");
        for function in ground(&[("f", 1), ("g", 2)]) {
            if self.0.random_bool(0.9) {
                init += &format!(" (= {function} {})", self.pick(&[0.0, 0.7, 1.0, 5.0]));
            }
        }
        let metric = self.pick(&["", "(:metric minimize (total-cost))"]);
        format!(
            "(define (problem random) (:objects x - narrow y - wide z - (either narrow other))
               (:init {init}) (:goal (and {})) {metric})",
            facts.join(" ")
        )
    }

    /// A macro, and its parameters.
    fn steps(&mut self) -> (Macro, Vec<&'static str>) {
        let [k, l] = ["?k", self.pick(&["?l", "?l", "?l", "?k"])];
        let [m, n] = [self.pick(&[k, l, "?m"]), self.pick(&[k, l, "?m", "?n"])];
        let [first, then] =
            [format!("(one {k} {l})"), format!("(two {m} {n})")].map(|it| it.parse().unwrap());
        (Macro { first, then }, [k, l, m, n].into_iter().unique().collect())
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        *items.choose(&mut self.0).unwrap()
    }
}
