//! The typical ratio of two planners' times, where some are only bounds.
//!
//! Logarithms of ratios are taken as normal. If nothing timed out, this is the geometric mean with
//! the paired t-test's interval. A task that only one planner solves bounds its ratio on one side,
//! and enters the likelihood as that bound.

use serde::Serialize;
use statrs::distribution::ContinuousCDF;

use crate::{
    Estimate, Time,
    estimate::{moments, normal_cdf, student},
};

/// How many times more B needs than A.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ratio {
    /// Above 1 if A is better.
    pub b_over_a: Estimate,
    /// Against a ratio of 1.
    pub p_value: f64,
    /// Tasks whose ratio was measured.
    pub measured: usize,
    /// Tasks whose ratio is only bounded.
    pub bounded: usize,
}

/// The logarithm of a ratio lies beyond `at`: above it for `side` 1, below it for -1.
struct Bound {
    at: f64,
    side: f64,
}

impl Ratio {
    /// Needs two tasks that both planners solve. `noise` is the least relative spread to believe
    /// in, so that a few ratios that happen to agree do not make for certainty.
    pub fn fit(pairs: impl IntoIterator<Item = (Time, Time)>, noise: f64) -> Option<Self> {
        let (mut values, mut bounds) = (Vec::new(), Vec::new());
        for pair in pairs {
            let bound = |a: f64, b: f64, side| Bound { at: (b / a).ln(), side };
            match pair {
                (Time::Exactly(a), Time::Exactly(b)) => values.push((b / a).ln()),
                (Time::Exactly(a), Time::MoreThan(b)) => bounds.push(bound(a, b, 1.0)),
                (Time::MoreThan(a), Time::Exactly(b)) => bounds.push(bound(a, b, -1.0)),
                _ => {}
            }
        }
        let freedom = values.len().checked_sub(1).filter(|&freedom| freedom > 0)?;
        let (mean, deviation) = most_likely(&values, &bounds, noise);
        let unbiased = values.len() as f64 / freedom as f64;
        let error = deviation * (unbiased / information(&values, &bounds, mean, deviation)).sqrt();
        Some(Self {
            b_over_a: Estimate::student(mean, error, freedom).map(f64::exp),
            p_value: 2.0 * student(freedom).cdf(-mean.abs() / error),
            measured: values.len(),
            bounded: bounds.len(),
        })
    }
}

/// The mean and standard deviation, by expectation maximisation.
fn most_likely(values: &[f64], bounds: &[Bound], noise: f64) -> (f64, f64) {
    const MOST_STEPS: usize = 2000;
    let (measured, all) = (values.len() as f64, (values.len() + bounds.len()) as f64);
    let (centre, variance) = moments(values);
    let (mut mean, mut deviation) = (centre, variance.sqrt().max(noise));
    for _ in 0..MOST_STEPS {
        let mut first = measured * (centre - mean);
        let mut second = (measured - 1.0) * variance + measured * (centre - mean).powi(2);
        for bound in bounds {
            let (distance, hazard) = bound.seen_from(mean, deviation);
            first += bound.side * deviation * hazard;
            second += deviation.powi(2) * (1.0 + distance * hazard);
        }
        let step = first / all;
        let next = (second / all - step * step).sqrt().max(noise);
        let settled = step.abs().max((next - deviation).abs()) < 1e-7;
        (mean, deviation) = (mean + step, next);
        if settled {
            break;
        }
    }
    (mean, deviation)
}

/// How many measured values all the data are worth for the mean, as the deviation is unknown too.
fn information(values: &[f64], bounds: &[Bound], mean: f64, deviation: f64) -> f64 {
    let (mut of_mean, mut mixed, mut of_deviation) = (0.0, 0.0, 0.0);
    for z in values.iter().map(|value| (value - mean) / deviation) {
        of_mean += 1.0;
        mixed += 2.0 * z;
        of_deviation += 3.0 * z * z - 1.0;
    }
    for bound in bounds {
        let (distance, hazard) = bound.seen_from(mean, deviation);
        let slope = hazard * (hazard - distance);
        of_mean += slope;
        mixed += bound.side * (slope * distance + hazard);
        of_deviation += distance * (slope * distance + 2.0 * hazard);
    }
    // A deviation held at its floor is not at the top of the likelihood, and counts as known.
    let lost = mixed * mixed / of_deviation;
    if (0.0..of_mean).contains(&lost) { of_mean - lost } else { of_mean }
}

impl Bound {
    /// How many deviations out the bound is, and how many the value beyond it is expected to be.
    fn seen_from(&self, mean: f64, deviation: f64) -> (f64, f64) {
        let distance = self.side * (self.at - mean) / deviation;
        if distance > 30.0 {
            return (distance, distance + 1.0 / distance);
        }
        let density = (-distance * distance / 2.0).exp() / std::f64::consts::TAU.sqrt();
        (distance, density / normal_cdf(-distance))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_distr::StandardNormal;

    use super::*;
    use crate::classical::paired_t;

    #[test]
    fn without_time_outs_it_is_the_t_test_of_logarithms() {
        let times = [(1.0, 2.0), (2.0, 1.0), (3.0, 20.0), (5.0f64, 9.0f64)];
        let ratio =
            Ratio::fit(times.map(|(a, b)| (Time::Exactly(a), Time::Exactly(b))), 0.0).unwrap();
        let test = paired_t(&times.map(|(a, b)| (b.ln(), a.ln()))).unwrap();
        assert!((ratio.p_value - test.p.two_sided).abs() < 1e-9);
        assert!((ratio.b_over_a.high - test.difference.high.exp()).abs() < 1e-9);
    }

    #[test]
    fn the_interval_holds_the_true_ratio_when_half_the_runs_time_out() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let covered = (0..400).filter(|_| {
            let pairs =
                (0..40).map(|_| match 10.0 * random.sample::<f64, _>(StandardNormal).exp() {
                    seconds if seconds < 10.0 => (Time::Exactly(1.0), Time::Exactly(seconds)),
                    _ => (Time::Exactly(1.0), Time::MoreThan(10.0)),
                });
            let ratio = Ratio::fit(pairs, 0.1).unwrap().b_over_a;
            (ratio.low..ratio.high).contains(&10.0)
        });
        assert!((370..396).contains(&covered.count()));
    }
}
