//! Sets of small numbers, such as facts, as slices of words.

use std::ops::Range;

const WORD: u32 = u64::BITS;

/// An empty set with room for the numbers below `count`.
pub fn empty(count: usize) -> Vec<u64> {
    vec![0; count.div_ceil(WORD as usize)]
}

/// The set of those of the numbers that are below `count`.
pub fn of(count: usize, numbers: impl IntoIterator<Item = u32>) -> Vec<u64> {
    let mut set = empty(count);
    numbers.into_iter().filter(|&it| (it as usize) < count).for_each(|it| _ = insert(&mut set, it));
    set
}

/// Whether a set has a number.
#[inline]
pub fn contains(set: &[u64], number: u32) -> bool {
    set[(number / WORD) as usize] >> (number % WORD) & 1 == 1
}

/// Adds a number, and says whether it is new.
#[inline]
pub fn insert(set: &mut [u64], number: u32) -> bool {
    let is_new = !contains(set, number);
    set[(number / WORD) as usize] |= 1 << (number % WORD);
    is_new
}

/// Takes a number out.
#[inline]
pub fn remove(set: &mut [u64], number: u32) {
    set[(number / WORD) as usize] &= !(1 << (number % WORD));
}

/// Takes a range of numbers out.
#[inline]
pub fn remove_range(set: &mut [u64], numbers: &Range<u32>) {
    for word in numbers.start / WORD..numbers.end.div_ceil(WORD) {
        let from = u64::MAX << numbers.start.saturating_sub(word * WORD);
        let to = u64::MAX >> ((word + 1) * WORD).saturating_sub(numbers.end);
        set[word as usize] &= !(from & to);
    }
}

/// Adds a number that is missing, or takes out one that is there.
#[inline]
pub fn toggle(set: &mut [u64], number: u32) {
    set[(number / WORD) as usize] ^= 1 << (number % WORD);
}

/// Keeps the numbers that `others` has too.
#[inline]
pub fn intersect(set: &mut [u64], others: &[u64]) {
    set.iter_mut().zip(others).for_each(|(word, other)| *word &= other);
}

/// Adds all of `others`, and says whether any is new.
#[inline]
pub fn insert_all(set: &mut [u64], others: &[u64]) -> bool {
    let mut new = 0;
    for (word, other) in set.iter_mut().zip(others) {
        new |= other & !*word;
        *word |= other;
    }
    new != 0
}

/// The numbers in a set, in rising order.
#[inline]
pub fn members(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = u32> {
    (0..).zip(words).flat_map(|(index, mut word)| {
        std::iter::from_fn(move || {
            let bit = (word != 0).then(|| word.trailing_zeros())?;
            word &= word - 1;
            Some(index * WORD + bit)
        })
    })
}
