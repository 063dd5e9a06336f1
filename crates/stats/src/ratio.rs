//! The typical ratio of two planners' times, where some are only bounds.
//!
//! Logarithms of ratios are taken as normal. If nothing timed out, this is the geometric mean with
//! the paired t-test's interval. A task that only one planner solves bounds its ratio on one side
//! and enters the likelihood as that bound. Test and interval then come from the likelihood ratio,
//! which stays sensible when bounds are all there is.
//!
//! With repetitions, every run of one planner is paired with every run of the other, and the pairs
//! share their task's weight of 1. Each pair is distributed as if there were no others, so no count
//! of repetitions favours a planner. A task's measured pairs enter as their mean.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use statrs::distribution::ContinuousCDF;

use crate::{
    Estimate, Time,
    estimate::{normal_cdf, student},
};

/// A logarithm beyond this, a ratio of half a billion, counts as infinite.
const FARTHEST: f64 = 20.0;
/// Bounds are weakened to multiples of this, about 5%, so that any number of them is quick to fit.
const BOUND_STEP: f64 = 0.05;

/// How many times more B needs than A.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ratio {
    /// Above 1 if A is better. Where bounds leave a side open, it is 0 or infinite there.
    pub b_over_a: Estimate,
    /// Against a ratio of 1.
    pub p_value: f64,
    /// Tasks with a measured ratio.
    pub measured: usize,
    /// Tasks with a bound on their ratio. With repetitions, a task can have both.
    pub bounded: usize,
}

impl Ratio {
    /// Takes A's and B's runs on each task, and needs two tasks that either planner solves. `noise`
    /// is the least relative spread to believe in, so that a few ratios that happen to agree do not
    /// make for certainty.
    pub fn fit<Runs>(tasks: impl IntoIterator<Item = [Runs; 2]>, noise: f64) -> Option<Self>
    where
        Runs: ExactSizeIterator<Item = Time> + Clone,
    {
        let (mut values, mut bounds, mut bounded) = (Vec::new(), BTreeMap::new(), 0);
        for runs in tasks {
            let [a, b] = runs.clone().map(Shares::of);
            let weight = a.measured * b.measured;
            values.extend((weight > 0.0).then_some((weight, b.log_time - a.log_time)));
            let mut is_bounded = false;
            for ((side, other), runs) in [(1, b), (-1, a)].into_iter().zip(runs) {
                let weight = other.bounded / runs.len() as f64;
                for time in runs.filter_map(Time::measured).filter(|_| weight > 0.0) {
                    let steps = ((other.limit / time).ln() / BOUND_STEP).floor() as i32;
                    *bounds.entry((side, steps)).or_insert(0.0) += weight;
                    is_bounded = true;
                }
            }
            bounded += usize::from(is_bounded);
        }
        let weight: f64 = values.iter().map(|value| value.0).sum();
        let tasks = (weight + bounds.values().sum::<f64>()).round() as usize;
        let freedom = tasks.checked_sub(1).filter(|&freedom| freedom > 0)?;
        let centre: f64 = values.iter().map(|(share, value)| share * value / weight).sum();
        let squares: f64 =
            values.iter().map(|(share, value)| share * (value - centre).powi(2)).sum();

        let (estimate, t) = if bounds.is_empty() {
            let error = (squares / freedom as f64).sqrt().max(noise) / weight.sqrt();
            (Estimate::student(centre, error, freedom), centre.abs() / error)
        } else {
            let bounds = bounds.into_iter().map(|((side, steps), tasks)| Bound {
                side: f64::from(side),
                beyond: f64::from(steps) * BOUND_STEP,
                tasks,
            });
            let sample =
                Sample { measured: weight, centre, squares, bounds: bounds.collect(), noise };
            sample.profile(Estimate::student(0.0, 1.0, freedom).high)
        };
        let p_value = 2.0 * student(freedom).cdf(-t);
        Some(Self { b_over_a: estimate.map(f64::exp), p_value, measured: values.len(), bounded })
    }
}

/// One planner's runs on one task.
#[derive(Clone, Copy)]
struct Shares {
    /// The share that have a time, and the mean of those times' logarithms.
    measured: f64,
    log_time: f64,
    /// The share that have a bound, and the weakest of those.
    bounded: f64,
    limit: f64,
}

impl Shares {
    fn of(runs: impl ExactSizeIterator<Item = Time>) -> Self {
        let (all, mut measured, mut logs, mut bounded, mut limit) =
            (runs.len() as f64, 0.0, 0.0, 0.0, f64::INFINITY);
        for run in runs {
            match run {
                Time::Exactly(time) => (measured, logs) = (measured + 1.0, logs + time.ln()),
                Time::MoreThan(bound) => (bounded, limit) = (bounded + 1.0, limit.min(bound)),
                Time::Unknown => {}
            }
        }
        Self { measured: measured / all, log_time: logs / measured, bounded: bounded / all, limit }
    }
}

/// Logarithms of ratios: the measured ones by their moments, and the bounds.
struct Sample {
    measured: f64,
    centre: f64,
    squares: f64,
    bounds: Vec<Bound>,
    noise: f64,
}

/// In some tasks, `side` times the logarithm exceeds `beyond`.
struct Bound {
    side: f64,
    beyond: f64,
    tasks: f64,
}

impl Sample {
    /// The most likely mean with the means less than `reach` away, and the distance of zero. A
    /// distance is the root of twice the loss in log-likelihood, which is close to a t statistic.
    fn profile(&self, reach: f64) -> (Estimate, f64) {
        let one_sided = self.bounds.iter().map(|bound| bound.side as i8).all_equal();
        let best = match self.measured == 0.0 && one_sided {
            true => self.bounds[0].side * f64::INFINITY,
            false => boundary(-FARTHEST, FARTHEST, |mean| self.at(mean).1 > 0.0),
        };
        let inside = best.clamp(-FARTHEST, FARTHEST);
        let top = self.at(inside).0;
        let distance = |mean| (2.0 * (top - self.at(mean).0)).max(0.0).sqrt();
        let [low, high] =
            [-FARTHEST, FARTHEST].map(|end| boundary(inside, end, |mean| distance(mean) < reach));
        (Estimate { value: best, low, high }, distance(0.0))
    }

    /// The log-likelihood of a mean under its most likely deviation, and its slope there.
    fn at(&self, mean: f64) -> (f64, f64) {
        let squares = self.squares + self.measured * (mean - self.centre).powi(2);
        let margins = || self.bounds.iter().map(|bound| (bound, bound.side * mean - bound.beyond));
        // The log-likelihood is concave in the deviation's inverse, which suits Newton's method.
        let mut inverse = 0.5;
        for _ in 0..50 {
            let mut slope = self.measured / inverse - inverse * squares;
            let mut curvature = self.measured / (inverse * inverse) + squares + f64::EPSILON;
            for (bound, margin) in margins() {
                let hazard = tail(inverse * margin).1;
                slope += bound.tasks * margin * hazard;
                curvature += bound.tasks * margin * margin * hazard * (hazard + inverse * margin);
            }
            let next =
                (inverse + slope / curvature).max(inverse / 4.0).clamp(1e-6, 1.0 / self.noise);
            if (std::mem::replace(&mut inverse, next) / next - 1.0).abs() < 1e-5 {
                break;
            }
        }
        let mut value = self.measured * inverse.ln() - inverse * inverse * squares / 2.0;
        let mut slope = self.measured * inverse * (self.centre - mean);
        for (bound, margin) in margins() {
            let (log_chance, hazard) = tail(inverse * margin);
            value += bound.tasks * log_chance;
            slope += bound.tasks * bound.side * hazard;
        }
        (value, slope)
    }
}

/// The logarithm of the normal distribution function, and its derivative.
fn tail(z: f64) -> (f64, f64) {
    let log_density = -(z * z + std::f64::consts::TAU.ln()) / 2.0;
    // Further out, the distribution function is too small for a number.
    let hazard = if z < -30.0 { -z - 1.0 / z } else { log_density.exp() / normal_cdf(z) };
    (if z < 0.0 { log_density - hazard.ln() } else { normal_cdf(z).ln() }, hazard)
}

/// Where `holds` ends on the way from `inside` to `outside`. If that is at ±[`FARTHEST`], it never does.
fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    const PRECISION: f64 = 1e-4;
    while (outside - inside).abs() > PRECISION {
        let middle = (inside + outside) / 2.0;
        if holds(middle) { inside = middle } else { outside = middle }
    }
    if inside.abs() + 2.0 * PRECISION > FARTHEST { inside * f64::INFINITY } else { inside }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_distr::StandardNormal;

    use super::*;
    use crate::classical::paired_t;

    fn single_runs(pairs: impl IntoIterator<Item = (Time, Time)>, noise: f64) -> Option<Ratio> {
        Ratio::fit(pairs.into_iter().map(|(a, b)| [a, b].map(std::iter::once)), noise)
    }

    #[test]
    fn without_time_outs_it_is_the_t_test_of_logarithms() {
        let times = [(1.0, 2.0), (2.0, 1.0), (3.0, 20.0), (5.0f64, 9.0f64)];
        let ratio =
            single_runs(times.map(|(a, b)| (Time::Exactly(a), Time::Exactly(b))), 0.1).unwrap();
        let test = paired_t(&times.map(|(a, b)| (b.ln(), a.ln()))).unwrap();
        assert!((ratio.p_value - test.p.two_sided).abs() < 1e-9);
        assert!((ratio.b_over_a.high - test.difference.high.exp()).abs() < 1e-9);
    }

    #[test]
    fn bounds_alone_agree_with_the_sign_test_and_leave_the_ratio_open() {
        let fit = |tasks| {
            single_runs(vec![(Time::Exactly(1.0), Time::MoreThan(100.0)); tasks], 0.1).unwrap()
        };
        assert!(fit(5).p_value > 0.05 && fit(6).p_value < 0.05);
        let Estimate { value, low, high } = fit(6).b_over_a;
        assert!((90.0..110.0).contains(&low) && value.is_infinite() && high.is_infinite());

        let reversed = single_runs([(Time::MoreThan(100.0), Time::Exactly(1.0)); 6], 0.1).unwrap();
        assert_eq!((reversed.b_over_a.value, reversed.p_value), (0.0, fit(6).p_value));
    }

    #[test]
    fn the_interval_holds_the_true_ratio_when_half_the_runs_time_out() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let covered = (0..400).filter(|_| {
            let pairs =
                (0..20).map(|_| match 10.0 * random.sample::<f64, _>(StandardNormal).exp() {
                    seconds if seconds < 10.0 => (Time::Exactly(1.0), Time::Exactly(seconds)),
                    _ => (Time::Exactly(1.0), Time::MoreThan(10.0)),
                });
            let ratio = single_runs(pairs, 0.1).unwrap().b_over_a;
            (ratio.low..ratio.high).contains(&10.0)
        });
        assert!((370..396).contains(&covered.count()));
    }
}
