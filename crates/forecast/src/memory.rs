//! The model of one planner's peak memory.

use bdl_model::{Fit, Measurement, NoisePrior, Normal, Point, TINY, Weight};
use bdl_scaling::Forecast;

use crate::{ending::Ending, priors::Priors, record::TaskRuns, runtime::Runtime};

/// What is known of one planner's memory.
pub(crate) enum MemoryUse {
    Modelled(Box<Memory>),
    /// Nothing was measured, so the gap is only suspected.
    Unknown(Normal),
}

impl MemoryUse {
    /// What the runs say. `tuning` has those of `all` that the runtime was fitted to.
    pub(crate) fn fit(
        all: &[TaskRuns],
        tuning: &[TaskRuns],
        runtime: &Runtime,
        limit: u64,
        priors: &Priors,
    ) -> Self {
        if let Some(memory) = Memory::fit(all, runtime, limit, priors) {
            return Self::Modelled(Box::new(memory));
        }
        let endings = tuning.iter().flat_map(|task| &task.endings);
        let is_suspect = endings.clone().any(|run| matches!(run, Ending::Unsolved { .. }));
        // Memory lasted for the longest run that was solved.
        let longest = endings.filter_map(|run| run.solved_in()).fold(0.0, f64::max);
        let room = 0.5 * (runtime.levels.limit() - runtime.levels.level(longest));
        let gap = if is_suspect { priors.suspected_gap.min(room).max(TINY) } else { TINY };
        Self::Unknown(Normal::new(gap, gap))
    }

    pub(crate) fn model(&self) -> Option<&Memory> {
        if let Self::Modelled(memory) = self { Some(memory) } else { None }
    }

    /// By how many levels a run on this task reaches the memory limit before the level `time_limit`.
    pub(crate) fn gap(&self, coordinates: &[f64], time_limit: f64) -> Normal {
        match self {
            Self::Modelled(memory) => {
                let full = memory.out_of_memory_at(coordinates);
                Normal::new(time_limit - full.mean, full.deviation).positive_part()
            }
            Self::Unknown(gap) => *gap,
        }
    }
}

/// A regression of the memory that a run has taken on the time that it has taken, and on the task.
///
/// Every run measures that, even one that was cut off. The memory needed to solve a task is this
/// function at the time needed, and so is bounded from below wherever the time is.
pub(crate) struct Memory {
    /// The bytes that the planner takes for any task at all.
    base: f64,
    /// The logarithm of the bytes that the limit leaves above the base.
    room: f64,
    centre: Vec<f64>,
    fit: Fit,
    /// Extrapolation divides by it, so it stays clear of zero.
    power: f64,
    is_measured: bool,
}

impl Memory {
    /// `None` if no run says anything about memory.
    fn fit(tasks: &[TaskRuns], runtime: &Runtime, limit: u64, priors: &Priors) -> Option<Self> {
        let mut runs = Vec::new();
        for task in tasks {
            for &run in &task.endings {
                if run.memory().is_some() || matches!(run, Ending::OutOfMemory { .. }) {
                    runs.push((task, runtime.levels.level(run.seconds()?), run.memory()));
                }
            }
        }
        let quick = runs
            .extract_if(.., |&mut (_, level, peak)| level < runtime.resolution && peak.is_some());
        let base = quick.filter_map(|(_, _, peak)| peak).min().unwrap_or(0).min(limit / 2) as f64;
        let room = (limit as f64 - base).max(1.0).ln();
        let centre = runtime.basis.centre().to_vec();

        let point = |&(task, level, peak): &(&TaskRuns, f64, Option<u64>)| {
            let finest = (priors.resolution * base).max(1.0);
            let measurement = match peak.map(|peak| peak as f64 - base) {
                None => Measurement::Exactly(0.0),
                Some(used) if used < finest => Measurement::Below(finest.ln() - room),
                Some(used) => Measurement::Exactly(used.ln() - room),
            };
            let trend = features(&centre, &task.coordinates, level.max(runtime.resolution));
            Point { trend, noise: vec![1.0], measurements: vec![measurement] }
        };
        let points: Vec<Point> = runs.iter().map(point).collect();
        // No planner's memory grows faster than its time.
        let power = Weight::new(priors.memory_power, (1.0 - priors.memory_power).abs().max(TINY));
        let mut prior = vec![power, Weight::new(0.0, priors.steepness)];
        prior.extend(centre.iter().map(|_| Weight::new(0.0, 0.5)));
        let is_measured = runs.iter().any(|&(_, _, peak)| peak.is_some());
        (!points.is_empty()).then(|| {
            let fit = bdl_model::fit(&points, &prior, &NoisePrior::constant(priors.noise));
            let power = fit.trend.mean()[0].max(0.5 * priors.memory_power);
            Self { base, room, centre, fit, power, is_measured }
        })
    }

    /// The level at which a run on this task reaches the memory limit.
    pub(crate) fn out_of_memory_at(&self, coordinates: &[f64]) -> Normal {
        let level = -self.at(coordinates, 0.0).mean / self.power;
        Normal::new(level, self.at(coordinates, level).deviation / self.power)
    }

    /// The peak of a run on this task that ends at `level`.
    pub(crate) fn peak(&self, coordinates: &[f64], level: Normal) -> Option<Forecast> {
        let used = (self.room + self.at(coordinates, 0.0).mean + self.power * level.mean).exp();
        let doubt = self.at(coordinates, level.mean).deviation.hypot(self.power * level.deviation);
        let forecast =
            Forecast { median: self.base + used, spread: doubt * used / (self.base + used) };
        self.is_measured.then_some(forecast)
    }

    /// The logarithm of the share of the room that a run has taken at a level.
    fn at(&self, coordinates: &[f64], level: f64) -> Normal {
        let trend = self.fit.trend.predict(&features(&self.centre, coordinates, level));
        Normal::new(trend.mean, trend.deviation.hypot(self.fit.scale(&[1.0])))
    }
}

fn features(centre: &[f64], coordinates: &[f64], level: f64) -> Vec<f64> {
    let offsets = coordinates.iter().zip(centre).map(|(own, centre)| own - centre);
    [level, 1.0].into_iter().chain(offsets).collect()
}
