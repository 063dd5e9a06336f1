//! What runs at the full limit add to a model that was fitted to far shorter ones.

use bdl_model::{Fit, Measurement, NoisePrior, Normal, Point, Weight, dot};

use super::{Runtime, Spot, runtime::measure};
use crate::{Ending, information::Doubt};

/// By how many levels the gap differs from task to task.
const GAP_SCATTER: f64 = 0.2;

/// A task's effort is its time up to so many levels below the memory limit. Then the gap fades in.
const FADE: f64 = 1.4;

/// About so many levels lie between the bulk of tuning's runs and the limit.
const REACH: f64 = 3.0;

/// How much the time of a task beyond the data matters, beside whether it is solved.
const TIME_WEIGHT: f64 = 0.01;

/// A probe that is expected to remove less variance from the number of solved tasks is not made.
const LEAST_GAIN: f64 = 0.002;

/// A Gaussian process on the error of the [`Spot`]s, given the probes.
///
/// Its weights are those of the Cholesky factor of the probes' covariance, and one more for the
/// error in the gap. That one can explain a probe that is unsolved for no recorded reason.
pub(crate) struct Frontier {
    /// Each probed task, with its row of that factor.
    anchors: Vec<(Spot, Vec<f64>)>,
    fit: Fit,
    resolution: f64,
    limit: f64,
}

/// What to expect of one task on a new seed, in levels.
#[derive(Clone, Copy)]
pub(crate) struct Outlook {
    pub time: Normal,
    /// The time, and near the memory limit the gap too. Above the time limit's level, one of the
    /// limits is passed.
    pub effort: f64,
    /// By how many deviations the effort is expected to exceed that level.
    excess: f64,
    /// That deviation.
    deviation: f64,
}

impl Outlook {
    pub(crate) fn chance_solved(&self) -> f64 {
        self.over_limit().chance_below(0.0)
    }

    fn over_limit(&self) -> Normal {
        Normal::new(self.excess * self.deviation, self.deviation)
    }
}

impl Frontier {
    pub(crate) fn fit(runtime: &Runtime, probes: Vec<(Spot, Ending)>) -> Self {
        let (resolution, limit) = (runtime.resolution, runtime.clock.limit());
        let mut anchors = Vec::new();
        for (spot, _) in &probes {
            let mut row = project(&anchors, spot);
            let prior = spot.covariance(spot);
            row.push((prior - dot(&row, &row)).max(1e-6 * prior).sqrt());
            anchors.push((spot.clone(), row));
        }

        let mut points = Vec::new();
        for (spot, ending) in &probes {
            let Some(measurement) = measure(*ending, runtime.clock, resolution) else { continue };
            let (own, none) = (project(&anchors, spot), vec![0.0; anchors.len()]);
            let mut add = |error: &[f64], gap: f64, blur: f64, measurement| {
                let (trend, noise) = ([error, &[gap]].concat(), vec![blur.ln()]);
                points.push(Point { trend, noise, measurements: vec![measurement] });
            };
            if let Ending::Unsolved { .. } = ending {
                let error = measurement.less(spot.level + spot.gap.mean);
                add(&own, spot.gap.deviation, spot.blur().hypot(GAP_SCATTER), error);
            } else {
                add(&own, 0.0, spot.blur(), measurement.less(spot.level));
            }
            if let Measurement::Exactly(level) = measurement {
                // Memory lasted that long.
                let error = Measurement::Below(limit - level - spot.gap.mean);
                add(&none, spot.gap.deviation, GAP_SCATTER, error);
            }
        }
        let prior = vec![Weight::new(0.0, 1.0); anchors.len() + 1];
        let fit = bdl_model::fit(&points, |_| prior.clone(), &NoisePrior::known());
        Self { anchors, fit, resolution, limit }
    }

    /// The outlooks along a sequence, which never get better.
    pub(crate) fn outlooks(&self, sequence: &[Spot]) -> Vec<Outlook> {
        let mut outlooks: Vec<Outlook> = sequence.iter().map(|spot| self.outlook(spot)).collect();
        // A task that is likely solved vouches for those before it. The process does not know that.
        for at in (1..outlooks.len()).rev() {
            let (later, own) = (outlooks[at], &mut outlooks[at - 1]);
            if later.excess < 0.0 {
                own.excess = own.excess.min(later.excess);
            }
        }
        for at in 1..outlooks.len() {
            let (earlier, own) = (outlooks[at - 1], &mut outlooks[at]);
            own.time.mean = own.time.mean.max(earlier.time.mean);
            own.effort = own.effort.max(earlier.effort);
            own.excess = own.excess.max(earlier.excess);
        }
        outlooks
    }

    fn outlook(&self, spot: &Spot) -> Outlook {
        let error = project(&self.anchors, spot);
        let unexplained = (spot.covariance(spot) - dot(&error, &error)).max(0.0).sqrt();
        let [time, with_gap] = [0.0, spot.gap.deviation]
            .map(|gap| self.fit.trend.predict(&[&error, &[gap][..]].concat()));
        let level = spot.level + time.mean;
        let gap = (spot.gap.mean + with_gap.mean - time.mean).max(0.0);
        let deviation = with_gap.deviation.hypot(unexplained).hypot(spot.blur()).hypot(GAP_SCATTER);
        let over = level + gap - self.limit;
        // An error in the growth is a factor, so a task far beyond the limit is more surely unsolved
        // than an additive error would have it.
        let stretched = over.min(0.0) + (REACH + over) * (over.max(0.0) / REACH).ln_1p();
        Outlook {
            time: Normal::new(level, time.deviation.hypot(unexplained).hypot(spot.noise)),
            effort: level + gap * (1.0 + over / FADE).clamp(0.0, 1.0),
            excess: stretched / deviation,
            deviation,
        }
    }

    /// The task whose run is expected to say most about which tasks of the `sequences` are solved,
    /// after the `pending` ones. Tasks are numbered through all sequences, and `usable` has for each
    /// the chance that a run says anything.
    pub(crate) fn choose(
        &self,
        sequences: &[Vec<Spot>],
        pending: &[usize],
        usable: &[f64],
    ) -> Option<usize> {
        let spots: Vec<&Spot> = sequences.iter().flatten().collect();
        let outlooks: Vec<Outlook> = sequences.iter().flat_map(|it| self.outlooks(it)).collect();
        // A small change in the effort changes the chance of being solved by the density at the limit.
        let weight = |(spot, outlook): (&&Spot, &Outlook)| {
            let of_time = TIME_WEIGHT * spot.exposure.min(1.0) / (1.0 + outlook.deviation.powi(2));
            outlook.over_limit().density(0.0).powi(2) + of_time * outlook.chance_solved()
        };
        let errors: Vec<Vec<f64>> = spots.iter().map(|spot| project(&self.anchors, spot)).collect();
        let loadings: Vec<Vec<f64>> = (spots.iter().zip(&errors))
            .map(|(spot, error)| {
                self.fit.trend.loadings(&[error, &[spot.gap.deviation][..]].concat())
            })
            .collect();
        let mut doubt = Doubt::new(spots.iter().zip(&outlooks).map(weight).collect(), |x, y| {
            spots[x].covariance(spots[y]) - dot(&errors[x], &errors[y])
                + dot(&loadings[x], &loadings[y])
        });

        let precision = |doubt: &Doubt, at: usize| {
            let share =
                outlooks[at].over_limit().information_between(self.resolution - self.limit, 0.0);
            share / (doubt.variance(at) + spots[at].blur().powi(2))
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
