//! New configurations, from a tree-structured Parzen estimator for each option.

use rand::{RngExt, seq::IndexedMutRandom};
use rand_chacha::ChaCha8Rng;
use tpe::TpeOptimizer;

use super::evidence::Candidate;

/// The estimator's choices, given the candidates so far with the best first. It favours what has
/// been tried, so each further item has one more of them drawn at random.
pub(super) fn proposals(
    sizes: &[usize],
    ranking: &[&Candidate],
    random: &mut ChaCha8Rng,
) -> Vec<Vec<usize>> {
    /// If none of so many is new and legal, next to none is left.
    const MOST_TRIES: usize = 200;
    let estimate = |(option, &size): (usize, &usize)| {
        let range = tpe::categorical_range(size).expect("each option has a value");
        let mut estimator = TpeOptimizer::new(tpe::histogram_estimator(), range);
        for (rank, Candidate { variant, choices, .. }) in ranking.iter().enumerate() {
            let choice = if variant.in_use[option] { choices[option] as f64 } else { f64::NAN };
            estimator.tell(choice, rank as f64).expect("choices are within their ranges");
        }
        (estimator.ask(random).expect("a histogram always has an answer") as usize, size)
    };
    let mut choices: Vec<(usize, usize)> = sizes.iter().enumerate().map(estimate).collect();
    let next = |_| {
        let proposal = choices.iter().map(|&(choice, _)| choice).collect();
        if let Some((choice, size)) = choices.choose_mut(random) {
            *choice = random.random_range(0..*size);
        }
        proposal
    };
    (0..MOST_TRIES).map(next).collect()
}
