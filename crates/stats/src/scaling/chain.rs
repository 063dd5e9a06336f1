//! One Markov chain over the scaling model's posterior.
//!
//! With the censored times filled in, the model is a bivariate regression, whose parameters can be
//! drawn exactly. That alone mixes slowly where most runs time out, as the filled-in times hold the
//! lines in place. So each step also moves the lines with those times riding along, a scheme known
//! as interweaving.

use std::f64::consts::{LN_2, PI};

use itertools::Itertools;
use rand::RngExt;
use rand_distr::{ChiSquared, Exp1, StandardNormal};

use super::{Random, line::Line};
use crate::estimate::normal_cdf;

/// Added to each planner's sum of squared residuals, so that data without noise have a posterior.
const PRIOR_SQUARES: f64 = 0.05;

/// What a run says about the time that the model explains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Known {
    Exactly,
    Above,
    Below,
    Nothing,
}

/// A task, as the chain sees it. Arrays have an entry per planner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    /// The size, scaled so that all points have mean 0 and variance 1.
    pub(super) x: f64,
    pub(super) known: [Known; 2],
    /// The time, or the bound on it.
    pub(super) seconds: [f64; 2],
}

pub(super) struct Chain<'a> {
    points: &'a [Point],
    /// Each planner's fastest run, which its start-up time cannot exceed.
    fastest: [f64; 2],
    /// The mean `x` of each planner's measured runs.
    centres: [f64; 2],
    pub(super) lines: [Line; 2],
    /// Start-up is `fastest * sin²(angle)`. A flat prior on the angle favours both ends: the
    /// fastest run is usually either all start-up, or hardly any.
    angles: [f64; 2],
    /// The residuals' variances and covariance. Shared difficulty is the covariance.
    variances: [f64; 2],
    covariance: f64,
    /// Per point, `log2(seconds - start-up)`.
    levels: Vec<[f64; 2]>,
    /// Per point, how far the true or filled-in level is above the line.
    residuals: Vec<[f64; 2]>,
    /// Room for proposed levels.
    proposed: Vec<f64>,
    random: Random,
}

impl<'a> Chain<'a> {
    /// Starts from a rough fit, under start-up times that are drawn at random.
    pub(super) fn new(points: &'a [Point], fastest: [f64; 2], mut random: Random) -> Self {
        let angles = [0; 2].map(|_| random.random_range(0.0..PI));
        let level = |point: &Point, p: usize| level(point.seconds[p], fastest[p], angles[p]);
        let measured =
            |p: usize| points.iter().filter(move |point| point.known[p] == Known::Exactly);
        let lines = [0, 1].map(|p| Line::fit(measured(p).map(|point| (point.x, level(point, p)))));
        let residual = |point: &Point, p: usize| {
            let gap = level(point, p) - lines[p].at(point.x);
            match point.known[p] {
                Known::Exactly => gap,
                Known::Above => gap.max(0.0) + 0.1,
                Known::Below => gap.min(0.0) - 0.1,
                Known::Nothing => 0.0,
            }
        };
        Self {
            points,
            fastest,
            centres: [0, 1].map(|p| crate::mean(measured(p).map(|point| point.x)).unwrap_or(0.0)),
            lines,
            angles,
            variances: [1.0; 2],
            covariance: 0.0,
            levels: points.iter().map(|point| [0, 1].map(|p| level(point, p))).collect(),
            residuals: points.iter().map(|point| [0, 1].map(|p| residual(point, p))).collect(),
            proposed: vec![0.0; points.len()],
            random,
        }
    }

    /// Takes a step. Gives the chance that A's slope is smaller, given the filled-in times; its
    /// mean is a less noisy estimate than the share of such draws.
    pub(super) fn step(&mut self) -> f64 {
        let planner = usize::from(self.random.random::<bool>());
        self.move_start_up(planner);
        let both = (self.centres[0] + self.centres[1]) / 2.0;
        let (weights, centre) = match self.random.random_range(0..3) {
            0 => ([1.0, 0.0], self.centres[0]),
            1 => ([0.0, 1.0], self.centres[1]),
            _ => ([1.0, 1.0], both),
        };
        self.move_lines(weights, Line { intercept: 1.0, slope: 0.0 });
        self.move_lines(weights, Line { intercept: -centre, slope: 1.0 });
        self.fill_in();
        self.regress()
    }

    pub(super) fn start_up(&self, planner: usize) -> f64 {
        self.fastest[planner] * self.angles[planner].sin().powi(2)
    }

    /// How well the lines fit, each on its own: the logarithm of the likelihood, up to a constant.
    pub(super) fn log_likelihood(&self) -> f64 {
        let runs = self.points.iter().zip(&self.levels).cartesian_product([0, 1]);
        runs.map(|((point, levels), p)| {
            let deviation = self.variances[p].sqrt();
            let z = (levels[p] - self.lines[p].at(point.x)) / deviation;
            match point.known[p] {
                Known::Exactly => -z * z / 2.0 - deviation.ln() - levels[p] * LN_2,
                Known::Above => normal_cdf(-z).max(f64::MIN_POSITIVE).ln(),
                Known::Below => normal_cdf(z).max(f64::MIN_POSITIVE).ln(),
                Known::Nothing => 0.0,
            }
        })
        .sum()
    }

    /// The factor on the other planner's residual, and the deviation that is left.
    fn given_other(&self, planner: usize) -> (f64, f64) {
        let factor = self.covariance / self.variances[1 - planner];
        (factor, (self.variances[planner] - factor * self.covariance).sqrt())
    }

    /// Draws the residuals of the runs that were not measured.
    fn fill_in(&mut self) {
        let given = [0, 1].map(|planner| self.given_other(planner));
        let deviation_of_b = self.variances[1].sqrt();
        let random = &mut self.random;
        for ((point, levels), residuals) in
            self.points.iter().zip(&self.levels).zip(&mut self.residuals)
        {
            let ranges =
                [0, 1].map(|p| point.known[p].allows(levels[p] - self.lines[p].at(point.x)));
            let allowed =
                |p: usize, residual: f64| ranges[p].0 < residual && residual < ranges[p].1;
            if !point.known.contains(&Known::Exactly) {
                // Drawn one by one, closely correlated residuals would hardly move.
                let b = deviation_of_b * normal(random);
                let a = given[0].0 * b + given[0].1 * normal(random);
                if allowed(0, a) && allowed(1, b) {
                    *residuals = [a, b];
                    continue;
                }
            }
            for p in (0..2).filter(|&p| point.known[p] != Known::Exactly) {
                let (mean, deviation) = (given[p].0 * residuals[1 - p], given[p].1);
                residuals[p] = truncated_normal(residuals[p], mean, deviation, ranges[p], random);
            }
        }
    }

    /// Draws covariance and lines, given all residuals.
    fn regress(&mut self) -> f64 {
        let n = self.points.len() as f64;
        let (mut sums, mut moments, mut squares, mut product) = ([0.0; 2], [0.0; 2], [0.0; 2], 0.0);
        for (point, residuals) in self.points.iter().zip(&self.residuals) {
            for p in 0..2 {
                sums[p] += residuals[p];
                moments[p] += point.x * residuals[p];
                squares[p] += residuals[p] * residuals[p];
            }
            product += residuals[0] * residuals[1];
        }
        let explained = |p: usize, q: usize| (sums[p] * sums[q] + moments[p] * moments[q]) / n;
        let [aa, bb] = [0, 1].map(|p| squares[p] - explained(p, p) + PRIOR_SQUARES);
        let ab = product - explained(0, 1);

        // An inverse Wishart draw, as B's variance and A's regression on B. Its degrees of freedom
        // make the interval of a slope that of the t-test when nothing is censored.
        let random = &mut self.random;
        let variance_of_b = bb / chi_squared(n - 2.0, random);
        let left = (aa - ab * ab / bb) / chi_squared(n - 1.0, random);
        let factor = ab / bb + (left / bb).sqrt() * normal(random);
        self.covariance = factor * variance_of_b;
        self.variances = [left + factor * self.covariance, variance_of_b];

        let lead = self.lines[1].slope - self.lines[0].slope + (moments[1] - moments[0]) / n;
        let lead_variance = (left + (1.0 - factor).powi(2) * variance_of_b) / n;

        let [intercepts, slopes] = [sums, moments].map(|sums| {
            let b = (variance_of_b / n).sqrt() * normal(random);
            [sums[0] / n + factor * b + (left / n).sqrt() * normal(random), sums[1] / n + b]
        });
        for p in 0..2 {
            let change = Line { intercept: intercepts[p], slope: slopes[p] };
            self.lines[p] += change;
            for (point, residuals) in self.points.iter().zip(&mut self.residuals) {
                residuals[p] -= change.at(point.x);
            }
        }
        normal_cdf(lead / lead_variance.sqrt())
    }

    /// Adds a multiple of `direction` to the lines, while the filled-in residuals stay as they are.
    fn move_lines(&mut self, weights: [f64; 2], direction: Line) {
        let [aa, bb] = self.variances;
        let determinant = aa * bb - self.covariance * self.covariance;
        let inner = |u: [f64; 2], v: [f64; 2]| {
            bb * u[0] * v[0] + aa * u[1] * v[1] - self.covariance * (u[0] * v[1] + u[1] * v[0])
        };
        let (mut curvature, mut pull) = (0.0, 0.0);
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for ((point, levels), residuals) in
            self.points.iter().zip(&self.levels).zip(&self.residuals)
        {
            let mut measured_rise = [0.0; 2];
            for p in 0..2 {
                let rise = weights[p] * direction.at(point.x);
                match point.known[p] {
                    Known::Exactly => measured_rise[p] = rise,
                    Known::Nothing => {}
                    _ if rise == 0.0 => {}
                    side => {
                        let touches = (levels[p] - self.lines[p].at(point.x) - residuals[p]) / rise;
                        if (side == Known::Above) == (rise > 0.0) {
                            low = low.max(touches);
                        } else {
                            high = high.min(touches);
                        }
                    }
                }
            }
            curvature += inner(measured_rise, measured_rise);
            pull += inner(measured_rise, *residuals);
        }
        let (mean, deviation) = (pull / curvature, (determinant / curvature).sqrt());
        let amount = truncated_normal(0.0, mean, deviation, (low, high), &mut self.random);
        for p in (0..2).filter(|&p| weights[p] != 0.0) {
            let scale = amount * weights[p];
            let change =
                Line { intercept: scale * direction.intercept, slope: scale * direction.slope };
            self.lines[p] += change;
            for (point, residuals) in self.points.iter().zip(&mut self.residuals) {
                if point.known[p] == Known::Exactly {
                    residuals[p] -= change.at(point.x);
                }
            }
        }
    }

    /// Proposes another start-up time, together with the change of the line that goes with it.
    fn move_start_up(&mut self, p: usize) {
        // Steps of many lengths, as precise times pin the start-up down and noisy ones do not.
        let length = (-4.0 * self.random.random::<f64>()).exp2() * PI / 2.0;
        let angle = self.angles[p] + length * normal(&mut self.random);
        let start_up = self.fastest[p] * angle.sin().powi(2);
        for (point, proposed) in self.points.iter().zip(&mut self.proposed) {
            *proposed = (point.seconds[p] - start_up).log2();
        }
        let rise = |i: usize| self.proposed[i] - self.levels[i][p];
        let points = || self.points.iter().enumerate();
        let measured = points().filter(|(_, point)| point.known[p] == Known::Exactly);
        let change = Line::fit(measured.map(|(i, point)| (point.x, rise(i))));

        let (factor, deviation) = self.given_other(p);
        let mut gain = 0.0;
        for (i, point) in points() {
            let residuals = self.residuals[i];
            if point.known[p] == Known::Exactly {
                let before = residuals[p] - factor * residuals[1 - p];
                let after = before + rise(i) - change.at(point.x);
                // The last term is the Jacobian from levels to seconds.
                gain += (before * before - after * after) / (2.0 * deviation * deviation)
                    - rise(i) * LN_2;
            } else {
                let line = self.lines[p].at(point.x) + change.at(point.x);
                let (low, high) = point.known[p].allows(self.proposed[i] - line);
                if residuals[p] < low || residuals[p] > high {
                    return;
                }
            }
        }
        if gain > -self.random.sample::<f64, _>(Exp1) {
            for (i, point) in self.points.iter().enumerate() {
                if point.known[p] == Known::Exactly {
                    self.residuals[i][p] +=
                        self.proposed[i] - self.levels[i][p] - change.at(point.x);
                }
                self.levels[i][p] = self.proposed[i];
            }
            self.angles[p] = angle;
            self.lines[p] += change;
        }
    }
}

impl Known {
    /// The range of an unmeasured residual whose bound is `gap` above the line.
    fn allows(self, gap: f64) -> (f64, f64) {
        match self {
            Self::Above => (gap, f64::INFINITY),
            Self::Below => (f64::NEG_INFINITY, gap),
            Self::Exactly | Self::Nothing => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }
}

fn level(seconds: f64, fastest: f64, angle: f64) -> f64 {
    (seconds - fastest * angle.sin().powi(2)).log2()
}

/// A fresh draw if that falls in the range, and else a step of slice sampling from `current`.
fn truncated_normal(
    current: f64,
    mean: f64,
    deviation: f64,
    (low, high): (f64, f64),
    random: &mut Random,
) -> f64 {
    let fresh = mean + deviation * normal(random);
    if low < fresh && fresh < high {
        return fresh;
    }
    let depth = 2.0 * random.sample::<f64, _>(Exp1) * deviation * deviation;
    let reach = ((current - mean).powi(2) + depth).sqrt();
    let (low, high) = (low.max(mean - reach), high.min(mean + reach));
    low + (high - low) * random.random::<f64>()
}

fn normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

fn chi_squared(freedom: f64, random: &mut Random) -> f64 {
    random.sample(ChiSquared::new(freedom).expect("there are at least five points"))
}
