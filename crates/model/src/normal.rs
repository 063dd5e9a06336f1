//! The normal distribution of one variable.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use statrs::function::erf::erfc;

/// Keeps what must be positive clear of zero.
pub const TINY: f64 = 1e-9;

/// A normal distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normal {
    /// Its centre.
    pub mean: f64,
    /// Its standard deviation, which is positive.
    pub deviation: f64,
}

impl Normal {
    /// The distribution with this mean and standard deviation.
    pub const fn new(mean: f64, deviation: f64) -> Self {
        Self { mean, deviation }
    }

    /// The chance of a value under `bound`.
    pub fn chance_below(self, bound: f64) -> f64 {
        cumulative((bound - self.mean) / self.deviation)
    }

    /// The density at `value`.
    pub fn density(self, value: f64) -> f64 {
        density((value - self.mean) / self.deviation) / self.deviation
    }

    /// The share of a draw's information on the mean that is left if values below `low` and above
    /// `high` are only seen to be so.
    pub fn information_between(self, low: f64, high: f64) -> f64 {
        let lost_beyond = |margin: f64| {
            cumulative(-margin) - density(margin) * (lower_tail(-margin).hazard - margin)
        };
        let margins = [self.mean - low.min(high), high - self.mean].map(|it| it / self.deviation);
        (1.0 - lost_beyond(margins[0]) - lost_beyond(margins[1])).clamp(0.0, 1.0)
    }

    /// The mean and deviation of the larger of a draw and zero.
    pub fn positive_part(self) -> Self {
        let Self { mean, deviation } = self;
        let (chance, edge) = (cumulative(mean / deviation), deviation * density(mean / deviation));
        let first = mean * chance + edge;
        let second = (mean * mean + deviation * deviation) * chance + mean * edge;
        Self::new(first.max(0.0), (second - first * first).max(f64::MIN_POSITIVE).sqrt())
    }
}

/// The standard normal distribution up to some point.
pub(crate) struct Tail {
    pub ln_chance: f64,
    /// The density at that point, over the chance.
    pub hazard: f64,
}

pub(crate) fn lower_tail(end: f64) -> Tail {
    if end > -20.0 {
        let chance = cumulative(end);
        Tail { ln_chance: chance.ln(), hazard: density(end) / chance }
    } else {
        // The chance would soon underflow, and this series is exact to seven digits.
        let hazard = -end - 1.0 / end + 2.0 / (end * end * end);
        Tail { ln_chance: ln_density(end) - hazard.ln(), hazard }
    }
}

pub(crate) fn ln_density(value: f64) -> f64 {
    -0.5 * (value * value + TAU.ln())
}

fn density(value: f64) -> f64 {
    ln_density(value).exp()
}

fn cumulative(value: f64) -> f64 {
    0.5 * erfc(-value * FRAC_1_SQRT_2)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    const STANDARD: Normal = Normal::new(0.0, 1.0);

    #[test]
    fn the_series_for_the_far_tail_joins_the_exact_values() {
        let (exact, series) = (lower_tail(-19.999_999_9), lower_tail(-20.0));
        assert!((exact.ln_chance - series.ln_chance).abs() < 1e-4);
        assert!((exact.hazard - series.hazard).abs() < 1e-4);
    }

    #[test]
    fn censoring_at_the_mean_keeps_most_of_the_information() {
        assert!((STANDARD.information_between(-99.0, 0.0) - (0.5 + 1.0 / PI)).abs() < 1e-9);
        assert!((STANDARD.information_between(-99.0, 50.0) - 1.0).abs() < 1e-9);
        assert!(STANDARD.information_between(-99.0, -50.0).abs() < 1e-9);
    }

    #[test]
    fn the_positive_part_has_the_known_moments() {
        let part = STANDARD.positive_part();
        assert!((part.mean - 1.0 / TAU.sqrt()).abs() < 1e-9);
        assert!((part.deviation.powi(2) - (0.5 - 1.0 / TAU)).abs() < 1e-9);
    }
}
