//! The priority queue of Dijkstra's algorithm over facts.

use std::{cmp::Reverse, collections::BinaryHeap};

use bdl_ground::{Cost, Fact};

/// Costs below this have a bucket each. Scanning more empty buckets would lose to the heap.
const BUCKETS: usize = 1024;

/// Between two calls of `clear`, no cost that is pushed may be below one that was popped.
pub(super) struct Queue {
    buckets: Box<[Vec<Fact>; BUCKETS]>,
    /// The buckets outside this range are empty.
    lowest: usize,
    end: usize,
    overflow: BinaryHeap<Reverse<(Cost, Fact)>>,
}

impl Queue {
    pub(super) fn new() -> Self {
        let buckets = Box::new([const { Vec::new() }; BUCKETS]);
        Self { buckets, lowest: 0, end: 0, overflow: BinaryHeap::new() }
    }

    pub(super) fn clear(&mut self) {
        self.buckets[self.lowest..self.end].iter_mut().for_each(Vec::clear);
        self.overflow.clear();
        (self.lowest, self.end) = (0, 0);
    }

    #[inline]
    pub(super) fn push(&mut self, cost: Cost, fact: Fact) {
        match self.buckets.get_mut(cost as usize) {
            Some(bucket) => {
                bucket.push(fact);
                self.end = self.end.max(cost as usize + 1);
            }
            None => self.overflow.push(Reverse((cost, fact))),
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<(Cost, Fact)> {
        while self.lowest < self.end {
            if let Some(fact) = self.buckets[self.lowest].pop() {
                return Some((self.lowest as Cost, fact));
            }
            self.lowest += 1;
        }
        self.overflow.pop().map(|entry| entry.0)
    }
}
