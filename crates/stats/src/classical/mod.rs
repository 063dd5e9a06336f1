//! The textbook tests. Differences are `a - b`, and `less` means that `a` tends to be smaller.

mod p_values;
mod ranks;

use itertools::Itertools;
use serde::Serialize;
use statrs::{distribution::ContinuousCDF, function::factorial::ln_binomial};

pub use self::p_values::PValues;
pub(crate) use self::ranks::mid_ranks;
pub use self::ranks::{RankSum, RankTest, SignedRank, Zeros, rank_sum, signed_rank};
use crate::estimate::{Estimate, moments, student};

/// The result of [`sign`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sign {
    /// Pairs in which `a` is smaller.
    pub a_less: usize,
    /// Pairs in which `a` is larger.
    pub a_greater: usize,
    /// Equal pairs, which are left out.
    pub zeros: usize,
    /// None if all pairs are equal.
    pub p: Option<PValues>,
}

/// The exact sign test.
pub fn sign(pairs: &[(f64, f64)]) -> Sign {
    let a_less = pairs.iter().filter(|(a, b)| a < b).count();
    let a_greater = pairs.iter().filter(|(a, b)| a > b).count();
    let p = (a_less + a_greater > 0).then(|| fair_coin(a_less, a_greater));
    Sign { a_less, a_greater, zeros: pairs.len() - a_less - a_greater, p }
}

/// The two-sided p-value of McNemar's exact test, from the tasks that only one planner solves.
pub fn mcnemar(only_a: usize, only_b: usize) -> f64 {
    fair_coin(only_a, only_b).two_sided
}

fn fair_coin(a_less: usize, a_greater: usize) -> PValues {
    let tosses = (a_less + a_greater) as u64;
    let chance = |heads| (ln_binomial(tosses, heads) - tosses as f64 * 2f64.ln()).exp();
    let at_most = |heads: usize| (0..=heads as u64).map(chance).sum::<f64>().min(1.0);
    PValues::new(at_most(a_greater), at_most(a_less))
}

/// The result of [`paired_t`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PairedT {
    /// The statistic.
    pub t: f64,
    /// Its degrees of freedom.
    pub df: usize,
    /// The mean of `a - b`.
    pub difference: Estimate,
    /// From Student's distribution.
    pub p: PValues,
}

/// The paired t-test. It is undefined unless the differences vary by more than rounding.
pub fn paired_t(pairs: &[(f64, f64)]) -> Option<PairedT> {
    let df = pairs.len().checked_sub(1).filter(|&df| df > 0)?;
    let (mean, variance) = moments(&pairs.iter().map(|(a, b)| a - b).collect_vec());
    let magnitude = pairs.iter().map(|(a, b)| a.abs().max(b.abs())).fold(0.0, f64::max);
    if variance.sqrt() <= 16.0 * f64::EPSILON * magnitude {
        return None;
    }
    let standard_error = (variance / pairs.len() as f64).sqrt();
    let t = mean / standard_error;
    let p = PValues::new(student(df).cdf(t), student(df).cdf(-t));
    Some(PairedT { t, df, difference: Estimate::student(mean, standard_error, df), p })
}

/// Holm's correction: the p-values to hold against one level for a whole family of tests.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let order = (0..p_values.len()).sorted_by(|&i, &j| p_values[i].total_cmp(&p_values[j]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut largest: f64 = 0.0;
    for (rank, index) in order.enumerate() {
        largest = largest.max((p_values.len() - rank) as f64 * p_values[index]);
        adjusted[index] = largest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn pairs(a: [f64; 3], b: [f64; 3]) -> Vec<(f64, f64)> {
        a.into_iter().zip(b).collect()
    }

    /// The examples of Hill, Wissow and Ruml, who show what each test is blind to.
    #[test]
    fn the_published_examples_give_the_published_results() {
        let a = [1.0, 2.0, 3.0];
        let slightly = sign(&pairs(a, [1.01, 2.01, 3.01]));
        assert_eq!(slightly, sign(&pairs(a, [1000.0, 2000.0, 3000.0])));
        assert_eq!((slightly.a_less, slightly.a_greater), (3, 0));

        let blind_to_scaling = sign(&pairs([0.9, 1.9, 3000.0], [1.1, 2.1, 3.1]));
        assert_eq!((blind_to_scaling.a_less, blind_to_scaling.a_greater), (2, 1));

        for b in [[1.1, 2.1, 3.1], [1.1, 2.9, 3000.0]] {
            let test = rank_sum(&pairs(a, b)).unwrap();
            assert_eq!((test.rank_sum_a, test.rank_sum_b), (9.0, 12.0));
        }
        assert_eq!((mcnemar(0, 0), mcnemar(0, 1)), (1.0, 1.0));
    }

    #[test]
    fn a_coin_is_judged_exactly_however_many_the_tosses() {
        assert!((mcnemar(0, 6) - 2.0 / 64.0).abs() < 1e-15);
        // 1.96 standard deviations from the middle, after the correction for continuity.
        assert!((mcnemar(124_307, 125_288) - 0.05).abs() < 1e-3);
    }

    #[test]
    fn holm_multiplies_by_the_tests_left_and_never_falls() {
        assert_eq!(holm(&[0.25, 0.0625, 0.1875, 0.875]), [0.5625, 0.25, 0.5625, 0.875]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::with_cases(64)
        })]

        #[test]
        fn swapping_the_planners_swaps_the_tails(times in prop::collection::vec((0..9u8, 0..9u8), 1..40)) {
            let time = |value: u8| if value == 8 { f64::INFINITY } else { f64::from(value) };
            let forth = times.iter().map(|&(a, b)| (time(a), time(b))).collect_vec();
            let back = forth.iter().map(|&(a, b)| (b, a)).collect_vec();
            let tails = |pairs: &[(f64, f64)]| [
                sign(pairs).p,
                rank_sum(pairs).map(|result| result.test.best()),
                signed_rank(pairs, Zeros::Drop).map(|result| result.test.best()),
            ];
            for (forth, back) in tails(&forth).into_iter().zip(tails(&back)) {
                prop_assert_eq!(forth.is_some(), back.is_some());
                if let Some((forth, back)) = forth.zip(back) {
                    prop_assert!((forth.less - back.greater).abs() < 1e-9);
                    prop_assert!(forth.less + forth.greater > 1.0 - 1e-9);
                }
            }
        }
    }
}
