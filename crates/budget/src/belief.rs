//! What one planner's runs say of its levels on all tasks.

use bdl_model::{Fit, Measurement, NoisePrior, Normal, Point, Shape, TINY, dot, fit};

use crate::difficulty::{Difficulty, LOWEST_LEVEL};

/// What is known of one planner on one task.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Known {
    /// It has not run.
    #[default]
    Nothing,
    /// It was cut off after so many seconds, under a limit shorter than the experiment's.
    SlowerThan(f64),
    /// It found a plan after so many seconds.
    Solved(f64),
    /// It finds none under the experiment's limits, for whatever reason.
    Unsolved,
}

pub(crate) struct Belief {
    pub fit: Fit,
    /// The tasks whose outcome is not known.
    pub open: Vec<OpenTask>,
}

pub(crate) struct OpenTask {
    pub task: usize,
    /// The belief about its median level.
    pub trend: Normal,
    /// How that depends on independent standard normal variables.
    pub loadings: Vec<f64>,
    /// The scale of what the features leave unexplained.
    pub noise: f64,
    /// The level is known to be above this.
    pub bound: f64,
}

impl Belief {
    pub(crate) fn new(difficulty: &Difficulty, known: &[Known]) -> Self {
        let level = |seconds: f64| (seconds / difficulty.time_limit).ln();
        let measured = |(point, known): (&Point, &Known)| {
            let measurement = match *known {
                Known::Nothing => return None,
                Known::SlowerThan(seconds) => Measurement::Above(level(seconds)),
                Known::Solved(seconds) if level(seconds) < LOWEST_LEVEL => {
                    Measurement::Below(LOWEST_LEVEL)
                }
                Known::Solved(seconds) => Measurement::Exactly(level(seconds)),
                Known::Unsolved => Measurement::Above(0.0),
            };
            Some(Point { measurements: vec![measurement], ..point.clone() })
        };
        let points: Vec<Point> = difficulty.points.iter().zip(known).filter_map(measured).collect();
        let noise = NoisePrior {
            weights: vec![Normal::new(0.0, 0.7), Normal::new(0.1, 0.1)],
            scale: 0.05..=3.0,
            shape: Shape { outliers: 0.2, width: crate::difficulty::x("WIDTH", 3.0) },
        };
        let fit = fit(&points, &difficulty.prior, &noise);

        let open = |(task, (point, known)): (usize, (&Point, &Known))| {
            let bound = match *known {
                Known::Nothing => f64::NEG_INFINITY,
                Known::SlowerThan(seconds) => level(seconds),
                Known::Solved(_) | Known::Unsolved => return None,
            };
            let loadings = fit.trend.loadings(&point.trend);
            let trend =
                Normal::new(dot(fit.trend.mean(), &point.trend), dot(&loadings, &loadings).sqrt());
            Some(OpenTask { task, trend, loadings, noise: fit.scale(&point.noise), bound })
        };
        Self {
            open: difficulty.points.iter().zip(known).enumerate().filter_map(open).collect(),
            fit,
        }
    }

    /// The likeliest level of each task.
    pub(crate) fn levels(&self, difficulty: &Difficulty, known: &[Known]) -> Vec<f64> {
        let level = |(point, known): (&Point, &Known)| {
            let trend =
                Normal::new(dot(self.fit.trend.mean(), &point.trend), self.fit.scale(&point.noise));
            let above = |bound: f64| {
                bound + Normal::new(trend.mean - bound, trend.deviation).positive_part().mean
            };
            match *known {
                Known::Nothing => trend.mean,
                Known::SlowerThan(seconds) => above((seconds / difficulty.time_limit).ln()),
                Known::Solved(seconds) => (seconds / difficulty.time_limit).ln().max(LOWEST_LEVEL),
                Known::Unsolved => above(0.0),
            }
        };
        difficulty.points.iter().zip(known).map(level).collect()
    }

    /// The chance that a run on an open task ends under the `level`, were its `trend` this.
    pub(crate) fn chance_below(&self, level: f64, task: &OpenTask, trend: Normal) -> f64 {
        // The upper tails are exact where the lower ones round to 1.
        let mirrored = Normal::new(-trend.mean, trend.deviation);
        let above = |level: f64| self.fit.shape.chance_below(-level, mirrored, task.noise);
        (1.0 - (above(level) + TINY) / (above(task.bound) + TINY)).max(0.0)
    }

    pub(crate) fn chance_solved(&self, task: &OpenTask) -> f64 {
        self.chance_below(0.0, task, task.trend)
    }
}
