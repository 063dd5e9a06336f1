//! Transition relations: merging them, and following them from a set of states.

use std::{cmp::Reverse, rc::Rc};

use biodivine_lib_bdd::BddVariable;
use itertools::Itertools;

use crate::diagrams::{Bdd, Diagrams, renamed, variable};

/// Relations are merged for as long as they stay within this many nodes, and steps per union.
const MAX_NODES: usize = 10_000;
const MAX_STEPS: u64 = 50_000;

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
}

/// The successors or the predecessors of some states.
pub(crate) fn image(
    states: &Bdd,
    relations: &[Relation],
    way: Direction,
    diagrams: &Diagrams,
) -> Bdd {
    diagrams.any(relations.iter().map(|Relation { transitions, written }| {
        let mut is_written = vec![false; states.num_vars().into()];
        for &bit in written {
            is_written[variable(bit, way == Direction::Backward).to_index()] = true;
        }
        let is_quantified = |it: BddVariable| is_written[it.to_index()];
        let twin = |it: BddVariable| BddVariable::from_index(it.to_index() ^ 1);
        let rename = |it| if is_quantified(twin(it)) { twin(it) } else { it };
        Rc::new(match way {
            Direction::Forward => {
                renamed(diagrams.and_exists(states, transitions, is_quantified), rename)
            }
            Direction::Backward => diagrams.and_exists(
                &renamed((**states).clone(), rename),
                transitions,
                is_quantified,
            ),
        })
    }))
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
    (transitions.size() <= MAX_NODES).then_some(Relation { transitions, written })
}
