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

/// A planner may depart from all curves in the same way in every domain, as when its memory fills up
/// long before its time. By the replay of recorded runs, that moves all its frontiers by so many places.
const SHARED_ERROR: Normal = Normal { mean: -0.25, deviation: 1.5 };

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
            let share: f64 = random.random();
            let drawn = sums.partition_point(|&sum| sum < share).min(sums.len() - 1);
            // Rounding at random keeps a fraction of a place, over many domains.
            let shift =
                (SHARED_ERROR.mean + SHARED_ERROR.deviation * shared + random.random::<f64>())
                    .floor();
            let hypothesis = belief.hypotheses[drawn].shifted(shift as isize);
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
