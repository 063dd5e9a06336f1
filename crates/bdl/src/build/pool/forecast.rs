//! Estimates for a pool's tasks: the measured time, or else a trend in the size of the files.

use bdl_model::{Measurement, NoisePrior, Normal, Point, Weight, fit};
use bdl_runs::Outcome;
use bdl_scaling::{Estimate, Forecast, PerRole, TimeScale};

use super::Entry;
use crate::build::recorder::Attempt;

/// How much the logarithm of a time varies between runs on the same task.
const RERUN_SPREAD: f64 = 0.1;
/// The median of the upper half of a normal distribution, in deviations.
const UPPER_QUARTILE: f64 = 0.674;

pub(super) fn estimates(
    entries: &[Entry],
    results: &PerRole<Vec<Option<Attempt>>>,
    scale: TimeScale,
) -> Vec<PerRole<Estimate>> {
    let ln_size = |entry: &Entry| (entry.bytes as f64 / entries[0].bytes as f64).ln();
    let by_role = PerRole::from_fn(|role| {
        let seen: Vec<_> =
            results[role].iter().map(|it| measurement(it.as_ref()?, scale)).collect();
        let points = entries.iter().zip(&seen).map(|(entry, &measurement)| Point {
            trend: vec![1.0, ln_size(entry)],
            noise: vec![1.0],
            measurements: Vec::from_iter(measurement),
        });
        let points: Vec<_> = points.filter(|point| !point.measurements.is_empty()).collect();
        // The smallest task is easy, and time grows with size, by a power that the data must give.
        let prior =
            |_: &[f64]| vec![Weight::new(scale.floor(role).ln(), 3.0), Weight::new(4.0, 4.0)];
        let weights = vec![Normal::new(0.5, 0.5)];
        let fit = fit(
            &points,
            prior,
            &NoisePrior { weights, level: None, scale: 0.3..=6.0, skewed: false },
        );
        let noise = fit.noise.mean()[0].exp();
        let estimate = |(entry, seen): (&Entry, Option<Measurement>)| {
            let trend = fit.trend.predict(&[1.0, ln_size(entry)]);
            estimate(Normal::new(trend.mean, trend.deviation.hypot(noise)), seen, scale)
        };
        entries.iter().zip(seen).map(estimate).collect::<Vec<_>>()
    });
    (0..entries.len()).map(|index| PerRole::from_fn(|role| by_role[role][index])).collect()
}

fn measurement(run: &Attempt, scale: TimeScale) -> Option<Measurement> {
    let ln_seconds = run.seconds.max(1e-4).ln();
    match run.outcome {
        Outcome::Solved => Some(Measurement::Exactly(ln_seconds)),
        // More time would not have helped.
        Outcome::OutOfMemory => Some(Measurement::Above(scale.limit().ln())),
        outcome => outcome.hit_a_limit().then_some(Measurement::Above(ln_seconds)),
    }
}

/// What the trend says of the logarithm of a task's time, given what was seen of the task itself.
fn estimate(trend: Normal, seen: Option<Measurement>, scale: TimeScale) -> Estimate {
    let seconds = match seen {
        Some(Measurement::Exactly(ln)) => Forecast { median: ln.exp(), spread: RERUN_SPREAD },
        Some(Measurement::Above(bound)) => {
            let ln = trend.mean.max(bound + UPPER_QUARTILE * trend.deviation);
            // Narrow enough that little of it lies under the bound.
            Forecast { median: ln.exp(), spread: trend.deviation.min((ln - bound) / 2.0) }
        }
        _ => Forecast { median: trend.mean.exp(), spread: trend.deviation },
    };
    let chance_solved = seconds.chance_below(scale.limit());
    Estimate { seconds, memory: None, effort: seconds.median, chance_solved }
}
