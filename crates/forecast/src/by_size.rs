//! Estimates for tasks that have no parameters: the measured time, or else a trend in their size.

use bdl_model::{Measurement, NoisePrior, Normal, Point, TINY, Weight, fit};
use bdl_scaling::{Estimate, Forecast, Role, TimeScale};

use crate::{ending::Ending, priors::Priors};

/// The role's estimate for each task, given its size and its longest run if it had one. The
/// smallest task is first.
pub fn estimates_by_size(
    tasks: &[(f64, Option<Ending>)],
    scale: TimeScale,
    role: Role,
    priors: &Priors,
) -> Vec<Estimate> {
    let point = |&(size, run): &(f64, Option<Ending>)| Point {
        trend: vec![1.0, (size / tasks[0].0).ln()],
        noise: vec![1.0],
        measurements: Vec::from_iter(run.and_then(|run| measure(run, scale))),
    };
    let points: Vec<Point> = tasks.iter().map(point).collect();
    // The smallest task is easy, and time grows with size, by a power that the data must give.
    let power = 0.5 * priors.steepness;
    let prior = [Weight::new(scale.floor(role).ln(), power), Weight::new(power, power)];
    let fit = fit(&points, &prior, &NoisePrior::constant(1.0));
    let estimate = |point: &Point| {
        let trend = fit.trend.predict(&point.trend);
        let deviation = trend.deviation.hypot(fit.scale(&[1.0]));
        let ln_seconds = match point.measurements[..] {
            // A task's time varies as little between runs as any noise can.
            [Measurement::Exactly(own)] => Normal::new(own, priors.noise / priors.noise_range),
            [Measurement::Above(bound)] => {
                let mean = trend.mean.max(bound + 0.5 * deviation);
                // Narrow enough that little of it lies under the bound.
                Normal::new(mean, deviation.min(0.5 * (mean - bound)))
            }
            _ => Normal::new(trend.mean, deviation),
        };
        let seconds = Forecast { median: ln_seconds.mean.exp(), spread: ln_seconds.deviation };
        let chance_solved = seconds.chance_below(scale.limit());
        Estimate { seconds, memory: None, effort: seconds.median, chance_solved }
    };
    points.iter().map(estimate).collect()
}

fn measure(run: Ending, scale: TimeScale) -> Option<Measurement> {
    let ln_seconds = run.seconds()?.max(TINY).ln();
    Some(match run {
        Ending::Solved { .. } => Measurement::Exactly(ln_seconds),
        // More time would not have helped.
        Ending::OutOfMemory { .. } => Measurement::Above(scale.limit().ln()),
        _ => Measurement::Above(ln_seconds),
    })
}
