//! Forecasts of how hard one task is for one planner.

use serde::{Deserialize, Serialize};
use statrs::function::erf::erfc;

/// A normal variable lies within so many deviations of its mean four times out of five.
pub const INTERVAL_DEVIATIONS: f64 = 1.2816;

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
}
