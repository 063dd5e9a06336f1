//! Transition relations: merging them, and following them from a set of states.

use std::{cell::OnceCell, cmp::Reverse, rc::Rc};

use biodivine_lib_bdd::BddVariable;
use itertools::Itertools;

use crate::diagrams::{Bdd, Diagrams, renamed, variable};

/// Relations are merged for as long as they stay within this many nodes, and steps per union.
const MAX_NODES: usize = 10_000;
const MAX_STEPS: u64 = 50_000;

/// The library keeps some 30 bytes for each step of an operation until that ends. A relation whose
/// image takes more steps than this is therefore split, so that the steps do not decide the memory.
const MAX_IMAGE_STEPS: u64 = 1 << 25;

/// Even the image under a single operator takes a few steps for each node of the set.
const LEAST_STEPS_PER_NODE: u64 = 8;

/// Which way transitions are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From a state to its successors.
    Forward,
    /// From a state to its predecessors.
    Backward,
}

impl Direction {
    pub(crate) const BOTH: [Self; 2] = [Self::Forward, Self::Backward];
}

/// Transitions that change only some bits.
#[derive(Clone)]
pub(crate) struct Relation {
    /// Over the old values of all bits, and the new values of those that are written.
    pub(crate) transitions: Bdd,
    /// In rising order.
    pub(crate) written: Vec<u32>,
    /// What stands in for it since an image took too many steps. `None` if it cannot be split.
    halves: OnceCell<Option<Box<[Relation; 2]>>>,
}

/// The successors or the predecessors of some states.
pub(crate) fn image(
    states: &Bdd,
    relations: &[Relation],
    way: Direction,
    diagrams: &Diagrams,
) -> Bdd {
    let budget = MAX_IMAGE_STEPS.max(LEAST_STEPS_PER_NODE * states.size() as u64);
    diagrams.any(relations.iter().map(|it| it.image_in_parts(states, way, budget, diagrams)))
}

impl Relation {
    pub(crate) fn new(transitions: Bdd, written: Vec<u32>) -> Self {
        Self { transitions, written, halves: OnceCell::new() }
    }

    /// The image of some states, by operations that stay within a budget as far as possible.
    pub(crate) fn image_in_parts(
        &self,
        states: &Bdd,
        way: Direction,
        budget: u64,
        diagrams: &Diagrams,
    ) -> Bdd {
        let whole = || self.image(states, way, diagrams);
        if self.halves.get().is_none()
            && let Some(image) = diagrams.within(budget, whole)
        {
            return image;
        }
        let Some(halves) = self.halves.get_or_init(|| self.split()) else { return whole() };
        diagrams.any(halves.iter().map(|half| half.image_in_parts(states, way, budget, diagrams)))
    }

    fn image(&self, states: &Bdd, way: Direction, diagrams: &Diagrams) -> Bdd {
        let mut is_written = vec![false; states.num_vars().into()];
        for &bit in &self.written {
            is_written[variable(bit, way == Direction::Backward).to_index()] = true;
        }
        let is_quantified = |it: BddVariable| is_written[it.to_index()];
        let twin = |it: BddVariable| BddVariable::from_index(it.to_index() ^ 1);
        let rename = |it| if is_quantified(twin(it)) { twin(it) } else { it };
        let follow = |states| diagrams.and_exists(states, &self.transitions, is_quantified);
        Rc::new(match way {
            Direction::Forward => renamed(follow(states), rename),
            Direction::Backward => follow(&renamed((**states).clone(), rename)),
        })
    }

    /// The transitions for each value of the BDD variable that leaves the smallest parts.
    fn split(&self) -> Option<Box<[Self; 2]>> {
        let whole = &self.transitions;
        let variables = whole.support_set().into_iter().sorted();
        let splits = variables.map(|it| [false, true].map(|value| whole.var_select(it, value)));
        let halves = splits.min_by_key(|[first, second]| first.size().max(second.size()))?;
        let is_smaller = halves.iter().all(|half| half.size() < whole.size());
        is_smaller.then(|| Box::new(halves.map(|it| Self::new(Rc::new(it), self.written.clone()))))
    }
}

/// Merges relations into as few as stay small. Those that write the same bits meet first, and next
/// those that agree on the bits that many write.
pub(crate) fn merge(mut parts: Vec<Relation>, diagrams: &Diagrams) -> Vec<Relation> {
    parts.retain(|part| !part.transitions.is_false());
    let writers = parts.iter().flat_map(|part| &part.written).copied().counts();
    parts.sort_by_cached_key(|part| {
        part.written.iter().map(|bit| (Reverse(writers[bit]), *bit)).sorted().collect_vec()
    });
    let groups = parts.into_iter().chunk_by(|part| part.written.clone());
    let parts = groups.into_iter().flat_map(|(_, group)| merge_pairwise(group.collect(), diagrams));
    merge_pairwise(parts.collect(), diagrams)
}

fn merge_pairwise(mut parts: Vec<Relation>, diagrams: &Diagrams) -> Vec<Relation> {
    let mut done = Vec::new();
    while parts.len() > 1 {
        for pair in std::mem::take(&mut parts).chunks(2) {
            let [first, second] = pair else {
                parts.extend_from_slice(pair);
                continue;
            };
            match union(first, second, diagrams) {
                Some(both) => parts.push(both),
                // The smaller one may yet find a partner.
                None => {
                    let mut pair = [first.clone(), second.clone()];
                    pair.sort_by_key(|part| part.transitions.size());
                    let [smaller, larger] = pair;
                    parts.push(smaller);
                    done.push(larger);
                }
            }
        }
    }
    [done, parts].concat()
}

fn union(first: &Relation, second: &Relation, diagrams: &Diagrams) -> Option<Relation> {
    let written = first.written.iter().merge(&second.written).dedup().copied().collect_vec();
    let framed = [first, second].into_iter().map(|part| {
        if part.written.len() == written.len() {
            return part.transitions.clone();
        }
        let kept = written.iter().copied().filter(|bit| part.written.binary_search(bit).is_err());
        diagrams.and(&part.transitions, &diagrams.frame(kept))
    });
    let transitions = diagrams.within(MAX_STEPS, || diagrams.any(framed))?;
    (transitions.size() <= MAX_NODES).then(|| Relation::new(transitions, written))
}
