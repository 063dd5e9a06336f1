//! Whose time grows more slowly with size: the Bayesian model, and BEE beside it.
//!
//! Planner `p` takes `start_up[p] + m[p] * 2^(k[p] * size + difficulty + noise)` seconds. The
//! difficulty belongs to the task and is shared; the noise belongs to the run. Both are normal.
//! A time-out says that the time is above the limit, and a run near the planner's fastest only
//! that it is near it. Where the runs fit it clearly better, `log2(size)` takes the place
//! of `size`, which makes growth polynomial and `k` its degree.

mod bee;
mod chain;
mod convergence;
mod line;
mod observation;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use rand::SeedableRng;
use serde::Serialize;

pub use self::{bee::Bee, convergence::Convergence, observation::Observation};
use self::{
    chain::{Chain, Known, Point, Random},
    line::Line,
};
use crate::{Estimate, Time, Verdict, estimate::moments, mean};

/// Times below such a multiple of a planner's fastest are mostly start-up and its jitter. The first
/// that leaves enough runs counts, so that a planner whose time hardly grows can be fitted too.
const START_UP_MARGINS: [f64; 2] = [2.0, 1.2];
/// With fewer measured runs or sizes than these, a line and its noise cannot be told apart.
const FEWEST_RUNS: usize = 5;
const FEWEST_SIZES: usize = 3;
/// By how much the logarithm of the likelihood must favour polynomial growth.
const POLYNOMIAL_EVIDENCE: f64 = 2.0;
const CHAINS: usize = 4;
const WARM_UP_STEPS: usize = 100;
/// Chains double in length from the first figure until they are precise enough, or reach the last.
const STEPS: (usize, usize) = (200, 6400);

/// How time depends on size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Growth {
    /// `m * 2^(k * size)`
    Exponential,
    /// `m * size^k`
    Polynomial,
}

/// Why the model gives no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    /// The tasks' sizes are not known.
    NoSizes,
    /// A planner has too few solved runs that are clear of its start-up time, or at too few sizes.
    TooFewRuns,
    /// The sampler has not converged.
    NotConverged,
}

/// The posterior of the model for one domain.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fit {
    /// The shape that was fitted.
    pub growth: Growth,
    /// A's curve and B's.
    pub curves: [Curve; 2],
    /// The smallest and largest size with a measured run.
    pub sizes: (f64, f64),
    /// B's `k` less A's.
    pub k_difference: Estimate,
    /// That A's `k` is the smaller.
    pub probability_a_scales_better: f64,
    /// Of the difference between the `k`.
    pub convergence: Convergence,
    /// Draws of B's `k` less A's, as a share of their mean, which can be compared across domains.
    #[serde(skip)]
    pub(crate) relative_leads: Vec<f64>,
}

/// One planner's typical time, by size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Curve {
    /// Seconds that do not grow.
    pub start_up: f64,
    /// The logarithm of `m`, which itself may be too small for a number.
    pub log2_m: f64,
    /// The rate or degree of growth.
    pub k: Estimate,
}

impl Fit {
    /// Samples the posterior. The same seed gives the same fit.
    pub fn new(tasks: &[Observation], seed: u64) -> Result<Self, Obstacle> {
        Self::within(tasks, seed, STEPS.1)
    }

    fn within(tasks: &[Observation], seed: u64, most_steps: usize) -> Result<Self, Obstacle> {
        let mut seeds = Random::seed_from_u64(seed);
        let mut data = Data::new(tasks, Growth::Exponential)?;
        // Over less than a doubling of size, the two shapes are all but the same.
        if tasks.iter().all(|task| task.size > 0.0) && data.sizes.1 >= 2.0 * data.sizes.0 {
            let other = Data::new(tasks, Growth::Polynomial)?;
            if other.goodness(&mut seeds) > data.goodness(&mut seeds) + POLYNOMIAL_EVIDENCE {
                data = other;
            }
        }
        let mut chains =
            (0..CHAINS).map(|_| (data.warm_chain(&mut seeds), Vec::new())).collect_vec();
        let mut steps = STEPS.0.min(most_steps);
        loop {
            for (chain, draws) in &mut chains {
                draws.resize_with(steps, || Draw::next(chain));
            }
            // Chains that need long to agree have also needed longer to settle.
            let unsettled = steps.saturating_sub(STEPS.0) / 4;
            let draws = chains.iter().flat_map(|(_, draws)| &draws[unsettled..]).collect_vec();
            let leads = draws.iter().map(|draw| draw.lead()).collect_vec();
            let convergence = Convergence::of(&leads, CHAINS);
            let precise =
                convergence.is_reached() && convergence.effective_draws >= draws_needed(&leads);
            if precise || steps >= most_steps {
                let fit = convergence.is_reached().then(|| data.summarise(&draws, convergence));
                return fit.ok_or(Obstacle::NotConverged);
            }
            steps *= 2;
        }
    }

    /// The posterior chance of the less likely order, doubled. It is used as a p-value.
    pub(crate) fn doubt(&self) -> f64 {
        doubt(self.probability_a_scales_better)
    }

    /// Who scales better in this domain, seen on its own.
    pub(crate) fn verdict(&self) -> Verdict {
        Verdict::new(self.doubt(), self.probability_a_scales_better > 0.5)
    }

    /// A planner's typical time at a size. It is a forecast.
    pub fn seconds(&self, planner: usize, size: f64) -> f64 {
        let curve = &self.curves[planner];
        curve.start_up + (curve.log2_m + curve.k.value * self.growth.axis(size)).exp2()
    }
}

pub(crate) fn doubt(probability: f64) -> f64 {
    2.0 * probability.min(1.0 - probability)
}

/// A case that is open needs a more precise probability than one that is clear either way.
fn draws_needed(leads: &[f64]) -> f64 {
    let (mean, variance) = moments(leads);
    if (1.5..5.0).contains(&(mean.abs() / variance.sqrt())) { 1000.0 } else { 0.0 }
}

impl Growth {
    fn axis(self, size: f64) -> f64 {
        match self {
            Self::Exponential => size,
            Self::Polynomial => size.log2(),
        }
    }
}

/// The tasks, prepared for one shape of growth.
struct Data {
    growth: Growth,
    points: Vec<Point>,
    fastest: [f64; 2],
    /// From the growth's axis to the points' `x`.
    scale: Line,
    sizes: (f64, f64),
}

/// The runs of one planner that are clear of its start-up time.
struct Measured {
    fastest: f64,
    /// They take at least this long.
    floor: f64,
    /// Their smallest and largest size.
    sizes: (f64, f64),
}

impl Measured {
    fn of(tasks: &[Observation], planner: usize) -> Option<Self> {
        let solved =
            || tasks.iter().filter_map(|task| Some((task.size, task.times[planner].measured()?)));
        let fastest = solved().map(|(_, seconds)| seconds).reduce(f64::min)?;
        START_UP_MARGINS.into_iter().find_map(|margin| {
            let floor = margin * fastest;
            let sizes = crate::sorted(solved().filter(|run| run.1 >= floor).map(|run| run.0));
            let enough = sizes.len() >= FEWEST_RUNS && sizes.iter().dedup().count() >= FEWEST_SIZES;
            enough.then(|| Self { fastest, floor, sizes: (sizes[0], sizes[sizes.len() - 1]) })
        })
    }
}

struct Draw {
    lines: [Line; 2],
    start_ups: [f64; 2],
    chance: f64,
}

impl Draw {
    fn next(chain: &mut Chain<'_>) -> Self {
        let chance = chain.step();
        Self {
            lines: chain.lines,
            start_ups: [0, 1].map(|planner| chain.start_up(planner)),
            chance,
        }
    }

    fn lead(&self) -> f64 {
        self.lines[1].slope - self.lines[0].slope
    }
}

impl Data {
    fn new(tasks: &[Observation], growth: Growth) -> Result<Self, Obstacle> {
        let [of_a, of_b] = [0, 1].map(|planner| Measured::of(tasks, planner));
        let (a, b) = of_a.zip(of_b).ok_or(Obstacle::TooFewRuns)?;
        let (fastest, floors) = ([a.fastest, b.fastest], [a.floor, b.floor]);
        let sizes = (a.sizes.0.min(b.sizes.0), a.sizes.1.max(b.sizes.1));

        let point = |task: &Observation| {
            let runs = [0, 1].map(|p| match (task.times[p], floors[p]) {
                (Time::Exactly(seconds), floor) if seconds < floor => (Known::Below, floor),
                (Time::Exactly(seconds), _) => (Known::Exactly, seconds),
                (Time::MoreThan(limit), _) if limit > fastest[p] => (Known::Above, limit),
                (_, floor) => (Known::Nothing, floor),
            });
            Point { x: task.size, known: runs.map(|run| run.0), seconds: runs.map(|run| run.1) }
        };
        let mut points = tasks.iter().map(point).collect_vec();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));

        let n = points.len() as f64;
        let (centre, variance) =
            moments(&points.iter().map(|point| growth.axis(point.x)).collect_vec());
        let slope = (n / (variance * (n - 1.0))).sqrt();
        let scale = Line { intercept: -centre * slope, slope };
        for point in &mut points {
            point.x = scale.at(growth.axis(point.x));
        }
        Ok(Self { growth, points, fastest, scale, sizes })
    }

    fn warm_chain(&self, seeds: &mut Random) -> Chain<'_> {
        let mut chain = Chain::new(&self.points, self.fastest, Random::from_rng(seeds));
        for _ in 0..WARM_UP_STEPS {
            chain.step();
        }
        chain
    }

    /// The mean logarithm of the likelihood over a short chain.
    fn goodness(&self, seeds: &mut Random) -> f64 {
        const LOOKS: usize = 25;
        const STEPS_BETWEEN: usize = 4;
        let mut chain = self.warm_chain(seeds);
        let looks = (0..LOOKS).map(|_| {
            for _ in 0..STEPS_BETWEEN {
                chain.step();
            }
            chain.log_likelihood()
        });
        looks.sum::<f64>() / LOOKS as f64
    }

    fn summarise(&self, draws: &[&Draw], convergence: Convergence) -> Fit {
        let over_draws =
            |value: &dyn Fn(&Draw) -> f64| Estimate::of_draws(draws.iter().map(|d| value(d)));
        let [first, last] = [self.sizes.0, self.sizes.1].map(|size| self.growth.axis(size));
        let curves = [0, 1].map(|p| {
            let k = over_draws(&|draw| draw.lines[p].slope * self.scale.slope);
            let middle = (first + last) / 2.0;
            let level = over_draws(&|draw| draw.lines[p].at(self.scale.at(middle))).value;
            let start_up = over_draws(&|draw| draw.start_ups[p]).value;
            Curve { start_up, log2_m: level - k.value * middle, k }
        });
        let relative_lead = |draw: &&Draw| {
            2.0 * draw.lead() / (draw.lines[0].slope.abs() + draw.lines[1].slope.abs())
        };
        // Equally many for every domain.
        let kept =
            (0..CHAINS * STEPS.0).map(|index| &draws[index * draws.len() / (CHAINS * STEPS.0)]);
        Fit {
            growth: self.growth,
            curves,
            sizes: self.sizes,
            k_difference: over_draws(&Draw::lead).map(|lead| lead * self.scale.slope),
            probability_a_scales_better: mean(draws.iter().map(|draw| draw.chance)).unwrap_or(0.5),
            convergence,
            relative_leads: kept.map(relative_lead).collect(),
        }
    }
}
