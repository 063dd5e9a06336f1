//! A small network that gives the distribution of a planner's time from a task's parameters.
//!
//! Its form has nothing in common with the forecasts' model, beyond taking logarithms. Times are on
//! the scale of Autoscale's runs, whose limit is 30 minutes.

use itertools::izip;
use serde::{Deserialize, Serialize};

/// The first so many hidden units level off, and the others keep growing.
pub(crate) const BOUNDED_UNITS: usize = 5;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Network {
    pub centre: Vec<f64>,
    pub spread: Vec<f64>,
    pub w: Vec<Vec<f64>>,
    pub b: Vec<f64>,
    pub v: Vec<f64>,
    pub bias: f64,
    pub log_trend: Vec<f64>,
    pub raw_trend: Vec<f64>,
    pub overhead: f64,
    pub noise_bias: f64,
    pub noise_g: f64,
    pub noise_z: Vec<f64>,
    pub skew: f64,
    pub tail: f64,
}

/// The distribution of one planner's time on one task.
#[derive(Clone, Copy)]
pub(crate) struct Times<'a> {
    pub network: &'a Network,
    /// The logarithm of the median time after the overhead.
    pub trend: f64,
    /// The logit of the noise's scale.
    pub noise: f64,
}

impl Network {
    /// The standardised logarithms of the parameters.
    pub(crate) fn inputs(&self, parameters: &[f64]) -> Vec<f64> {
        let inputs = izip!(parameters, &self.centre, &self.spread);
        inputs.map(|(value, centre, spread)| (value.ln_1p() - centre) / spread).collect()
    }

    pub(crate) fn hidden(&self, inputs: &[f64]) -> Vec<f64> {
        let unit = |(k, (w, b)): (usize, (&Vec<f64>, &f64))| {
            let sum = b + dot(w, inputs);
            if k < BOUNDED_UNITS { sum.tanh() } else { sum.max(0.0) + (-sum.abs()).exp().ln_1p() }
        };
        self.w.iter().zip(&self.b).enumerate().map(unit).collect()
    }

    pub(crate) fn times(&self, parameters: &[f64]) -> Times<'_> {
        let inputs = self.inputs(parameters);
        let trend = self.bias
            + dot(&self.log_trend, &inputs)
            + dot(&self.raw_trend, parameters)
            + dot(&self.v, &self.hidden(&inputs));
        let noise = self.noise_bias
            + self.noise_g * trend.clamp(0.0, 5.0)
            + dot(&self.noise_z, &near_data(&inputs));
        Times { network: self, trend, noise }
    }
}

impl Times<'_> {
    pub(crate) fn scale(&self) -> f64 {
        0.01 + 2.5 * sigmoid(self.noise)
    }

    /// The seconds that a run stays under with this chance.
    pub(crate) fn quantile(&self, chance: f64) -> f64 {
        let Network { overhead, skew, tail, .. } = *self.network;
        let logistic = (chance / (1.0 - chance)).ln();
        let skewed = logistic + skew * (logistic.hypot(1.0) - 1.0);
        overhead + (self.trend + self.scale() * (tail * skewed).sinh() / tail).min(20.0).exp()
    }
}

/// The inputs, held where the data end, for whatever should not be extrapolated.
pub(crate) fn near_data(inputs: &[f64]) -> Vec<f64> {
    inputs.iter().map(|input| input.clamp(-3.0, 3.0)).collect()
}

pub(crate) fn sigmoid(value: f64) -> f64 {
    1.0 / (1.0 + (-value).exp())
}

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
