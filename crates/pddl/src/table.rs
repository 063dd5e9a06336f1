//! Declarations that are found by name while reading, and by number afterwards.

use std::{hash::BuildHasher, ops};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Named items, numbered in the order of their declaration.
#[derive(Clone, Debug)]
pub struct Table<T> {
    entries: Vec<(Box<str>, T)>,
    ids: HashTable<u32>,
}

impl<T> Table<T> {
    /// The number of the item with this lower-case name.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.ids.find(FxBuildHasher.hash_one(name), |&id| self.name(id) == name).copied()
    }

    /// The name of an item, in lower case.
    pub fn name(&self, id: u32) -> &str {
        &self.entries[id as usize].0
    }

    /// All names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(name, _)| &**name)
    }

    /// All items with their numbers, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(self.entries.iter().map(|(_, item)| item))
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The number of the item with this lower-case name, which is declared now if it was not before.
    pub fn declare(&mut self, name: &str) -> u32
    where
        T: Default,
    {
        self.find(name).unwrap_or_else(|| {
            let id = self.entries.len() as u32;
            self.entries.push((name.into(), T::default()));
            let hash = |&id: &u32| FxBuildHasher.hash_one(&*self.entries[id as usize].0);
            self.ids.insert_unique(hash(&id), id, hash);
            id
        })
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), ids: HashTable::new() }
    }
}

impl<T> ops::Index<u32> for Table<T> {
    type Output = T;

    fn index(&self, id: u32) -> &T {
        &self.entries[id as usize].1
    }
}

impl<T> ops::IndexMut<u32> for Table<T> {
    fn index_mut(&mut self, id: u32) -> &mut T {
        &mut self.entries[id as usize].1
    }
}
