//! The model of one role's peak memory.

use bdl_model::{Fit, Measurement, NoisePrior, Normal, Point, Weight};
use bdl_scaling::Forecast;

use super::{Clock, Runtime, Site};
use crate::Ending;

/// Blind search's memory grows as its time to about this power.
const POWER: Weight = Weight::new(0.85, 0.15);

/// Extrapolation divides by the power, so it must stay clear of zero.
const LEAST_POWER: f64 = 0.3;

/// Tables grow by doubling, so a run may hit the limit when its last known peak is well below it.
const LAST_LEAP: Weight = Weight::new(0.15, 0.2);

/// Memory above the base is only measured from this share of the base on.
const RESOLUTION: f64 = 0.1;

/// Where records do not say why runs failed, memory is taken to run out so many levels before time
/// does. It ended three quarters of the best planners' failures on Autoscale's tasks.
const SUSPECTED_GAP: Normal = Normal::new(0.85, 0.7);

/// What is known of one role's memory.
pub(crate) enum MemoryUse {
    Modelled(Box<Memory>),
    /// Nothing was measured, but some unsolved runs may have run out of memory. With the gap.
    Suspected(Normal),
    Unknown,
}

impl MemoryUse {
    /// `None` if no run says anything about memory.
    pub(crate) fn measured(sites: &[Site], runtime: &Runtime, limit: u64) -> Option<Self> {
        Memory::fit(sites, runtime, limit).map(Box::new).map(Self::Modelled)
    }

    /// What can be said without any figure for memory.
    pub(crate) fn guessed(sites: &[Site], clock: Clock) -> Self {
        let endings = sites.iter().flat_map(|site| &site.endings);
        if !endings.clone().any(|run| matches!(run, Ending::Unsolved { .. })) {
            return Self::Unknown;
        }
        // Memory lasted for the longest run that was solved.
        let longest = endings.filter_map(|run| run.solved_in()).fold(0.0, f64::max);
        let Normal { mean, deviation } = SUSPECTED_GAP;
        let share = ((clock.limit() - clock.level(longest)) / (mean + deviation)).clamp(0.01, 1.0);
        Self::Suspected(Normal::new(share * mean, share * deviation))
    }

    pub(crate) fn model(&self) -> Option<&Memory> {
        if let Self::Modelled(memory) = self { Some(memory) } else { None }
    }

    /// By how many levels a run on this task reaches the memory limit before the level `time_limit`.
    pub(crate) fn gap(&self, coordinates: &[f64], time_limit: f64) -> Normal {
        match self {
            Self::Modelled(memory) => {
                let wall = memory.wall(coordinates);
                Normal::new(time_limit - wall.mean, wall.deviation).positive_part()
            }
            Self::Suspected(gap) => *gap,
            Self::Unknown => Normal::new(0.0, f64::MIN_POSITIVE),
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
    is_measured: bool,
}

impl Memory {
    fn fit(sites: &[Site], runtime: &Runtime, limit: u64) -> Option<Self> {
        let mut runs = Vec::new();
        for site in sites {
            for &run in &site.endings {
                if run.memory().is_some() || matches!(run, Ending::OutOfMemory { .. }) {
                    runs.push((site, runtime.clock.level(run.seconds()?), run.memory()));
                }
            }
        }
        let quick = runs
            .extract_if(.., |&mut (_, level, peak)| level < runtime.resolution && peak.is_some());
        let base = quick.filter_map(|(_, _, peak)| peak).min().unwrap_or(0).min(limit / 2) as f64;
        let room = (limit as f64 - base).max(1.0).ln();
        let centre = runtime.basis.centre().to_vec();

        let point = |&(site, level, peak): &(&Site, f64, Option<u64>)| {
            let finest = (RESOLUTION * base).max(1.0);
            let measurement = match peak.map(|peak| peak as f64 - base) {
                None => Measurement::Exactly(0.0),
                Some(used) if used < finest => Measurement::Below(finest.ln() - room),
                Some(used) => Measurement::Exactly(used.ln() - room),
            };
            let level = level.max(runtime.resolution);
            let trend = features(&centre, &site.coordinates, level, peak.is_none());
            Point { trend, noise: vec![1.0], measurements: vec![measurement] }
        };
        let points: Vec<Point> = runs.iter().map(point).collect();
        let mut prior = vec![POWER, LAST_LEAP, Weight::new(-3.0, 5.0)];
        prior.extend(centre.iter().map(|_| Weight::new(0.0, 0.5)));
        let weights = vec![Normal::new(-1.2, 0.7)];
        let noise = NoisePrior { weights, level: None, scale: 0.1..=2.0, skewed: false };
        let is_measured = runs.iter().any(|&(_, _, peak)| peak.is_some());
        (!points.is_empty()).then(|| {
            let fit = bdl_model::fit(&points, |_| prior.clone(), &noise);
            Self { base, room, centre, fit, is_measured }
        })
    }

    /// The level at which a run on this task reaches the memory limit.
    pub(crate) fn wall(&self, coordinates: &[f64]) -> Normal {
        let at = |level| self.fit.trend.predict(&features(&self.centre, coordinates, level, true));
        let level = -at(0.0).mean / self.power();
        Normal::new(level, at(level).deviation.hypot(self.noise()) / self.power())
    }

    /// The peak of a run on this task that ends at `level`.
    pub(crate) fn peak(&self, coordinates: &[f64], level: Normal) -> Option<Forecast> {
        let at = |level| self.fit.trend.predict(&features(&self.centre, coordinates, level, false));
        let used = (self.room + at(0.0).mean + self.power() * level.mean).min(100.0).exp();
        let doubt = at(level.mean).deviation.hypot(self.power() * level.deviation);
        let spread = doubt * used / (self.base + used);
        let forecast = Forecast { median: self.base + used, spread: spread.hypot(self.noise()) };
        self.is_measured.then_some(forecast)
    }

    fn power(&self) -> f64 {
        self.fit.trend.mean()[0].max(LEAST_POWER)
    }

    fn noise(&self) -> f64 {
        self.fit.scale(&[1.0], 0.0)
    }
}

fn features(centre: &[f64], coordinates: &[f64], level: f64, at_limit: bool) -> Vec<f64> {
    let offsets = coordinates.iter().zip(centre).map(|(own, centre)| own - centre);
    [level, f64::from(at_limit), 1.0].into_iter().chain(offsets).collect()
}
