//! Wilcoxon's two tests. They use only the order of values, so a time-out may be infinite.

use itertools::Itertools;
use serde::Serialize;

use super::p_values::PValues;
use crate::estimate::normal_cdf;

/// Up to this many pairs, all permutations are counted. Beyond, the normal curve is as good.
const MOST_EXACT_PAIRS: usize = 25;

/// A rank statistic's p-values, by each method. Ties get their mean rank.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RankTest {
    /// From all permutations, for small samples.
    pub exact: Option<PValues>,
    /// From the normal curve, with the variance corrected for ties.
    pub normal: PValues,
    /// The same with a correction for continuity.
    pub normal_continuity: PValues,
}

/// The result of [`rank_sum`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RankSum {
    /// The sum of `a`'s ranks among all values.
    pub rank_sum_a: f64,
    /// The same for `b`.
    pub rank_sum_b: f64,
    /// Mann and Whitney's form of the statistic.
    pub u_a: f64,
    /// Its p-values.
    #[serde(flatten)]
    pub test: RankTest,
}

/// The result of [`signed_rank`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SignedRank {
    /// The sum of the ranks of the positive differences.
    pub w_plus: f64,
    /// The same for the negative ones.
    pub w_minus: f64,
    /// Its p-values.
    #[serde(flatten)]
    pub test: RankTest,
}

/// When the signed-rank test leaves out equal pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zeros {
    /// Before ranking, as Wilcoxon did.
    Drop,
    /// After ranking, as Pratt did.
    Rank,
}

/// The rank-sum test, which ignores the pairing. It is undefined if all values are equal.
pub fn rank_sum(pairs: &[(f64, f64)]) -> Option<RankSum> {
    let values = pairs.iter().map(|pair| pair.0).chain(pairs.iter().map(|pair| pair.1));
    let ranks = mid_ranks(&values.collect_vec());
    let n = pairs.len() as f64;
    let spread: f64 = ranks.iter().map(|rank| (rank - (n + 0.5)).powi(2)).sum();
    if spread == 0.0 {
        return None;
    }
    let (of_a, of_b) = ranks.split_at(pairs.len());
    let rank_sum_a = of_a.iter().sum();
    let exact = (pairs.len() <= MOST_EXACT_PAIRS).then(|| {
        // `ways[k][s]`: how many choices of k ranks have the doubled sum s.
        let mut ways = vec![vec![0.0; doubled(ranks.iter().sum()) + 1]; pairs.len() + 1];
        ways[0][0] = 1.0;
        for &rank in &ranks {
            for chosen in (1..ways.len()).rev() {
                let (fewer, more) = ways.split_at_mut(chosen);
                let sums = more[0][doubled(rank)..].iter_mut();
                sums.zip(&fewer[chosen - 1]).for_each(|(with, without)| *with += without);
            }
        }
        tails(&ways[pairs.len()], rank_sum_a)
    });
    let variance = spread * n / (2.0 * (2.0 * n - 1.0));
    Some(RankSum {
        rank_sum_a,
        rank_sum_b: of_b.iter().sum(),
        u_a: rank_sum_a - n * (n + 1.0) / 2.0,
        test: RankTest::new(rank_sum_a - n * (n + 0.5), variance, exact),
    })
}

/// The signed-rank test. It is undefined if all pairs are equal.
pub fn signed_rank(pairs: &[(f64, f64)], zeros: Zeros) -> Option<SignedRank> {
    let differences = pairs
        .iter()
        .map(|(a, b)| if a == b { 0.0 } else { a - b })
        .filter(|&difference| difference != 0.0 || zeros == Zeros::Rank)
        .collect_vec();
    let ranks = mid_ranks(&differences.iter().map(|difference| difference.abs()).collect_vec());
    let ranked = differences.into_iter().zip(ranks).filter(|&(sign, _)| sign != 0.0).collect_vec();
    if ranked.is_empty() {
        return None;
    }
    let total: f64 = ranked.iter().map(|(_, rank)| rank).sum();
    let w_minus: f64 = ranked.iter().map(|&(sign, rank)| if sign < 0.0 { rank } else { 0.0 }).sum();
    let w_plus = total - w_minus;
    let exact = (ranked.len() <= MOST_EXACT_PAIRS).then(|| {
        // `ways[s]`: how many subsets of the ranks have the doubled sum s.
        let mut ways = vec![0.0; doubled(total) + 1];
        ways[0] = 1.0;
        for &(_, rank) in &ranked {
            for sum in (doubled(rank)..ways.len()).rev() {
                ways[sum] += ways[sum - doubled(rank)];
            }
        }
        tails(&ways, w_plus)
    });
    let variance = ranked.iter().map(|(_, rank)| rank * rank / 4.0).sum();
    Some(SignedRank { w_plus, w_minus, test: RankTest::new(w_plus - total / 2.0, variance, exact) })
}

impl RankTest {
    fn new(above_mean: f64, variance: f64, exact: Option<PValues>) -> Self {
        let normal = |correction: f64| {
            let tail = |distance: f64| normal_cdf((distance + correction) / variance.sqrt());
            PValues::new(tail(above_mean), tail(-above_mean))
        };
        Self { exact, normal: normal(0.0), normal_continuity: normal(0.5) }
    }

    /// The most accurate of the methods.
    pub fn best(&self) -> PValues {
        self.exact.unwrap_or(self.normal_continuity)
    }
}

/// Each value's rank, from 1.
pub(crate) fn mid_ranks(values: &[f64]) -> Vec<f64> {
    let mut order = values.iter().copied().enumerate().collect_vec();
    order.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0.0;
    for tie in order.chunk_by(|a, b| a.1 == b.1) {
        for &(index, _) in tie {
            ranks[index] = below + (tie.len() + 1) as f64 / 2.0;
        }
        below += tie.len() as f64;
    }
    ranks
}

/// Mean ranks are whole or half numbers.
fn doubled(rank: f64) -> usize {
    (2.0 * rank) as usize
}

fn tails(ways: &[f64], observed: f64) -> PValues {
    let share = |some: &[f64]| some.iter().sum::<f64>() / ways.iter().sum::<f64>();
    PValues::new(share(&ways[..=doubled(observed)]), share(&ways[doubled(observed)..]))
}
