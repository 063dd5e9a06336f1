//! Mutex pruning and the optimal planners beside blind search, on random tasks with long plans, dead ends,
//! free actions, conditional effects and axioms.

use bdl_ground::{Limits, Task, ground, h2};
use bdl_pddl::{Domain, Problem, Verdict, validate};
use bdl_search::{Ending, Planner};
use bdl_source::Source;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const FLAGS: u32 = 4;

#[test]
fn small_tasks_cost_the_same_as_with_blind_search() {
    let planners = [
        "blind(h2=true)",
        "symbolic",
        "symbolic(direction=forward)",
        "symbolic(direction=backward)",
        "bdd",
        "scp",
        "scp(partial=5)",
        "hmax(partial=1)",
    ];
    let (mut long_plans, mut proofs, mut with_dead_ends, mut regrouped) = (0, 0, 0, 0);
    for (task, length) in (0..900).filter_map(|seed| compare(Writer::new(seed, 4), &planners)) {
        long_plans += usize::from(length >= Some(6));
        proofs += usize::from(length.is_none());
        if let Some(h2::Pruned { task, .. }) = h2::prune(&task) {
            with_dead_ends += usize::from(!task.backward_mutexes.items().is_empty());
            regrouped += usize::from(bdl_symbolic::regrouped(&task).is_some());
        }
    }
    let counts = [long_plans, proofs, with_dead_ends, regrouped];
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

/// These take long enough for steps to be cut short, and for the order of the variables to change.
#[test]
fn larger_tasks_cost_the_same_as_with_blind_search() {
    let results = (0..9).filter_map(|seed| compare(Writer::new(seed, 6), &["symbolic"]));
    assert!(results.filter(|(_, length)| *length >= Some(8)).count() > 2);
}

/// Checks that the planners agree with blind search and that their plans are valid. Returns the
/// task, unless grounding finds it unsolvable, and the length of a cheapest plan.
fn compare(writer: Writer, planners: &[&str]) -> Option<(Task, Option<usize>)> {
    let (domain_text, problem_text) = writer.task();
    let context = format!("{domain_text}\n{problem_text}");
    let domain = Domain::parse(&domain_text).expect(&context);
    let problem = Problem::parse(&domain, &problem_text).expect(&context);
    let task = ground(&domain, &problem, Limits::default()).ok()?;
    let solve = |name: &str| match name.parse::<Planner>().unwrap().solve(&task, |_| true).0 {
        Ending::Unsolvable => None,
        Ending::Solved(plan) => {
            let text: String = plan.iter().map(|&it| task.show(it, &domain, &problem)).collect();
            match validate(&domain, &problem, &Source::new("plan", &text)) {
                Verdict::Valid { cost, length } => Some((cost, length)),
                flaw => panic!("{name}: {flaw:?} in {text} on {context}"),
            }
        }
        ending => panic!("{name}: {ending:?} on {context}"),
    };
    let best = solve("blind");
    for name in planners {
        assert_eq!(solve(name).map(|it| it.0), best.map(|it| it.0), "{name} on {context}");
    }
    Some((task, best.map(|(_, length)| length)))
}

/// Writes tasks in which things move between places, and flags are set and cleared.
struct Writer {
    random: ChaCha8Rng,
    things: u32,
    places: u32,
    /// So many places hold any number of things. The rest hold one, which makes mutex groups overlap.
    roomy: u32,
    has_conditional_effects: bool,
    has_axioms: bool,
}

impl Writer {
    fn new(seed: u64, things: u32) -> Self {
        let [has_conditional_effects, has_axioms] = [4, 5].map(|it| seed.is_multiple_of(it));
        let layouts =
            [[things, things + 1, 0], [things, things + 1, things + 1], [things + 1, 4, 2]];
        let [things, places, roomy] = layouts[seed as usize % layouts.len()];
        let random = ChaCha8Rng::seed_from_u64(seed);
        Self { random, things, places, roomy, has_conditional_effects, has_axioms }
    }

    fn task(mut self) -> (String, String) {
        let Self { things, places, roomy, .. } = self;
        let list = |count, item: fn(u32) -> String| (0..count).map(item).collect::<String>();
        let mut domain = format!(
            "(define (domain random) (:constants {}{}{}) (:predicates (at ?t ?p) (in ?t ?p) (free ?p) (up ?f) (ok))",
            list(self.things, |it| format!("t{it} ")),
            list(self.places, |it| format!("p{it} ")),
            list(FLAGS, |it| format!("f{it} ")),
        );
        let [a, b, c] = [(); 3].map(|()| self.fact());
        domain += &format!("\n(:derived (ok) (or {a} (and {b} {c})))");
        let costs: &[&[u32]] = &[&[1], &[3], &[0, 1], &[0, 0, 2, 3], &[1, 2, 5], &[4, 5, 6, 20]];
        let costs = costs.choose(&mut self.random).unwrap();
        for action in 0..self.random.random_range(3..=6) * things * (things - 1) {
            let (mut needs, mut effects) = self.movement();
            needs += &self.maybe(0.4, Self::condition);
            effects += &self.maybe(0.4, Self::flag);
            if self.has_conditional_effects {
                effects +=
                    &self.maybe(0.2, |it| format!("(when {} {})", it.condition(), it.flag()));
            }
            let cost = costs.choose(&mut self.random).unwrap();
            domain += &format!(
                "\n(:action a{action} :precondition (and {needs}) :effect (and {effects} (increase (total-cost) {cost})))"
            );
        }
        let start = |thing| if roomy == 0 { thing } else { thing % roomy };
        let free = (roomy..places).filter(|&place| (0..things).all(|it| start(it) != place));
        let initial: String = (0..things)
            .map(|it| at(it, start(it), roomy))
            .chain(free.map(|it| format!("(free p{it})")))
            .collect();
        let shift = self.random.random_range(1..self.places);
        let place =
            |thing| at(thing, (thing + shift) % if roomy == 0 { places } else { roomy }, roomy);
        let goal =
            (0..self.random.random_range(things - 2..=things)).map(place).collect::<String>()
                + &self.maybe(0.5, Self::flag);
        let problem = format!(
            "(define (problem random) (:init {initial} (up f0)) (:goal (and {goal})) (:metric minimize (total-cost)))"
        );
        (domain + ")", problem)
    }

    fn maybe(&mut self, chance: f64, write: impl FnOnce(&mut Self) -> String) -> String {
        if self.random.random_bool(chance) { write(self) } else { String::new() }
    }

    fn movement(&mut self) -> (String, String) {
        let [thing, from] =
            [self.things, self.places].map(|count| self.random.random_range(0..count));
        let to = (from + self.random.random_range(1..self.places)) % self.places;
        let mut needs = at(thing, from, self.roomy);
        let mut effects = format!("(not {needs}) {}", at(thing, to, self.roomy));
        if to >= self.roomy {
            needs += &format!("(free p{to})");
            effects += &format!("(not (free p{to}))");
        }
        if from >= self.roomy {
            effects += &format!("(free p{from})");
        }
        (needs, effects)
    }

    fn flag(&mut self) -> String {
        let flag = format!("(up f{})", self.random.random_range(0..FLAGS));
        if self.random.random_bool(0.5) { flag } else { format!("(not {flag})") }
    }

    fn fact(&mut self) -> String {
        let [thing, place] =
            [self.things, self.places].map(|count| self.random.random_range(0..count));
        if self.random.random_bool(0.7) { self.flag() } else { at(thing, place, self.roomy) }
    }

    fn condition(&mut self) -> String {
        match self.random.random_range(0..6) {
            0 if self.has_axioms => "(ok)".into(),
            1 if self.has_axioms => "(not (ok))".into(),
            _ => self.fact(),
        }
    }
}

/// The atom for a thing's place. Places that hold one thing have a predicate of their own, since
/// mutex groups are guessed by predicate.
fn at(thing: u32, place: u32, roomy: u32) -> String {
    format!("({} t{thing} p{place})", if place < roomy { "at" } else { "in" })
}
