//! A problem as labelled tuples of coloured vertices. Objects are vertices, and so are the parts of
//! any goal that is more than an atom.

use std::{
    collections::HashSet,
    hash::{BuildHasher, Hash},
};

use bdl_pddl::{Arithmetic, Comparator, Condition, Domain, Expression, Problem, Term};
use rustc_hash::FxBuildHasher;

pub(crate) type Vertex = u32;

#[derive(Default)]
pub(crate) struct Structure {
    /// The types of each object, and the name of a constant.
    pub(crate) colours: Vec<u64>,
    /// Each tuple's label, and where its vertices end.
    tuples: Vec<(u64, u32)>,
    vertices: Vec<Vertex>,
    /// The slots of the variables around the formula that is being added. A variable is known by its
    /// place in here, since slots count through all goals and so depend on their order.
    bound: Vec<u32>,
}

impl Structure {
    pub(crate) fn new(domain: &Domain, problem: &Problem) -> Self {
        let mut this = Self::default();
        for (id, object) in problem.objects.iter() {
            let constant = ((id as usize) < domain.constants.len()).then_some(id);
            this.colours.push(hash(&(&object.types, constant)));
        }
        problem.init.iter().for_each(|(symbol, objects)| this.relate(("init", symbol), objects));
        for (symbol, objects, value) in
            problem.cost_values().filter(|_| problem.has_costs || problem.is_numeric)
        {
            this.relate(("value", symbol, (value + 0.0).to_bits()), objects);
        }
        let mut seen = HashSet::new();
        for goal in problem.goal.conjuncts() {
            match goal {
                Condition::Atom(atom) => {
                    if seen.insert(atom) {
                        this.relate(("goal", atom.symbol), atom.arguments(&[], &mut Vec::new()));
                    }
                }
                _ => {
                    let root = this.condition(goal);
                    this.relate("goal", &[root]);
                }
            }
        }
        let metric =
            problem.metric.as_ref().map(|it| (it.is_maximized, this.expression(&it.expression)));
        this.relate(
            ("metric", problem.has_costs, metric.map(|it| it.0)),
            metric.map(|it| it.1).as_slice(),
        );
        this.tuples.shrink_to_fit();
        this.vertices.shrink_to_fit();
        this
    }

    pub(crate) fn tuples(&self) -> impl Iterator<Item = (u64, &[Vertex])> {
        let starts = [0].into_iter().chain(self.tuples.iter().map(|tuple| tuple.1));
        self.tuples
            .iter()
            .zip(starts)
            .map(|(&(label, end), start)| (label, &self.vertices[start as usize..end as usize]))
    }

    /// Splits colours by the tuples that their vertices are in, until none splits. Returns a hash of
    /// the result, which is the same under any renaming.
    pub(crate) fn refine(&self, colours: &mut Vec<u64>) -> u64 {
        let (mut count, mut sorted) = (0, Vec::new());
        loop {
            let (mut next, mut all): (Vec<u64>, u64) =
                (colours.iter().map(|&it| mix(it, 0)).collect(), 0);
            for (label, vertices) in self.tuples() {
                let tuple = vertices
                    .iter()
                    .fold(label, |tuple, &vertex| mix(tuple, colours[vertex as usize]));
                all = all.wrapping_add(tuple);
                for (position, &vertex) in (1..).zip(vertices) {
                    next[vertex as usize] =
                        next[vertex as usize].wrapping_add(mix(tuple, position));
                }
            }
            *colours = next;
            sorted.clone_from(colours);
            sorted.sort_unstable();
            let now = sorted.chunk_by(|a, b| a == b).count();
            if now <= count {
                return sorted.into_iter().fold(all, mix);
            }
            count = now;
        }
    }

    fn relate(&mut self, label: impl Hash, vertices: &[Vertex]) {
        self.vertices.extend(vertices);
        self.tuples.push((hash(&label), self.vertices.len() as u32));
    }

    /// A new vertex for a part of a formula.
    fn node(&mut self, label: impl Hash, operands: &[Vertex], is_ordered: bool) -> Vertex {
        let node = self.colours.len() as Vertex;
        self.colours.push(hash(&("part", label)));
        for (position, &operand) in operands.iter().enumerate() {
            self.relate(("operand", is_ordered.then_some(position)), &[node, operand]);
        }
        node
    }

    fn terms(&mut self, label: impl Hash, terms: &[Term], is_ordered: bool) -> Vertex {
        let vertex = |&term: &Term| match term {
            Term::Object(object) => object,
            Term::Variable(slot) => {
                self.node(("variable", self.bound.iter().position(|&it| it == slot)), &[], true)
            }
        };
        let operands: Vec<Vertex> = terms.iter().map(vertex).collect();
        self.node(label, &operands, is_ordered)
    }

    fn condition(&mut self, condition: &Condition) -> Vertex {
        let kind = std::mem::discriminant(condition);
        match condition {
            Condition::Atom(atom) => self.terms((kind, atom.symbol), &atom.terms, true),
            Condition::Equal(left, right) => self.terms(kind, &[*left, *right], false),
            Condition::Compare(comparator, sides) => {
                let sides = sides.each_ref().map(|side| self.expression(side));
                self.node((kind, comparator), &sides, *comparator != Comparator::Equal)
            }
            Condition::Not(inner) => {
                let inner = self.condition(inner);
                self.node(kind, &[inner], true)
            }
            Condition::And(parts) | Condition::Or(parts) => {
                let parts: Vec<Vertex> = parts.iter().map(|part| self.condition(part)).collect();
                self.node(kind, &parts, false)
            }
            Condition::Exists(variables, body) | Condition::Forall(variables, body) => {
                self.bound.extend(variables.iter().map(|it| it.slot));
                let body = self.condition(body);
                self.bound.truncate(self.bound.len() - variables.len());
                let types: Vec<_> = variables.iter().map(|it| &it.types).collect();
                self.node((kind, types), &[body], true)
            }
        }
    }

    fn expression(&mut self, expression: &Expression) -> Vertex {
        match expression {
            Expression::Number(number) => {
                self.node(("number", (number + 0.0).to_bits()), &[], true)
            }
            Expression::Function(atom) => self.terms(("function", atom.symbol), &atom.terms, true),
            Expression::TotalTime => self.node("total-time", &[], true),
            Expression::Operation(operation, _) => {
                let is_ordered = matches!(operation, Arithmetic::Subtract | Arithmetic::Divide);
                let (mut open, mut operands) = (vec![expression], Vec::new());
                // A sum of sums is one sum.
                while let Some(next) = open.pop() {
                    match next {
                        Expression::Operation(own, inner)
                            if own == operation
                                && (!is_ordered || std::ptr::eq(next, expression)) =>
                        {
                            open.extend(inner)
                        }
                        _ => operands.push(self.expression(next)),
                    }
                }
                self.node(operation, &operands, is_ordered)
            }
        }
    }
}

pub(crate) fn hash(value: &impl Hash) -> u64 {
    mix(FxBuildHasher.hash_one(value), 0)
}

/// The finaliser of SplitMix64, so that sums of results seldom collide.
pub(crate) fn mix(a: u64, b: u64) -> u64 {
    let mut word = (a.rotate_left(29) ^ b).wrapping_add(0x9e37_79b9_7f4a_7c15);
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
