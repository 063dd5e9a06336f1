//! What runs at the full limit add to a model that was fitted to far shorter ones.

use bdl_model::{Fit, Measurement, NoisePrior, Normal, Point, Weight, dot};

use super::{Runtime, axes::squared_distance, runtime::measure};
use crate::{Ending, information::Doubt};

// The prior deviations of the model's error. The first two are per level of extrapolation: one is
// shared by all tasks, and one by those that are alike. The third is there within the data too.
const SHARED_ERROR: f64 = 0.3;
const REGIONAL_ERROR: f64 = 0.3;
const LOCAL_ERROR: f64 = 0.3;
const MODEL_DOUBT: f64 = 1.0;

// The distances between tasks over which the last two stay the same.
const REGION: f64 = 1.0;
const LOCALITY: f64 = 0.7;

/// A single task lies at least this far off any smooth curve.
const LEAST_NOISE: f64 = 0.2;

/// How much the time of each task beyond the data matters, beside whether it is solved.
const TIME_WEIGHT: f64 = 0.02;

/// A probe that is expected to settle less doubt than this, in tasks, is not worth a time limit.
const LEAST_GAIN: f64 = 0.01;

/// A task as the model of shorter runs sees it.
#[derive(Clone)]
pub(crate) struct Spot {
    pub coordinates: Vec<f64>,
    /// The median level.
    pub level: f64,
    /// The loadings of the model's own doubt about it.
    pub loadings: Vec<f64>,
    /// The deviation from seed to seed.
    pub noise: f64,
    /// By how many levels the task lies beyond the data.
    pub beyond: f64,
    /// By how many levels memory runs out before time does.
    pub gap: Normal,
}

impl Spot {
    /// The prior covariance of the model's errors at two tasks.
    fn covariance(&self, other: &Self) -> f64 {
        let distance = squared_distance(&self.coordinates, &other.coordinates).sqrt();
        let likeness = |range: f64| (1.0 + distance / range) * (-distance / range).exp();
        let drift = SHARED_ERROR.powi(2) + REGIONAL_ERROR.powi(2) * likeness(REGION);
        MODEL_DOUBT.powi(2) * dot(&self.loadings, &other.loadings)
            + self.beyond * other.beyond * drift
            + LOCAL_ERROR.powi(2) * likeness(LOCALITY)
    }

    fn noise(&self) -> f64 {
        self.noise.hypot(LEAST_NOISE)
    }
}

/// A Gaussian process on the model's error, given the probes.
///
/// Its weights are those of the Cholesky factor of the probes' covariance, and one more for the
/// error in the gap. That one explains a probe that is unsolved for no recorded reason.
pub(crate) struct Frontier {
    /// Each probed task, with its row of that factor.
    anchors: Vec<(Spot, Vec<f64>)>,
    fit: Fit,
    limit: f64,
}

/// The levels of one task on a new seed.
pub(crate) struct Outlook {
    pub time: Normal,
    /// The time and the gap: above the time limit's level, one of the limits is passed.
    pub effort: Normal,
}

impl Frontier {
    pub(crate) fn fit(runtime: &Runtime, probes: Vec<(Spot, Ending)>) -> Self {
        let limit = runtime.clock.limit();
        let mut anchors = Vec::new();
        for (spot, _) in &probes {
            let mut row = project(&anchors, spot);
            let prior = spot.covariance(spot);
            row.push((prior - dot(&row, &row)).max(1e-6 * prior).sqrt());
            anchors.push((spot.clone(), row));
        }

        let mut points = Vec::new();
        for (spot, ending) in &probes {
            let Some(measurement) = measure(*ending, runtime.clock, runtime.resolution) else {
                continue;
            };
            let mut add = |share: f64, gap: f64, noise: f64, measurement| {
                let mut trend: Vec<f64> =
                    project(&anchors, spot).iter().map(|x| share * x).collect();
                trend.push(gap * spot.gap.deviation);
                points.push(Point {
                    trend,
                    noise: vec![noise.ln()],
                    measurements: vec![measurement],
                });
            };
            match (ending, measurement) {
                (Ending::Unsolved { .. }, Measurement::Above(level)) => {
                    let error = level - spot.gap.mean - spot.level;
                    add(1.0, 1.0, spot.noise(), Measurement::Above(error));
                }
                (_, Measurement::Above(level)) => {
                    add(1.0, 0.0, spot.noise(), Measurement::Above(level - spot.level));
                }
                (_, Measurement::Below(level)) => {
                    add(1.0, 0.0, spot.noise(), Measurement::Below(level - spot.level));
                }
                (_, Measurement::Exactly(level)) => {
                    add(1.0, 0.0, spot.noise(), Measurement::Exactly(level - spot.level));
                    // Memory lasted that long.
                    add(0.0, 1.0, LEAST_NOISE, Measurement::Below(limit - level - spot.gap.mean));
                }
            }
        }
        let prior = vec![Weight::new(0.0, 1.0); anchors.len() + 1];
        let fit = bdl_model::fit(&points, |_| prior.clone(), &NoisePrior::known());
        Self { anchors, fit, limit }
    }

    pub(crate) fn outlook(&self, spot: &Spot) -> Outlook {
        let mut features = project(&self.anchors, spot);
        let unexplained = (spot.covariance(spot) - dot(&features, &features)).max(0.0);
        let scatter = (unexplained + spot.noise().powi(2)).sqrt();
        features.push(0.0);
        let time = self.fit.trend.predict(&features);
        *features.last_mut().expect("just pushed") = spot.gap.deviation;
        let effort = self.fit.trend.predict(&features);
        let gap = (spot.gap.mean + effort.mean - time.mean).max(0.0);
        Outlook {
            time: Normal::new(spot.level + time.mean, time.deviation.hypot(scatter)),
            effort: Normal::new(spot.level + time.mean + gap, effort.deviation.hypot(scatter)),
        }
    }

    /// The task whose run is expected to say most about which of the `spots` are solved, after
    /// the `pending` ones. `usable` is the chance that a run on a task says anything.
    pub(crate) fn choose(
        &self,
        spots: &[Spot],
        pending: &[usize],
        usable: &[f64],
    ) -> Option<usize> {
        let efforts: Vec<Normal> = spots.iter().map(|spot| self.outlook(spot).effort).collect();
        // A small change in the mean changes the chance of being solved by the density at the limit.
        let weight = |(spot, effort): (&Spot, &Normal)| {
            let for_time = TIME_WEIGHT * spot.beyond.min(1.0) / (1.0 + effort.deviation.powi(2));
            effort.density(self.limit).powi(2) + for_time * effort.chance_below(self.limit)
        };
        let projections: Vec<Vec<f64>> = spots.iter().map(|s| project(&self.anchors, s)).collect();
        let loadings: Vec<Vec<f64>> = (spots.iter().zip(&projections))
            .map(|(spot, own)| self.fit.trend.loadings(&[own, &[spot.gap.deviation][..]].concat()))
            .collect();
        let mut doubt = Doubt::new(spots.iter().zip(&efforts).map(weight).collect(), |x, y| {
            spots[x].covariance(&spots[y]) - dot(&projections[x], &projections[y])
                + dot(&loadings[x], &loadings[y])
        });

        let precision = |doubt: &Doubt, at: usize| {
            let variance = doubt.variance(at) + spots[at].noise().powi(2);
            efforts[at].information_below(self.limit) / variance
        };
        for &at in pending {
            doubt.expect(at, precision(&doubt, at));
        }
        let gains = (0..spots.len()).map(|at| usable[at] * doubt.gain(at, precision(&doubt, at)));
        let best = gains.enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b));
        best.filter(|&(_, gain)| gain > LEAST_GAIN).map(|(at, _)| at)
    }
}

/// The row that `spot` would add to the anchors' Cholesky factor, without its diagonal.
fn project(anchors: &[(Spot, Vec<f64>)], spot: &Spot) -> Vec<f64> {
    let mut row = Vec::with_capacity(anchors.len() + 1);
    for (at, (anchor, own)) in anchors.iter().enumerate() {
        row.push((anchor.covariance(spot) - dot(&own[..at], &row)) / own[at]);
    }
    row
}
