//! What all analyses answer with: an estimate with its interval, and a verdict.

use serde::{Serialize, Serializer};
use statrs::{
    distribution::{ContinuousCDF, Normal, StudentsT},
    function::erf::erfc,
};

/// How often a verdict may name a winner where there is none. Intervals cover the rest.
pub const SIGNIFICANCE: f64 = 0.05;

/// An estimate and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// Which of two planners is better in some respect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The first.
    A,
    /// The second.
    B,
    /// The runs do not show it, which is not to say that the planners are equal.
    CannotTell,
}

impl Estimate {
    /// The median and the central interval of some draws.
    pub(crate) fn of_draws(draws: impl IntoIterator<Item = f64>) -> Self {
        let draws = sorted(draws);
        let [low, value, high] = [SIGNIFICANCE / 2.0, 0.5, 1.0 - SIGNIFICANCE / 2.0]
            .map(|share| quantile(&draws, share));
        Self { value, low, high }
    }

    /// The interval around a normally distributed estimate.
    pub(crate) fn normal(value: f64, standard_error: f64) -> Self {
        let reach = standard_error * Normal::standard().inverse_cdf(1.0 - SIGNIFICANCE / 2.0);
        Self { value, low: value - reach, high: value + reach }
    }

    /// The interval around an estimate that follows Student's t distribution.
    pub(crate) fn student(value: f64, standard_error: f64, freedom: usize) -> Self {
        let reach = standard_error * student(freedom).inverse_cdf(1.0 - SIGNIFICANCE / 2.0);
        Self { value, low: value - reach, high: value + reach }
    }

    /// The estimate of a function of the quantity. The function must only rise or only fall.
    #[must_use]
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        let (low, high) = (function(self.low), function(self.high));
        Self { value: function(self.value), low: low.min(high), high: low.max(high) }
    }
}

impl Verdict {
    pub(crate) fn new(p_value: f64, a_leads: bool) -> Self {
        match (p_value <= SIGNIFICANCE, a_leads) {
            (true, true) => Self::A,
            (true, false) => Self::B,
            (false, _) => Self::CannotTell,
        }
    }
}

/// The values in rising order.
pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The smallest of some sorted values that at least a `share` of them do not exceed. It is always
/// one of the values, so infinite ones do no harm.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted[((share * sorted.len() as f64).ceil() as usize).clamp(1, sorted.len()) - 1]
}

/// The arithmetic mean, if there is any value.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// Writes a number of tasks, which is whole unless it is a mean over repetitions.
pub(crate) fn tasks<S: Serializer>(tasks: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    match tasks.fract() == 0.0 {
        true => serializer.serialize_u64(*tasks as u64),
        false => serializer.serialize_f64(*tasks),
    }
}

/// The mean and the unbiased variance of at least two values.
pub(crate) fn moments(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0))
}

/// The chance that a standard normal variable is below `z`.
pub(crate) fn normal_cdf(z: f64) -> f64 {
    erfc(-z / std::f64::consts::SQRT_2) / 2.0
}

pub(crate) fn student(freedom: usize) -> StudentsT {
    // Beyond this the distribution is normal to five digits, and its series converge slowly.
    const MOST_FREEDOM: usize = 100_000;
    StudentsT::new(0.0, 1.0, freedom.clamp(1, MOST_FREEDOM) as f64).expect("freedom is positive")
}
