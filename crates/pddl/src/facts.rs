//! A set of ground atoms, stored flat.

use std::hash::Hasher;

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxHasher;

use crate::ObjectId;

/// Ground atoms, numbered in the order of their arrival. Each is a symbol (the number of a
/// predicate or function) with objects as its arguments.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// Each atom's symbol, number of arguments, and arguments.
    words: Vec<u32>,
    starts: Vec<usize>,
    ids: HashTable<u32>,
}

impl Facts {
    /// The number of an atom, if it is in the set.
    pub fn find(&self, symbol: u32, arguments: &[ObjectId]) -> Option<u32> {
        let atom = (symbol, arguments);
        self.ids.find(hash(atom), |&id| same(self.get(id), atom)).copied()
    }

    /// The number of an atom, which is added if it was not in the set.
    pub fn insert(&mut self, symbol: u32, arguments: &[ObjectId]) -> u32 {
        let atom = (symbol, arguments);
        let get = |&id: &u32| atom_at(&self.words, self.starts[id as usize]);
        match self.ids.entry(hash(atom), |id| same(get(id), atom), |id| hash(get(id))) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let id = self.starts.len() as u32;
                self.starts.push(self.words.len());
                self.words.extend([symbol, arguments.len() as u32]);
                self.words.extend_from_slice(arguments);
                *entry.insert(id).get()
            }
        }
    }

    /// The symbol and arguments of an atom.
    #[inline]
    pub fn get(&self, id: u32) -> (u32, &[ObjectId]) {
        atom_at(&self.words, self.starts[id as usize])
    }

    /// All atoms, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &[ObjectId])> {
        self.starts.iter().map(|&start| atom_at(&self.words, start))
    }

    /// How many atoms there are.
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }
}

#[inline]
fn atom_at(words: &[u32], start: usize) -> (u32, &[ObjectId]) {
    (words[start], &words[start + 2..][..words[start + 1] as usize])
}

/// Atoms are a few words long, for which a loop beats the call of `memcmp` that `==` makes.
fn same(a: (u32, &[ObjectId]), b: (u32, &[ObjectId])) -> bool {
    a.0 == b.0 && a.1.iter().eq(b.1)
}

fn hash((symbol, arguments): (u32, &[ObjectId])) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_u32(symbol);
    arguments.iter().for_each(|&object| hasher.write_u32(object));
    hasher.finish()
}
