//! Which facts, and which pairs of facts, a search has already brought about.

use std::hash::Hash;

use bdl_ground::{Fact, bits};
use rustc_hash::FxHashMap;

/// The memory for pairs. Once it is used up, only facts that have a table can be in a new pair.
const MAX_PAIR_BYTES: usize = 512 << 20;

/// States are compared only with those that have made the same progress.
pub(super) struct Novelty<Progress> {
    facts: usize,
    singles: FxHashMap<Progress, Vec<u64>>,
    /// The facts that held when a fact was brought about.
    pairs: FxHashMap<(Progress, Fact), Box<[u64]>>,
    state: Vec<u64>,
}

impl<Progress: Copy + Eq + Hash> Novelty<Progress> {
    pub(super) fn new(facts: usize) -> Self {
        let (singles, pairs) = Default::default();
        Self { facts, singles, pairs, state: bits::empty(facts) }
    }

    /// Records the facts that an operator has changed, and says whether one is new.
    pub(super) fn has_new_fact(&mut self, progress: Progress, changed: &[Fact]) -> bool {
        let seen = self.singles.entry(progress).or_insert_with(|| bits::empty(self.facts));
        changed.iter().fold(false, |any, &fact| any | bits::insert(seen, fact))
    }

    /// Likewise for the pairs of a changed fact and another of the state that the operator led to.
    pub(super) fn has_new_pair(
        &mut self,
        progress: Progress,
        changed: &[Fact],
        state: &[Fact],
    ) -> bool {
        self.state.fill(0);
        state.iter().for_each(|&fact| _ = bits::insert(&mut self.state, fact));
        let has_room = self.pairs.len() * size_of_val(&self.state[..]) < MAX_PAIR_BYTES;
        changed.iter().fold(false, |any, &fact| match self.pairs.get_mut(&(progress, fact)) {
            Some(seen) => any | bits::insert_all(seen, &self.state),
            None if has_room => {
                self.pairs.insert((progress, fact), self.state[..].into()).is_none()
            }
            None => any,
        })
    }
}
