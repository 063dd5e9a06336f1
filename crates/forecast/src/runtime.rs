//! The model of one planner's time to solve a task, from short runs.

use bdl_model::{Fit, Measurement, NoisePrior, Normal, Point, Shape, dot};
use bdl_scaling::INTERVAL_DEVIATIONS;

use crate::{
    basis::{Basis, Features},
    ending::Ending,
    levels::Levels,
    priors::Priors,
    record::TaskRuns,
};

/// A censored regression of the level on the [`Features`] of tasks.
pub struct Runtime {
    /// What a level is.
    pub levels: Levels,
    /// The features.
    pub(crate) basis: Basis,
    /// The posterior of their weights.
    pub fit: Fit,
    /// Lower levels were not told apart.
    pub resolution: f64,
    /// Few runs were solved above this level.
    pub(crate) top: f64,
    /// The deviation of the normal distribution that has the noise's 80% interval, at scale 1.
    spread: f64,
    /// The coordinates of the tasks that were solved.
    pub(crate) solved: Vec<Vec<f64>>,
    /// On each axis that is a size, the largest of those.
    largest: Vec<f64>,
    /// Those of the tasks with a run nearer to the limit than to the cut-off, as records may have.
    pub(crate) long: Vec<Vec<f64>>,
}

/// What a [`Runtime`] says of one task.
#[derive(Clone, Copy)]
pub struct Prediction {
    /// The belief about the median level.
    pub median: Normal,
    /// The deviation of the level from seed to seed, outliers included.
    pub noise: f64,
}

impl Prediction {
    /// The belief about the level on a new seed.
    pub fn run(&self) -> Normal {
        Normal::new(self.median.mean, self.median.deviation.hypot(self.noise))
    }
}

impl Runtime {
    /// Fits to `tasks`. Where none was solved, the model is centred on them and on `origin`.
    pub(crate) fn fit(
        levels: Levels,
        sizes: Vec<bool>,
        origin: &[f64],
        tasks: &[TaskRuns],
        priors: &Priors,
    ) -> Self {
        let resolution = resolution(levels, tasks, priors);
        let measurements = |task: &TaskRuns| -> Vec<Measurement> {
            task.endings.iter().filter_map(|&ending| measure(ending, levels, resolution)).collect()
        };
        let mut exact: Vec<(&[f64], f64)> = Vec::new();
        for task in tasks {
            exact.extend(measurements(task).into_iter().filter_map(
                |measurement| match measurement {
                    Measurement::Exactly(level) => Some((&task.coordinates[..], level)),
                    _ => None,
                },
            ));
        }
        exact.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        let mut trusted =
            exact.iter().take(1 + (priors.trusted_share * exact.len() as f64) as usize);
        let top = trusted.next_back().map_or(resolution, |&(_, level)| level);

        let mut central: Vec<&[f64]> = exact.iter().map(|&(coordinates, _)| coordinates).collect();
        if central.len() <= sizes.len() {
            central.extend(tasks.iter().map(|task| &task.coordinates[..]).chain([origin]));
        }
        let basis = Basis::new(sizes.clone(), &central, priors);
        let point = |task: &TaskRuns| {
            let Features { trend, noise, .. } = basis.features(&task.coordinates);
            Point { trend, noise, measurements: measurements(task) }
        };
        let noise = NoisePrior {
            weights: basis.noise_prior(priors),
            scale: priors.noise / priors.noise_range..=priors.noise * priors.noise_range,
            shape: Shape { outliers: priors.outliers, width: priors.outlier_width },
        };
        let points: Vec<Point> = tasks.iter().map(point).collect();
        let fit = bdl_model::fit(&points, &basis.trend_prior(priors), &noise);
        let upper_end = Normal::new(0.0, 1.0).chance_below(INTERVAL_DEVIATIONS);
        let spread = fit.shape.quantile(upper_end) / INTERVAL_DEVIATIONS;
        let with_run = |is_such: &dyn Fn(&Ending) -> bool| {
            let such = tasks.iter().filter(|task| task.endings.iter().any(is_such));
            such.map(|task| task.coordinates.clone()).collect()
        };
        let solved: Vec<Vec<f64>> = with_run(&|run| run.solved_in().is_some());
        let long = with_run(&|run| {
            run.seconds().is_some_and(|it| levels.level(it) > 0.5 * levels.limit())
        });
        let largest = |(axis, &is_size): (usize, &bool)| match is_size {
            true => solved.iter().map(|task| task[axis]).fold(origin[axis], f64::max),
            false => f64::INFINITY,
        };
        let largest = sizes.iter().enumerate().map(largest).collect();
        Self { levels, basis, fit, resolution, top, spread, largest, solved, long }
    }

    /// The features of a task.
    pub fn features(&self, coordinates: &[f64]) -> Features {
        let mut features = Features::default();
        self.fill(coordinates, &mut features);
        features
    }

    /// As [`Runtime::features`], into a buffer.
    ///
    /// A fitted curve may level off or fall beyond the data, but a planner has to read its task. So
    /// beyond the largest solved tasks, the trend is lifted to grow at least as the size does.
    pub fn fill(&self, coordinates: &[f64], features: &mut Features) {
        let mut least = f64::NEG_INFINITY;
        if coordinates.iter().zip(&self.largest).any(|(own, largest)| own > largest) {
            let edge: Vec<f64> =
                coordinates.iter().zip(&self.largest).map(|(own, &it)| own.min(it)).collect();
            self.basis.fill(&edge, features);
            let growth = self.basis.ln_size(coordinates) - self.basis.ln_size(&edge);
            least = dot(self.fit.trend.mean(), &features.trend) + growth;
        }
        self.basis.fill(coordinates, features);
        features.lift = (least - dot(self.fit.trend.mean(), &features.trend)).max(0.0);
    }

    /// The forecast for a task with these features.
    pub fn predict(&self, features: &Features) -> Prediction {
        let noise = self.deviation(self.fit.scale(&features.noise));
        let trend = self.fit.trend.predict(&features.trend);
        Prediction { median: Normal::new(trend.mean + features.lift, trend.deviation), noise }
    }

    /// The deviation that stands for noise of this scale where a normal distribution must do.
    pub(crate) fn deviation(&self, scale: f64) -> f64 {
        scale * self.spread
    }
}

/// What an ending says of the level. Running out of memory, too, bounds the time from below.
pub(crate) fn measure(ending: Ending, levels: Levels, resolution: f64) -> Option<Measurement> {
    let level = levels.level(ending.seconds()?);
    Some(match ending {
        Ending::Solved { .. } if level < resolution => Measurement::Below(resolution),
        Ending::Solved { .. } => Measurement::Exactly(level),
        _ => Measurement::Above(level),
    })
}

/// If no run reaches the floor, because all tasks are easy or memory runs out early, the longest
/// takes its place, down to where the start-up's own scatter drowns the times.
fn resolution(levels: Levels, tasks: &[TaskRuns], priors: &Priors) -> f64 {
    let seconds = tasks.iter().flat_map(|task| &task.endings).filter_map(|run| run.seconds());
    let longest = seconds.reduce(f64::max).map_or(f64::INFINITY, |it| it - levels.start_up());
    let finest =
        (priors.resolution * levels.floor().min(0.5 * longest)).max(0.5 * levels.start_up());
    levels.level(levels.start_up() + finest)
}
