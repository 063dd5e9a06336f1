//! Random draws that a seed fixes on every platform.

use std::f64::consts::TAU;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

/// A seeded source of draws, which are uniform unless they say otherwise.
///
/// Only the ChaCha stream comes from a library: `rand` may change its distributions in any
/// release, and that would change every task.
pub struct Random(ChaCha8Rng);

impl Random {
    /// The stream of a seed.
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// A number in `0..count`.
    pub fn below(&mut self, count: usize) -> usize {
        assert!(count > 0, "nothing to draw from");
        // The bias, count / 2^64, is too small to matter.
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// A number in `lowest..=highest`.
    pub fn between(&mut self, lowest: usize, highest: usize) -> usize {
        lowest + self.below(highest + 1 - lowest)
    }

    /// A number in `0..count` that is not `excluded`.
    pub fn other_than(&mut self, excluded: usize, count: usize) -> usize {
        let number = self.below(count - 1);
        number + usize::from(number >= excluded)
    }

    /// Two different numbers in `0..count`, such as the ends of a journey.
    pub fn distinct_pair(&mut self, count: usize) -> (usize, usize) {
        let first = self.below(count);
        (first, self.other_than(first, count))
    }

    /// A number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f64 {
        let bits = f64::MANTISSA_DIGITS;
        (self.0.next_u64() >> (64 - bits)) as f64 / (1_u64 << bits) as f64
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// A normally distributed number, by the method of Box and Muller.
    pub fn normal(&mut self, mean: f64, deviation: f64) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.fraction())).sqrt();
        mean + deviation * radius * libm::cos(TAU * self.fraction())
    }

    /// One of the items.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// The numbers `0..count` in a random order.
    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        self.sample(count, count)
    }

    /// `amount` different numbers in `0..count`, in a random order.
    pub fn sample(&mut self, amount: usize, count: usize) -> Vec<usize> {
        // The start of a shuffle of `0..count`, which stores only the numbers that it has moved.
        let mut moved = FxHashMap::default();
        let draw = |index| {
            let displaced = moved.remove(&index).unwrap_or(index);
            match self.between(index, count - 1) {
                same if same == index => displaced,
                other => moved.insert(other, displaced).unwrap_or(other),
            }
        };
        (0..amount).map(draw).collect()
    }

    /// The numbers in `0..count`, each with a probability above 0. The time is that for the result,
    /// as the gaps between them are drawn.
    pub fn subset(&mut self, count: usize, probability: f64) -> Vec<usize> {
        let log_miss = libm::log1p(-probability);
        let (mut numbers, mut next) = (Vec::new(), 0_usize);
        loop {
            next = next.saturating_add((libm::log1p(-self.fraction()) / log_miss) as usize);
            if next >= count {
                return numbers;
            }
            numbers.push(next);
            next += 1;
        }
    }

    /// `amount` numbers in `0..count`. The first `count` of them count up, so that each number
    /// occurs, and the others are random.
    pub fn covering(&mut self, amount: usize, count: usize) -> Vec<usize> {
        (0..amount).map(|index| if index < count { index } else { self.below(count) }).collect()
    }

    /// `parts` numbers that add up to `total`, the gaps between random cuts of it. Some may be 0.
    pub fn split(&mut self, total: usize, parts: usize) -> Vec<usize> {
        let mut cuts: Vec<_> =
            (1..parts).map(|_| self.between(0, total)).chain([0, total]).collect();
        cuts.sort_unstable();
        cuts.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }

    /// An index, with a probability in proportion to its weight.
    pub fn weighted(&mut self, weights: &[f64]) -> usize {
        self.weighted_draws(1, weights)[0]
    }

    /// `amount` independent draws of [`Self::weighted`].
    pub fn weighted_draws(&mut self, amount: usize, weights: &[f64]) -> Vec<usize> {
        let mut sums = weights.to_vec();
        let mut total = 0.0;
        for sum in &mut sums {
            total += *sum;
            *sum = total;
        }
        let draw = |_| {
            let point = self.fraction() * total;
            sums.partition_point(|&sum| sum <= point)
        };
        (0..amount).map(draw).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRAWS: usize = 20_000;

    /// Checks that each outcome has its expected share of the draws, within one percent of them.
    #[track_caller]
    fn assert_shares(expected: &[f64], mut draw: impl FnMut(&mut Random) -> usize) {
        let mut random = Random::new(0);
        let mut counts = vec![0_u32; expected.len()];
        for _ in 0..DRAWS {
            counts[draw(&mut random)] += 1;
        }
        for (&count, &share) in counts.iter().zip(expected) {
            assert!((f64::from(count) / DRAWS as f64 - share).abs() < 0.01, "{counts:?}");
            assert_eq!(count == 0, share == 0.0, "{counts:?}");
        }
    }

    #[test]
    fn draws_have_their_distributions() {
        assert_shares(&[0.0, 0.5, 0.5], |random| random.between(1, 2));
        assert_shares(&[0.5, 0.0, 0.5], |random| random.other_than(1, 3));
        assert_shares(&[0.7, 0.3], |random| random.chance(0.3).into());
        assert_shares(&[0.0, 0.75, 0.0, 0.25], |random| random.weighted(&[0.0, 3.0, 0.0, 1.0]));
        assert_shares(&[0.841, 0.159], |random| (random.normal(10.0, 2.0) > 12.0).into());
        assert_shares(&[0.49, 0.42, 0.09], |random| random.subset(2, 0.3).len());
        assert_shares(&[0.0, 0.0, 1.0], |random| random.subset(2, 1.0).len());
        assert_shares(&[0.25; 4], |random| random.split(3, 2)[1]);
        assert_shares(&[0.0, 0.0, 1.0], |random| random.split(2, 5).iter().sum());
        assert_shares(&[0.25; 4], |random| random.sample(2, 4)[1]);
        assert_shares(&[0.25; 4], |random| {
            let mut items = [0, 1, 2, 3];
            random.shuffle(&mut items);
            items[0]
        });
    }
}
