//! Every planner on small random ADL tasks, judged by the validator, which shares no code with them.

use bdl_ground::{GroundError, Limits, ground};
use bdl_pddl::{Domain, Flaw, Problem, Verdict, validate};
use bdl_search::{Ending, Planner};
use bdl_source::Source;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const TASKS: u64 = 2000;
const OBJECTS: [&str; 2] = ["a", "b"];
const ACTIONS: usize = 3;

/// Plans up to this length are all tried.
const HORIZON: usize = 3;

const COMPLETE: &[&str] = &[
    "blind",
    "blind(symmetries=true, stubborn=true)",
    "lmcut(symmetries=true)",
    "bfws(symmetries=true, stubborn=true)",
    "blind(h2=true)",
    "lmcut(h2=true, symmetries=true)",
    "bfws-pruned",
    "scp",
    "scp(partial=1)",
    "hmax(partial=3)",
    "decoupled",
    "symbolic",
    "bdd",
    "hmax",
    "lmcut",
    "astar(heuristic=hadd)",
    "gbfs-ff",
    "gbfs(heuristic=lmcut, helpful=true, costs=real)",
    "lazy-ff",
    "width",
    "bfws",
    "lama",
    "lama-pruned",
    "lama(lookahead=false, novelty=false, costs=real)",
];
const INCOMPLETE: [&str; 3] =
    ["hc(restarts=3)", "hc(heuristic=ff, helpful=true, restarts=3)", "ehc"];

#[test]
fn planners_agree_with_exhaustive_search() {
    let (mut long_plans, mut proofs) = (0, 0);
    for seed in 0..TASKS {
        let (domain_text, problem_text) = Writer::new(seed).task();
        let domain = Domain::parse(&domain_text).expect(&domain_text);
        let problem = Problem::parse(&domain, &problem_text).expect(&problem_text);
        let check = |plan: &str| validate(&domain, &problem, &Source::new("plan", plan));
        let known = cheapest(&check, "", HORIZON);
        let context = format!("seed {seed}, known cost {known:?}\n{domain_text}\n{problem_text}");
        let task = match ground(&domain, &problem, Limits::default()) {
            Err(GroundError::Unsolvable) if known.is_none() => continue,
            task => task.expect(&context),
        };

        // Blind search comes first, and sets the optimal cost that the others must match.
        let mut optimal = None;
        for name in COMPLETE.iter().copied().chain(INCOMPLETE) {
            let planner: Planner = name.parse().unwrap();
            let cost = match planner.solve(&task, |_| true).0 {
                Ending::GaveUp if INCOMPLETE.contains(&name) => continue,
                Ending::GaveUp => panic!("{name} gave up on {context}"),
                Ending::Unsupported(feature) => panic!("{name} does not take {feature}"),
                Ending::Unsolvable => None,
                Ending::Solved(plan) => {
                    let text: String =
                        plan.iter().map(|&each| task.show(each, &domain, &problem)).collect();
                    let cost: u32 = plan.iter().map(|&each| task.costs[each as usize]).sum();
                    let cost = f64::from(cost) / f64::from(task.cost_scale);
                    let expected = Verdict::Valid { cost, length: plan.len() };
                    assert_eq!(check(&text), expected, "{name}: {text} on {context}");
                    long_plans += usize::from(name == "blind" && plan.len() > 1);
                    Some(cost)
                }
            };
            let optimal = *optimal.get_or_insert(cost);
            assert_eq!(cost.is_some(), optimal.is_some(), "{name} on {context}");
            if planner.is_optimal() {
                assert_eq!(cost, optimal, "{name} on {context}");
                assert!(
                    cost.unwrap_or(f64::MAX) <= known.unwrap_or(f64::MAX),
                    "{name} on {context}"
                );
            }
        }
        proofs += usize::from(optimal == Some(None));
    }
    assert!(long_plans > 50 && proofs > 30, "{long_plans} long plans, {proofs} proofs by search");
}

/// The cost of the cheapest plan that extends `prefix` by at most `steps`.
fn cheapest(check: &dyn Fn(&str) -> Verdict, prefix: &str, steps: usize) -> Option<f64> {
    match check(prefix) {
        Verdict::Valid { cost, .. } => return Some(cost),
        Verdict::Invalid(Flaw { step: None, .. }) if steps > 0 => {}
        _ => return None,
    }
    let arguments = OBJECTS.into_iter().flat_map(|x| OBJECTS.map(|y| (x, y)));
    let actions = arguments.flat_map(|pair| (0..ACTIONS).map(move |action| (action, pair)));
    let longer = actions.map(|(action, (x, y))| format!("{prefix}(act{action} {x} {y})"));
    longer.filter_map(|plan| cheapest(check, &plan, steps - 1)).min_by(f64::total_cmp)
}

/// Writes tasks in which `at` and `on` often, but not always, form mutex groups.
struct Writer {
    random: ChaCha8Rng,
    terms: Vec<String>,
    /// The derived predicates that a condition may use, and those that it may negate.
    derived: [&'static [&'static str]; 2],
}

impl Writer {
    fn new(seed: u64) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed), terms: Vec::new(), derived: [&[], &[]] }
    }

    fn task(mut self) -> (String, String) {
        let mut domain = String::from(
            "(define (domain random) (:constants a b)
  (:predicates (p ?x) (q ?x) (at ?x) (on ?x ?y) (fixed ?x ?y) (low ?x) (high ?x))",
        );
        self.terms = ["a", "b", "?x"].map(String::from).into();
        self.derived = [&["low"], &[]];
        domain += &format!("\n  (:derived (low ?x) {})", self.condition(2, true));
        self.derived = [&["low", "high"], &["low"]];
        domain += &format!("\n  (:derived (high ?x) {})", self.condition(2, true));
        self.derived = [&["low", "high"]; 2];
        self.terms = ["a", "b", "?x", "?x", "?y", "?y"].map(String::from).into();
        for action in 0..ACTIONS {
            let (needs, exchange) = self.exchange();
            let precondition = self.some(1, |this| this.condition(2, true));
            let effects = self.some(2, |this| this.effect(2));
            let cost = ["0", "1", "1", "2.5", "7"].choose(&mut self.random).unwrap();
            domain += &format!(
                "\n  (:action act{action} :parameters (?x ?y) :precondition (and {needs} {precondition})
    :effect (and {exchange} {effects} (increase (total-cost) {cost})))"
            );
        }
        self.terms = OBJECTS.map(String::from).into();
        let facts = self.some(2, Self::atom) + &self.some(3, Self::static_atom);
        let target = ["(at b)", "(on a b)", "(on b b)", "(p b)"].choose(&mut self.random).unwrap();
        let goal = target.to_string() + &self.some(2, |this| this.condition(1, true));
        let problem = format!(
            "(define (problem random) (:init (at a) (p a) (on a a) (on b a) {facts}) (:goal (and {goal}))
  (:metric minimize (total-cost)))"
        );
        (domain + ")", problem)
    }

    fn some(&mut self, most: usize, mut one: impl FnMut(&mut Self) -> String) -> String {
        (0..self.random.random_range(0..=most)).map(|_| one(self)).collect()
    }

    fn term(&mut self) -> String {
        self.terms.choose(&mut self.random).unwrap().clone()
    }

    fn atom(&mut self) -> String {
        match *["p", "p", "q", "q", "at", "on"].choose(&mut self.random).unwrap() {
            "on" => format!("(on {} {})", self.term(), self.term()),
            name => format!("({name} {})", self.term()),
        }
    }

    fn static_atom(&mut self) -> String {
        format!("(fixed {} {})", self.term(), self.term())
    }

    /// An atom, and effects that replace it by another.
    fn exchange(&mut self) -> (String, String) {
        let [old, new] = match self.random.random_range(0..3) {
            0 => [(); 2].map(|()| format!("(at {})", self.term())),
            1 => [(); 2].map(|()| format!("(on ?x {})", self.term())),
            _ => [(); 2].map(|()| self.atom()),
        };
        (old.clone(), format!("(not {old}) {new}"))
    }

    fn condition(&mut self, depth: u32, positive: bool) -> String {
        let inner = |this: &mut Self| this.condition(depth - 1, positive);
        match self.random.random_range(0..if depth == 0 { 6 } else { 13 }) {
            0..3 => self.atom(),
            3 => self.static_atom(),
            4 => format!("(= {} {})", self.term(), self.term()),
            5 => match self.derived[usize::from(!positive)].choose(&mut self.random) {
                Some(name) => format!("({name} {})", self.term()),
                None => self.atom(),
            },
            6 | 7 => format!("(not {})", self.condition(depth - 1, !positive)),
            8 => format!("(and {} {})", inner(self), inner(self)),
            9 => format!("(or {} {})", inner(self), inner(self)),
            10 => format!("(imply {} {})", self.condition(depth - 1, !positive), inner(self)),
            11 => self.quantified("exists", depth, inner),
            _ => self.quantified("forall", depth, inner),
        }
    }

    fn effect(&mut self, depth: u32) -> String {
        let inner = |this: &mut Self| this.effect(depth - 1);
        match self.random.random_range(0..if depth == 0 { 3 } else { 7 }) {
            0 | 1 => self.atom(),
            2 => format!("(not {})", self.atom()),
            3 | 4 => format!("(when {} {})", self.condition(1, true), inner(self)),
            5 => {
                let (needs, exchange) = self.exchange();
                format!("(when {needs} (and {exchange}))")
            }
            _ => self.quantified("forall", depth, inner),
        }
    }

    fn quantified(
        &mut self,
        keyword: &str,
        depth: u32,
        body: impl Fn(&mut Self) -> String,
    ) -> String {
        let variable = format!("?v{depth}");
        self.terms.extend([variable.clone(), variable.clone()]);
        let body = body(self);
        self.terms.truncate(self.terms.len() - 2);
        format!("({keyword} ({variable}) {body})")
    }
}
