//! Sets of facts and of pairs of facts, as bits.

use std::ops::Range;

use crate::{Fact, Task};

const WORD: u32 = u64::BITS;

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
        let mut row = vec![0; facts.div_ceil(WORD) as usize];
        (0..facts).for_each(|fact| insert(&mut row, fact));
        let mut pairs = Self { facts, words: row.len(), bits: row.repeat(facts as usize) };
        let variables = variables.iter().map(|it| it.clone().collect());
        for group in variables.chain(task.mutex_groups.iter().map(<[_]>::to_vec)) {
            row.fill(0);
            group.iter().for_each(|&fact| insert(&mut row, fact));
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

#[inline]
pub(super) fn contains(set: &[u64], fact: Fact) -> bool {
    set[(fact / WORD) as usize] >> (fact % WORD) & 1 == 1
}

#[inline]
pub(super) fn insert(set: &mut [u64], fact: Fact) {
    set[(fact / WORD) as usize] |= 1 << (fact % WORD);
}

#[inline]
pub(super) fn remove_range(set: &mut [u64], facts: &Range<Fact>) {
    for word in facts.start / WORD..facts.end.div_ceil(WORD) {
        let from = u64::MAX << facts.start.saturating_sub(word * WORD);
        let to = u64::MAX >> ((word + 1) * WORD).saturating_sub(facts.end);
        set[word as usize] &= !(from & to);
    }
}

#[inline]
pub(super) fn intersect(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word &= other);
}

/// The facts of a set that is given word by word.
#[inline]
pub(super) fn members(words: impl Iterator<Item = u64>) -> impl Iterator<Item = Fact> {
    (0..).zip(words).flat_map(|(index, mut word): (u32, _)| {
        std::iter::from_fn(move || {
            let bit = (word != 0).then(|| word.trailing_zeros())?;
            word &= word - 1;
            Some(index * WORD + bit)
        })
    })
}
