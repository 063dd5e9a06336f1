//! The entries that a search has yet to expand.

use std::collections::{BTreeMap, VecDeque};

/// Lowest key first, and among equal keys the oldest entry.
pub(super) struct OpenList<Key, Entry>(BTreeMap<Key, VecDeque<Entry>>);

impl<Key: Ord + Copy, Entry> OpenList<Key, Entry> {
    pub(super) fn new() -> Self {
        Self(BTreeMap::new())
    }

    #[inline]
    pub(super) fn push(&mut self, key: Key, entry: Entry) {
        self.0.entry(key).or_default().push_back(entry);
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<(Key, Entry)> {
        let mut bucket = self.0.first_entry()?;
        let popped = (*bucket.key(), bucket.get_mut().pop_front()?);
        if bucket.get().is_empty() {
            bucket.remove();
        }
        Some(popped)
    }

    /// The entry that `pop` would give.
    pub(super) fn first_mut(&mut self) -> Option<&mut Entry> {
        self.0.values_mut().next()?.front_mut()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
