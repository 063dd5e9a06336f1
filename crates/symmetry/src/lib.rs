//! Structural symmetries: permutations of facts and operators that keep the goal, the costs and
//! what each operator does (Shleyfman, Katz, Helmert, Sievers and Wehrle, 2015).
//!
//! States that a symmetry maps to each other are equally far from the goal, so a search needs only
//! one state of each such *orbit*. [`Symmetries::canonicalize`] recognises them, and [`Unfolding`]
//! turns a path that jumps within orbits into a plan. States are the facts of the basic variables.

mod automorphisms;
mod graph;
mod partition;
mod unfolding;

use automorphisms::{Automorphisms, Permutation};
use bdl_ground::{Fact, Operator, Task};
use graph::Graph;
pub use unfolding::Unfolding;

/// Generators of a group of symmetries.
pub struct Symmetries {
    generators: Vec<Generator>,
    /// The order of each variable's facts, in which canonical states are small.
    ranks: Vec<u64>,
    operators: usize,
}

struct Generator {
    /// The variables that it can change, the most significant first.
    moves: Vec<Move>,
    /// The images of the facts of each move's source.
    images: Vec<Fact>,
    operators: Vec<(Operator, Operator)>,
}

struct Move {
    source: u32,
    target: u32,
    /// What to add to a fact of the source to find its image. It may wrap around.
    offset: u32,
}

impl Symmetries {
    /// Finds symmetries, in time about linear in the size of the task. Gives `None` if there are none.
    pub fn find(task: &Task) -> Option<Self> {
        let graph = Graph::new(task);
        let Automorphisms { generators, ranks, orbits } = automorphisms::find(&graph);
        let mut generators: Vec<_> =
            generators.into_iter().map(|it| Generator::new(task, &graph, &ranks, it)).collect();
        generators.retain(|generator| !generator.moves.is_empty());

        // A search tends to change the first of several alike objects first. If initial facts come
        // last, the states that it meets are therefore nearly sorted already.
        let mut is_initial = vec![false; task.facts()];
        task.initial.iter().for_each(|&fact| is_initial[orbits[fact as usize] as usize] = true);
        let ranks = (0..task.facts())
            .map(|fact| u64::from(is_initial[orbits[fact] as usize]) << 32 | u64::from(ranks[fact]))
            .collect();
        let operators = task.operators.len();
        (!generators.is_empty()).then_some(Self { generators, ranks, operators })
    }

    /// Replaces a state by a symmetric one, which is mostly the same for all states of its orbit.
    /// To be sure of that would be NP-hard. Returns the steps taken. `buffer` is scratch space.
    pub fn canonicalize(&self, state: &mut [Fact], buffer: &mut Vec<Fact>) -> u64 {
        self.descend(state, buffer, |_| {})
    }

    /// Applies generators while one makes the state lexicographically smaller.
    fn descend<'a>(
        &'a self,
        state: &mut [Fact],
        buffer: &mut Vec<Fact>,
        mut applied: impl FnMut(&'a Generator),
    ) -> u64 {
        let mut steps = 0;
        let mut unchanged = 0;
        let mut next = 0;
        while unchanged < self.generators.len() {
            // As in insertion sort, a swap is followed by the swaps before it.
            let mut lowering = 0;
            for generator in self.generators[..=next].iter().rev() {
                if !generator.lowers(state, &self.ranks, &mut steps) {
                    break;
                }
                generator.apply(state, buffer);
                applied(generator);
                steps += generator.moves.len() as u64;
                lowering += 1;
            }
            unchanged = if lowering == 0 { unchanged + 1 } else { 0 };
            next = if next + 1 == self.generators.len() { 0 } else { next + 1 };
        }
        steps
    }
}

impl Generator {
    fn new(task: &Task, graph: &Graph, ranks: &[u32], mut permutation: Permutation) -> Self {
        permutation.sort_unstable();
        let basic_facts = task.basic_facts();
        let facts = &permutation[..permutation.partition_point(|&(fact, _)| fact < basic_facts)];
        let variable = |fact: Fact| task.variable_of[fact as usize];
        let (mut moves, mut images) = (Vec::new(), Vec::new());
        for moved in facts.chunk_by(|a, b| variable(a.0) == variable(b.0)) {
            let (source, target) = (variable(moved[0].0), variable(moved[0].1));
            let domain = task.variables[source as usize].clone();
            let offset = (images.len() as u32).wrapping_sub(domain.start);
            images.extend(domain);
            moved
                .iter()
                .for_each(|&(fact, image)| images[offset.wrapping_add(fact) as usize] = image);
            moves.push(Move { source, target, offset });
        }
        moves.sort_by_key(|it| ranks[(graph.variables.start + it.target) as usize]);
        let first = graph.operators.start;
        let operators = permutation.iter().filter(|(vertex, _)| graph.operators.contains(vertex));
        let operators = operators.map(|(vertex, image)| (vertex - first, image - first)).collect();
        Self { moves, images, operators }
    }

    #[inline]
    fn image(&self, state: &[Fact], step: &Move) -> Fact {
        self.images[step.offset.wrapping_add(state[step.source as usize]) as usize]
    }

    #[inline]
    fn lowers(&self, state: &[Fact], ranks: &[u64], steps: &mut u64) -> bool {
        for step in &self.moves {
            *steps += 1;
            let (old, new) = (state[step.target as usize], self.image(state, step));
            if old != new {
                return ranks[new as usize] < ranks[old as usize];
            }
        }
        false
    }

    #[inline]
    fn apply(&self, state: &mut [Fact], buffer: &mut Vec<Fact>) {
        buffer.clear();
        buffer.extend(self.moves.iter().map(|step| self.image(state, step)));
        for (step, &fact) in self.moves.iter().zip(&*buffer) {
            state[step.target as usize] = fact;
        }
    }
}
