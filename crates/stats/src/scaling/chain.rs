//! One Markov chain over the scaling model's posterior.
//!
//! With the censored times filled in, the model is a bivariate regression, whose parameters can be
//! drawn exactly. That alone mixes slowly where most runs time out, as the filled-in times hold the
//! lines in place. So each step also proposes other lines and start-up times, with the filled-in
//! times riding along.

use std::{
    f64::consts::{LN_2, PI},
    ops::Range,
};

use itertools::{Itertools, izip};
use rand::RngExt;
use rand_distr::{ChiSquared, Exp1, StandardNormal};

use super::line::Line;
use crate::estimate::{moments, normal_cdf};

pub(super) type Random = rand_chacha::ChaCha8Rng;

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
    /// In order of `x`.
    points: &'a [Point],
    /// Each planner's fastest run, which its start-up time cannot exceed.
    fastest: [f64; 2],
    anchors: [Anchors; 2],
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
    /// Per point, room for one planner's next values.
    proposals: Vec<Proposal>,
    random: Random,
}

/// The points from a planner's smallest measured task to its largest, and their spread along `x`.
#[derive(Clone)]
struct Anchors {
    range: Range<usize>,
    centre: f64,
    squares: f64,
}

impl Anchors {
    fn of(points: &[Point], planner: usize) -> Self {
        let measured = points.iter().filter(|point| point.known[planner] == Known::Exactly);
        let ends = measured.map(|point| point.x).minmax().into_option();
        let (low, high) = ends.expect("there are at least five measured runs");
        let range =
            points.partition_point(|it| it.x < low)..points.partition_point(|it| it.x <= high);
        let (centre, variance) =
            moments(&points[range.clone()].iter().map(|it| it.x).collect_vec());
        Self { centre, squares: (range.len() - 1) as f64 * variance, range }
    }
}

#[derive(Clone, Copy, Default)]
struct Proposal {
    level: f64,
    residual: f64,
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
            anchors: [0, 1].map(|p| Anchors::of(points, p)),
            lines,
            angles,
            variances: [1.0; 2],
            covariance: 0.0,
            levels: points.iter().map(|point| [0, 1].map(|p| level(point, p))).collect(),
            residuals: points.iter().map(|point| [0, 1].map(|p| residual(point, p))).collect(),
            proposals: vec![Proposal::default(); points.len()],
            random,
        }
    }

    /// Takes a step. Gives the chance that A's slope is smaller, given the filled-in times; its
    /// mean is a less noisy estimate than the share of such draws.
    pub(super) fn step(&mut self) -> f64 {
        let planner = usize::from(self.random.random::<bool>());
        self.move_start_up(planner);
        self.move_line(0);
        self.move_line(1);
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

    /// Draws a line through the anchors alone. The filled-in times beyond them ride along, which
    /// leaves their density as it is, so the line is taken unless one of them would cross its bound.
    fn move_line(&mut self, p: usize) {
        let (factor, deviation) = self.given_other(p);
        let Anchors { range, centre, squares } = self.anchors[p].clone();
        let (anchors, count) = (&self.points[range.clone()], range.len() as f64);
        let (mut sum, mut moment) = (0.0, 0.0);
        for (point, residuals) in anchors.iter().zip(&self.residuals[range.clone()]) {
            let own = residuals[p] - factor * residuals[1 - p];
            sum += own;
            moment += own * (point.x - centre);
        }
        let slope = (moment + deviation * squares.sqrt() * normal(&mut self.random)) / squares;
        let height = (sum + deviation * count.sqrt() * normal(&mut self.random)) / count;
        let change = Line { intercept: height - slope * centre, slope };

        let keeps_its_side = |index: usize| {
            let Point { x, known, .. } = self.points[index];
            let bound = self.levels[index][p] - self.lines[p].at(x) - change.at(x);
            let (low, high) = known[p].allows(bound);
            (low..high).contains(&self.residuals[index][p])
        };
        if (0..range.start).chain(range.end..self.points.len()).all(keeps_its_side) {
            self.lines[p] += change;
            for (point, residuals) in anchors.iter().zip(&mut self.residuals[range]) {
                residuals[p] -= change.at(point.x);
            }
        }
    }

    /// Proposes another start-up time, together with the change of the line that goes with it.
    fn move_start_up(&mut self, p: usize) {
        // Steps of many lengths, as precise times pin the start-up down and noisy ones do not.
        let length = (-5.0 * self.random.random::<f64>()).exp2() * PI / 2.0;
        let angle = self.angles[p] + length * normal(&mut self.random);
        let start_up = self.fastest[p] * angle.sin().powi(2);
        // Bounds come in long runs of one value, which need only one logarithm.
        let mut last = (f64::NAN, f64::NAN);
        for (point, proposal) in self.points.iter().zip(&mut self.proposals) {
            if point.seconds[p] != last.0 {
                last = (point.seconds[p], (point.seconds[p] - start_up).log2());
            }
            proposal.level = last.1;
        }
        let rises = izip!(self.points, &self.levels, &self.proposals)
            .filter(|(point, ..)| point.known[p] == Known::Exactly)
            .map(|(point, levels, proposal)| (point.x, proposal.level - levels[p]));
        if self.try_change(p, Line::fit(rises)) {
            self.angles[p] = angle;
        }
    }

    /// A Metropolis step to the proposed levels and a changed line. Filled-in times ride along.
    fn try_change(&mut self, p: usize, change: Line) -> bool {
        let (factor, deviation) = self.given_other(p);
        let (mut squares, mut log_stretch, mut stretch) = (0.0, 0.0, 1.0);
        for (point, levels, residuals, proposal) in
            izip!(self.points, &self.levels, &self.residuals, &mut self.proposals)
        {
            let rise = proposal.level - levels[p];
            // How the run's level, or its bound, moves as seen from the line.
            let shift = rise - change.at(point.x);
            proposal.residual = match point.known[p] {
                Known::Nothing => residuals[p],
                Known::Exactly => {
                    // The Jacobian from levels to seconds.
                    log_stretch -= rise * LN_2;
                    residuals[p] + shift
                }
                known => {
                    let side = if known == Known::Above { 1.0 } else { -1.0 };
                    let bound = levels[p] - self.lines[p].at(point.x);
                    let (gap, jacobian) =
                        give_way(side * (residuals[p] - bound), side * shift, deviation);
                    stretch *= jacobian;
                    bound + shift + side * gap
                }
            };
            if !(1e-100..1e100).contains(&stretch) {
                log_stretch += std::mem::replace(&mut stretch, 1.0f64).ln();
            }
            let expected = factor * residuals[1 - p];
            squares += (proposal.residual - expected).powi(2) - (residuals[p] - expected).powi(2);
        }
        let gain = log_stretch + stretch.ln() - squares / (2.0 * deviation * deviation);
        let accepted = gain > -self.random.sample::<f64, _>(Exp1);
        if accepted {
            self.lines[p] += change;
            for (levels, residuals, proposal) in
                izip!(&mut self.levels, &mut self.residuals, &self.proposals)
            {
                (levels[p], residuals[p]) = (proposal.level, proposal.residual);
            }
        }
        accepted
    }
}

/// The gap between a filled-in value and its bound once the bound has come closer, and the
/// derivative of the new gap by the old. A value far from the bound stays where it is; one within
/// about `softness` gives way. Moving the bound back undoes it.
fn give_way(gap: f64, closer: f64, softness: f64) -> (f64, f64) {
    let soft = softness * softness;
    let free = gap - soft / gap - closer;
    let root = (free * free + 4.0 * soft).sqrt();
    let new = if free > 0.0 { (root + free) / 2.0 } else { 2.0 * soft / (root - free) };
    (new, (new * new * (gap * gap + soft)) / (gap * gap * (new * new + soft)))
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
