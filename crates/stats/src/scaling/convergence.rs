//! Whether several chains have explored the same posterior, and for long enough.

use itertools::Itertools;
use serde::Serialize;

use crate::{classical::mid_ranks, estimate::moments};

/// Each chain is cut into this many batches, whose means show how slowly it moves.
const BATCHES: usize = 10;
const MOST_R_HAT: f64 = 1.05;
const FEWEST_EFFECTIVE_DRAWS: f64 = 200.0;

/// Two diagnostics of a sampler. Both use the draws' ranks, so that heavy tails do no harm.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Convergence {
    /// The spread of all draws over that within half a chain. It falls to 1.
    pub r_hat: f64,
    /// How many independent draws these are worth.
    pub effective_draws: f64,
}

impl Convergence {
    /// `draws` holds `chains` chains of equal length, one after the other.
    pub(super) fn of(draws: &[f64], chains: usize) -> Self {
        let ranks = mid_ranks(draws);
        let (_, variance) = moments(&ranks);
        let parts = |count: usize| ranks.chunks_exact(ranks.len() / (chains * count)).map(moments);
        let within = parts(2).map(|(_, variance)| variance).sum::<f64>() / (2 * chains) as f64;
        let batch_means = parts(BATCHES).map(|(mean, _)| mean).collect_vec();
        Self {
            r_hat: (variance / within).sqrt(),
            effective_draws: batch_means.len() as f64 * variance / moments(&batch_means).1,
        }
    }

    /// Whether the draws may be trusted.
    pub(super) fn is_reached(self) -> bool {
        self.r_hat < MOST_R_HAT && self.effective_draws >= FEWEST_EFFECTIVE_DRAWS
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn chains_that_disagree_or_crawl_have_not_converged() {
        let mut random = crate::scaling::Random::seed_from_u64(1);
        let noise = (0..2000).map(|_| random.random::<f64>()).collect_vec();
        let reached = |draw: &dyn Fn(usize) -> f64| {
            Convergence::of(&(0..2000).map(draw).collect_vec(), 4).is_reached()
        };
        assert!(reached(&|i| noise[i]));
        assert!(!reached(&|i| noise[i] + if i < 500 { 0.5 } else { 0.0 }));
        assert!(!reached(&|i| noise[i / 40]));
        assert!(!reached(&|_| 1.0));
    }
}
