//! Whether two problems are equal up to renaming their objects.
//!
//! They are if their domains have the same text, and a one-to-one map of the objects keeps the
//! constants, the types, the initial state, the goal and the metric. The order of facts and goals does
//! not count, nor that of the operands of `and`, `or`, `=`, `+` and `*`.
//!
//! Colour refinement gives each problem a hash that no renaming changes. Problems with equal hashes
//! are compared by a search for the map, and only a map that has been checked makes them equal.

mod isomorphism;
mod structure;

use bdl_pddl::{Domain, Problem};
use rustc_hash::FxHashMap;
use structure::{Structure, hash};

/// A problem without the names of its objects.
pub struct Shape {
    structure: Structure,
    colours: Vec<u64>,
    invariant: u64,
}

impl Shape {
    /// It takes a few passes over the facts.
    pub fn new(domain: &Domain, problem: &Problem) -> Self {
        let structure = Structure::new(domain, problem);
        let mut colours = structure.colours.clone();
        let invariant = hash(&(domain.digest(), structure.refine(&mut colours)));
        Self { structure, colours, invariant }
    }

    /// Whether a renaming turns one into the other.
    pub fn matches(&self, other: &Self) -> bool {
        self.invariant == other.invariant
            && isomorphism::exists(
                [&self.structure, &other.structure],
                [&self.colours, &other.colours],
            )
    }
}

/// Numbers problems, so that two get the same number just if they are equal up to renaming.
#[derive(Default)]
pub struct Classes {
    by_invariant: FxHashMap<u64, Vec<(usize, Shape)>>,
    count: usize,
}

impl Classes {
    /// The number of a problem's class, and whether that is new. Numbers count up from 0.
    pub fn insert(&mut self, shape: Shape) -> (usize, bool) {
        let alike =
            self.by_invariant.entry(shape.invariant).or_insert_with(|| Vec::with_capacity(1));
        if let Some((class, _)) = alike.iter().find(|(_, known)| known.matches(&shape)) {
            return (*class, false);
        }
        alike.push((self.count, shape));
        self.count += 1;
        (self.count - 1, true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantified_goals_may_come_in_any_order() {
        let domain =
            Domain::parse("(define (domain d) (:predicates (at ?x) (road ?x ?y)))").unwrap();
        let shape = |goals: &[&str]| {
            let goal = goals.join(" ");
            let text = format!(
                "(define (problem p) (:domain d) (:objects a) (:init) (:goal (and {goal})))"
            );
            Shape::new(&domain, &Problem::parse(&domain, &text).unwrap())
        };
        let (at, road) = ("(exists (?x) (at ?x))", "(forall (?x) (exists (?y) (road ?x ?y)))");
        assert!(shape(&[at, road]).matches(&shape(&[road, at])));
        assert!(!shape(&[at, road]).matches(&shape(&[at, &road.replace("?x ?y", "?y ?x")])));
    }

    /// Colours cannot tell one ring from two, and the pairs have 12! orders.
    #[test]
    fn objects_that_are_alike_are_not_tried_in_every_order() {
        let domain =
            Domain::parse("(define (domain d) (:predicates (road ?x ?y) (on ?x ?y)))").unwrap();
        let shape = |ring: usize, step: usize| {
            let objects: String = (0..30).map(|at| format!(" l{at} a{at} b{at}")).collect();
            let road =
                |at: usize| format!("(road l{at} l{})", at / ring * ring + (at + step) % ring);
            let pairs = (0..12).map(|at| format!("(on a{at} b{at})"));
            let init: String = (0..30).map(road).chain(pairs).collect();
            let text = format!(
                "(define (problem p) (:domain d) (:objects{objects}) (:init {init}) (:goal (and)))"
            );
            Shape::new(&domain, &Problem::parse(&domain, &text).unwrap())
        };
        assert!(!shape(30, 1).matches(&shape(15, 1)));
        assert!(shape(30, 1).matches(&shape(30, 7)) && shape(15, 1).matches(&shape(30, 2)));
    }
}
