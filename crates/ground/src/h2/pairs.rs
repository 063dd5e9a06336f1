//! Sets of pairs of facts, as bits.

use crate::{
    Fact, Task,
    bits::{self, contains, insert},
};

/// A symmetric table over the facts of basic variables. A fact paired with itself is the fact alone.
#[derive(PartialEq)]
pub(super) struct Pairs {
    pub(super) facts: Fact,
    words: usize,
    bits: Vec<u64>,
}

impl Pairs {
    /// All pairs but those within a variable or a known mutex group.
    pub(super) fn all(task: &Task) -> Self {
        let variables = &task.variables[..task.basic_variables];
        let facts = variables.last().map_or(0, |it| it.end);
        let mut row = bits::of(facts as usize, 0..facts);
        let mut pairs = Self { facts, words: row.len(), bits: row.repeat(facts as usize) };
        let variables = variables.iter().map(|it| it.clone().collect());
        for group in variables.chain(task.mutex_groups.iter().map(<[_]>::to_vec)) {
            row.fill(0);
            group.iter().for_each(|&fact| _ = insert(&mut row, fact));
            for fact in group {
                pairs.row_mut(fact).iter_mut().zip(&row).for_each(|(word, out)| *word &= !out);
                insert(pairs.row_mut(fact), fact);
            }
        }
        pairs
    }

    pub(super) fn emptied(&self) -> Self {
        Self { bits: vec![0; self.bits.len()], ..*self }
    }

    /// An empty set of facts.
    pub(super) fn no_facts(&self) -> Vec<u64> {
        vec![0; self.words]
    }

    #[inline]
    pub(super) fn row(&self, fact: Fact) -> &[u64] {
        &self.bits[fact as usize * self.words..][..self.words]
    }

    #[inline]
    pub(super) fn row_mut(&mut self, fact: Fact) -> &mut [u64] {
        &mut self.bits[fact as usize * self.words..][..self.words]
    }

    #[inline]
    pub(super) fn has(&self, first: Fact, second: Fact) -> bool {
        contains(self.row(first), second)
    }

    /// Adds the pairs that are in `all` and not in `except`.
    pub(super) fn add_difference(&mut self, all: &Self, except: &Self) {
        for ((word, all), except) in self.bits.iter_mut().zip(&all.bits).zip(&except.bits) {
            *word |= all & !except;
        }
    }
}
