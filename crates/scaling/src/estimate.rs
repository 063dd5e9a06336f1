//! Forecasts of how hard one task is for one planner.

use serde::{Deserialize, Serialize};
use statrs::function::erf::erfc;

/// A normal variable lies within so many deviations of its mean four times out of five.
const INTERVAL_DEVIATIONS: f64 = 1.2816;

/// What a planner is expected to need for a task on a new seed. It is never a measurement.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The time to solve the task, were there no limits.
    pub seconds: Forecast,
    /// The peak memory in bytes, were there no limits. `None` if no run reported its memory.
    pub memory: Option<Forecast>,
    /// The difficulty in seconds, which passes the time limit where either limit is passed. It is
    /// the median time, stretched near and beyond the memory limit if that comes first.
    pub effort: f64,
    /// The chance of being solved within the time and memory limits of the build.
    pub chance_solved: f64,
}

impl Estimate {
    /// The chance of being solved within limits that are no looser than those of the build.
    pub fn chance_within(&self, seconds: f64, bytes: u64) -> f64 {
        // A slow run is also a large one, so the tighter limit decides alone.
        let in_memory = self.memory.map_or(1.0, |memory| memory.chance_below(bytes as f64));
        self.seconds.chance_below(seconds).min(in_memory).min(self.chance_solved)
    }
}

/// A log-normal belief about a positive quantity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    /// The quantity is as likely to be above this as below.
    pub median: f64,
    /// The standard deviation of the natural logarithm, from seeds and from ignorance. Positive.
    pub spread: f64,
}

impl Forecast {
    /// The central range that holds the quantity four times out of five.
    pub fn interval(&self) -> (f64, f64) {
        let factor = (INTERVAL_DEVIATIONS * self.spread).exp();
        (self.median / factor, self.median * factor)
    }

    /// The chance that the quantity is less than `bound`.
    pub fn chance_below(&self, bound: f64) -> f64 {
        0.5 * erfc((self.median / bound).ln() / (self.spread * std::f64::consts::SQRT_2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_holds_four_fifths() {
        let forecast = Forecast { median: 20.0, spread: 0.7 };
        let (low, high) = forecast.interval();
        assert!((forecast.chance_below(low) - 0.1).abs() < 1e-4);
        assert!((forecast.chance_below(high) - 0.9).abs() < 1e-4);
    }

    #[test]
    fn the_tighter_limit_decides() {
        let estimate = Estimate {
            seconds: Forecast { median: 20.0, spread: 0.1 },
            memory: Some(Forecast { median: 1e6, spread: 0.1 }),
            effort: 20.0,
            chance_solved: 1.0,
        };
        assert_eq!(estimate.chance_within(20.0, u64::MAX), 0.5);
        assert_eq!(estimate.chance_within(1e3, 1_000_000), 0.5);
        assert!(estimate.chance_within(1e3, 100_000) < 1e-6);
    }
}
