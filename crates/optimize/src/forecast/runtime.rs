//! The model of one role's time to solve a task.

use bdl_model::{Fit, Measurement, NoisePrior, Normal, Point};

use super::{Basis, Clock, Features, Site, axes::squared_distance};
use crate::Ending;

/// A time after start-up that is under this share of the floor is only known to be so. The trend
/// is wanted above the floor, and must not be bent to fit what happens far below it.
const RESOLUTION: f64 = 0.2;

/// The prior of the logarithm of the noise's scale, in the middle of the window.
const NOISE: Normal = Normal::new(-1.2, 1.5);

/// The prior of its change per level: longer searches vary more.
const NOISE_BY_LEVEL: f64 = 0.15;
const NOISE_BY_LEVEL_DOUBT: f64 = 0.2;

/// A run above this level is nearer to the time limit than to the cut-off.
const LONG_RUN: f64 = 1.2;

/// A censored regression of the level on the features of a [`Basis`].
pub(crate) struct Runtime {
    pub clock: Clock,
    pub basis: Basis,
    pub fit: Fit,
    /// The noise at scale 1, as nearly as a normal distribution can give it.
    shape: Normal,
    /// Lower levels were not told apart.
    pub resolution: f64,
    /// Few runs were solved above this level.
    pub top: f64,
    /// The coordinates of the tasks that were solved.
    solved: Vec<Vec<f64>>,
    /// Those of the tasks with a run far longer than tuning's, as recorded results may have.
    long: Vec<Vec<f64>>,
}

/// What a [`Runtime`] says of one task.
#[derive(Clone, Copy)]
pub(crate) struct Prediction {
    /// The belief about the median level.
    pub median: Normal,
    /// The deviation of the level from seed to seed.
    pub noise: f64,
}

impl Prediction {
    /// The belief about the level on a new seed.
    pub(crate) fn run(&self) -> Normal {
        Normal::new(self.median.mean, self.median.deviation.hypot(self.noise))
    }
}

impl Runtime {
    /// Fits to `sites`. Where there are none, the model is centred on `origin`.
    pub(crate) fn fit(clock: Clock, sizes: Vec<bool>, origin: &[f64], sites: &[Site]) -> Self {
        let resolution = resolution(clock, sites);
        let measured: Vec<(&[f64], Vec<Measurement>)> = sites
            .iter()
            .map(|site| {
                let measure = |&ending| measure(ending, clock, resolution);
                (site.coordinates.as_slice(), site.endings.iter().filter_map(measure).collect())
            })
            .collect();
        let mut exact: Vec<(&[f64], f64)> = Vec::new();
        for (coordinates, measurements) in &measured {
            exact.extend(measurements.iter().filter_map(|measurement| match *measurement {
                Measurement::Exactly(level) => Some((*coordinates, level)),
                _ => None,
            }));
        }
        exact.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        let top = exact.get(exact.len() * 19 / 20).map_or(resolution, |&(_, level)| level);

        let mut central: Vec<&[f64]> = exact.iter().map(|&(coordinates, _)| coordinates).collect();
        if central.len() < 4 {
            central.extend(sites.iter().map(|site| site.coordinates.as_slice()).chain([origin]));
        }
        let basis = Basis::new(sizes, &central);
        let point = |(coordinates, measurements)| {
            let Features { trend, noise } = basis.features(coordinates);
            Point { trend, noise, measurements }
        };
        let points: Vec<Point> = measured.into_iter().map(point).collect();
        let by_level = Normal::new(NOISE_BY_LEVEL, NOISE_BY_LEVEL_DOUBT);
        let noise = NoisePrior {
            weights: [NOISE].into_iter().chain(basis.noise_prior()).chain([by_level]).collect(),
            level: Some(resolution.min(-4.0)..=0.0),
            scale: 0.02..=3.0,
            skewed: true,
        };
        let with_run = |is_such: &dyn Fn(&Ending) -> bool| {
            let such = sites.iter().filter(|site| site.endings.iter().any(is_such));
            such.map(|site| site.coordinates.clone()).collect()
        };
        let solved = with_run(&|run| run.solved_in().is_some());
        let long = with_run(&|run| run.seconds().is_some_and(|time| clock.level(time) > LONG_RUN));
        let fit = bdl_model::fit(&points, |latest| basis.trend_prior(latest), &noise);
        Self { clock, basis, shape: fit.shape.approximation(), fit, resolution, top, solved, long }
    }

    /// The distance to the nearest task that was solved.
    pub(crate) fn distance_to_solved(&self, coordinates: &[f64]) -> f64 {
        nearest(&self.solved, coordinates)
    }

    /// The distance to the nearest task with a run of about the full limit.
    pub(crate) fn distance_to_long_run(&self, coordinates: &[f64]) -> f64 {
        nearest(&self.long, coordinates)
    }

    pub(crate) fn predict(&self, features: &Features) -> Prediction {
        let trend = self.fit.trend.predict(&features.trend);
        let scale = self.fit.scale(&features.noise, trend.mean);
        Prediction {
            median: Normal::new(trend.mean + scale * self.shape.mean, trend.deviation),
            noise: scale * self.shape.deviation,
        }
    }
}

/// The distance to the nearest of the `points`, up to one at which tasks have nothing in common.
fn nearest(points: &[Vec<f64>], coordinates: &[f64]) -> f64 {
    points.iter().map(|point| squared_distance(point, coordinates)).fold(4.0, f64::min).sqrt()
}

/// What an ending says of the level. Running out of memory, too, bounds the time from below.
pub(crate) fn measure(ending: Ending, clock: Clock, resolution: f64) -> Option<Measurement> {
    let level = clock.level(ending.seconds()?);
    Some(match ending {
        Ending::Solved { .. } if level < resolution => Measurement::Below(resolution),
        Ending::Solved { .. } => Measurement::Exactly(level),
        _ => Measurement::Above(level),
    })
}

/// If no run is long, because all tasks are easy or memory runs out early, shorter times have to
/// serve, down to where the start-up's own scatter drowns them.
fn resolution(clock: Clock, sites: &[Site]) -> f64 {
    let seconds = sites.iter().flat_map(|site| &site.endings).filter_map(|ending| ending.seconds());
    let longest = seconds.fold(0.0, f64::max) - clock.start_up();
    let finest = (0.5 * clock.start_up()).max(clock.floor() / 200.0);
    clock.level(clock.start_up() + (longest / 10.0).min(RESOLUTION * clock.floor()).max(finest))
}
