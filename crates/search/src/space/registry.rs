//! A set of rows of words, all of one length, which numbers them as they arrive.
//!
//! Blind search spends most of its time waiting for this table's memory. It is written by hand so
//! that the waits of several look-ups can overlap, and so that it grows in one sequential pass.

use std::hint::black_box;

/// A slot holds a row's hash in its upper half and the row's number in its lower half.
type Slot = u64;
const EMPTY: Slot = Slot::MAX;

const FIRST_SLOTS: usize = 64;

#[derive(Clone)]
pub(crate) struct Registry {
    width: usize,
    len: u32,
    rows: Vec<u64>,
    /// Open addressing with linear probing. Rows lie in the order of their hashes, or nearly.
    slots: Vec<Slot>,
}

impl Registry {
    pub(crate) fn new(width: usize) -> Self {
        Self { width, len: 0, rows: Vec::new(), slots: vec![EMPTY; FIRST_SLOTS] }
    }

    #[inline]
    pub(crate) fn get(&self, id: u32) -> &[u64] {
        &self.rows[id as usize * self.width..][..self.width]
    }

    /// The number of a row, and whether it is new.
    pub(crate) fn insert(&mut self, row: &[u64]) -> (u32, bool) {
        self.insert_hashed(row, Self::hash(row))
    }

    #[inline]
    pub(super) fn hash(row: &[u64]) -> u32 {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, word: &u64| {
            let product = u128::from(hash ^ word) * u128::from(GOLDEN_RATIO);
            (product >> 64) as u64 ^ product as u64
        };
        (row.iter().fold(GOLDEN_RATIO, mix).wrapping_mul(GOLDEN_RATIO) >> 32) as u32
    }

    /// Draws into the cache the slots that these hashes will probe.
    #[inline]
    pub(super) fn prefetch(&self, hashes: &[u32]) {
        black_box(hashes.iter().fold(0, |sum, &hash| sum ^ self.slots[self.home(hash)]));
    }

    #[inline]
    pub(super) fn insert_hashed(&mut self, row: &[u64], hash: u32) -> (u32, bool) {
        let index = self.probe(hash, |slot| {
            (slot >> 32) as u32 == hash && self.get(slot as u32).iter().eq(row)
        });
        if self.slots[index] != EMPTY {
            return (self.slots[index] as u32, false);
        }
        let id = self.len;
        self.len = id.checked_add(1).expect("fewer than 2^32 states");
        self.slots[index] = u64::from(hash) << 32 | u64::from(id);
        reserve_gently(&mut self.rows, self.width);
        self.rows.extend_from_slice(row);
        if self.len as usize > self.slots.len() / 4 * 3 {
            self.grow();
        }
        (id, true)
    }

    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 32) as usize
    }

    /// The first slot from a hash's home on that is empty or matches.
    #[inline]
    fn probe(&self, hash: u32, matches: impl Fn(Slot) -> bool) -> usize {
        let mut index = self.home(hash);
        while self.slots[index] != EMPTY && !matches(self.slots[index]) {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![EMPTY; 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot != EMPTY {
                let index = self.probe((slot >> 32) as u32, |_| false);
                self.slots[index] = slot;
            }
        }
    }
}

/// Pushes to a vector that may come to fill the memory limit.
#[inline]
pub(crate) fn push_gently<T>(vector: &mut Vec<T>, item: T) {
    reserve_gently(vector, 1);
    vector.push(item);
}

/// Doubling would waste up to half of a limit on address space. Growing by an eighth costs little,
/// as the allocator remaps large blocks and does not copy them.
#[inline]
pub(super) fn reserve_gently<T>(vector: &mut Vec<T>, more: usize) {
    if vector.capacity() - vector.len() < more {
        vector.reserve_exact(vector.len() / 8 + 16 * more);
    }
}
