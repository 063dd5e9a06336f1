//! What a planner's open runs would give.

use bdl_model::Normal;
use bdl_runs::{Draws, Forecast};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{
    belief::{Belief, Known},
    curve::LIMITS,
};

/// What the domains have taught each other may be wrong for all of them at once. So much of the
/// variance of their errors is shared, by the replay of recorded runs.
const CORRELATION: f64 = 0.1;

pub(crate) fn forecasts(
    time_limit: f64,
    known: &[Known],
    beliefs: &[Belief],
    seed: u64,
) -> Vec<Forecast> {
    let certain = |known: &Known| match *known {
        Known::Solved(seconds) => Forecast { draws: Draws::ALL, seconds },
        _ => Forecast { draws: Draws::default(), seconds: time_limit },
    };
    let mut forecasts = known.iter().map(certain).collect_vec();
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let correlation = crate::curve::x("COR", CORRELATION);
    let shared: Vec<f64> = (0..Draws::COUNT).map(|_| random.sample(StandardNormal)).collect();
    for belief in beliefs {
        for task in &belief.open {
            forecasts[task.task].seconds = time_limit * belief.prospect(task).cost(LIMITS - 1);
        }
        let sums = belief.hypotheses.iter().scan(0.0, |sum, it| {
            *sum += it.weight;
            Some(*sum)
        });
        let sums = sums.collect_vec();
        for (draw, shared) in shared.iter().enumerate() {
            let luck = correlation.sqrt() * shared
                + (1.0 - correlation).sqrt() * random.sample::<f64, _>(StandardNormal);
            let share = Normal::new(0.0, 1.0).chance_below(luck);
            let hypothesis =
                &belief.hypotheses[sums.partition_point(|&sum| sum < share).min(sums.len() - 1)];
            for task in belief
                .open
                .iter()
                .filter(|task| random.random::<f64>() < hypothesis.chances(task)[LIMITS - 1])
            {
                forecasts[task.task].draws.set_solved(draw);
            }
        }
    }
    forecasts
}
