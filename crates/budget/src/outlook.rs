//! What a planner's open runs would give.

use bdl_model::{Normal, dot};
use bdl_runs::{Draws, Forecast, Prospect};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::{
    belief::{Belief, Known},
    purchase::Purchase,
};

/// The model is sure of its own form, and planners do not keep to it. In replay, the intervals hold
/// the truth as often as they claim to when its doubt is multiplied by this.
const WIDENING: f64 = 1.5;

/// Each takes a pass over all tasks, and later ones have little left to gain.
const MOST_PROSPECTS: usize = 1000;

pub(crate) fn forecasts(
    time_limit: f64,
    known: &[Known],
    belief: &Belief,
    mut purchase: Purchase,
    seed: u64,
) -> Vec<Forecast> {
    let certain = |known: &Known| match *known {
        Known::Solved(seconds) => Forecast { draws: Draws::ALL, seconds, prospect: None },
        _ => Forecast { draws: Draws::default(), seconds: time_limit, prospect: None },
    };
    let mut forecasts: Vec<Forecast> = known.iter().map(certain).collect();
    for (run, draws) in purchase.full_runs().zip(draws(belief, seed)) {
        forecasts[run.task] = Forecast { draws, seconds: run.cost * time_limit, prospect: None };
    }
    let at_first = purchase.variance();
    for _ in 0..MOST_PROSPECTS {
        let Some((run, _)) = purchase.best(1.0).filter(|_| at_first > 0.0) else { break };
        let before = purchase.variance();
        purchase.buy(run);
        let gain = (before - purchase.variance()) / at_first;
        forecasts[run.task].prospect = Some(Prospect { seconds: run.cost * time_limit, gain });
    }
    forecasts
}

/// In each draw all tasks share one trend, so that the doubt about it shows in their sum.
fn draws(belief: &Belief, seed: u64) -> Vec<Draws> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let widening = crate::difficulty::x("WIDE", WIDENING);
    let mut draws = vec![Draws::default(); belief.open.len()];
    for draw in 0..Draws::COUNT {
        let weights = belief.fit.trend.mean().iter();
        let normals: Vec<f64> = weights.map(|_| random.sample(StandardNormal)).collect();
        for (task, draws) in belief.open.iter().zip(&mut draws) {
            let trend =
                Normal::new(task.trend.mean + widening * dot(&task.loadings, &normals), 0.0);
            if random.random::<f64>() < belief.chance_below(0.0, task, trend) {
                draws.set_solved(draw);
            }
        }
    }
    draws
}
