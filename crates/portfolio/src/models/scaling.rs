//! Bringing features to one scale.

use serde::{Deserialize, Serialize};

/// In standard deviations. Beyond this a model would extrapolate from nothing.
const FURTHEST: f64 = 4.0;

/// The mean and standard deviation of each feature's logarithm, since sizes span many magnitudes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scaling {
    means: Vec<f64>,
    /// Zero for a feature that never varied, which is then ignored.
    deviations: Vec<f64>,
}

impl Scaling {
    /// The scaling for some tasks, and their features on it.
    pub(crate) fn fit(inputs: &[&[f64]]) -> (Self, Vec<Vec<f64>>) {
        let mut rows: Vec<Vec<f64>> = inputs.iter().map(|row| logarithms(row)).collect();
        let count = rows.len() as f64;
        let moments = |feature: usize| {
            // Measured from the first value, a constant has no deviation at all.
            let offsets = rows.iter().map(|row| row[feature] - rows[0][feature]);
            let mean = offsets.clone().sum::<f64>() / count;
            let variance = offsets.map(|offset| (offset - mean).powi(2)).sum::<f64>() / count;
            (rows[0][feature] + mean, variance.sqrt())
        };
        let (means, deviations) = (0..rows[0].len()).map(moments).unzip();
        let scaling = Self { means, deviations };
        rows.iter_mut().for_each(|row| scaling.standardise(row));
        (scaling, rows)
    }

    pub(crate) fn apply(&self, features: &[f64]) -> Vec<f64> {
        let mut row = logarithms(features);
        self.standardise(&mut row);
        row
    }

    /// The features of the mean task, with one of them shifted by some standard deviations.
    pub(super) fn typical(&self, feature: usize, shift: f64) -> Vec<f64> {
        let mut row = self.means.clone();
        row[feature] += shift * self.deviations[feature];
        row.iter().map(|value| value.abs().exp_m1().copysign(*value)).collect()
    }

    fn standardise(&self, row: &mut [f64]) {
        for ((value, mean), &deviation) in row.iter_mut().zip(&self.means).zip(&self.deviations) {
            let scaled = if deviation > 0.0 { (*value - mean) / deviation } else { 0.0 };
            *value = scaled.clamp(-FURTHEST, FURTHEST);
        }
    }

    pub(crate) fn fits(&self, features: usize) -> bool {
        self.means.len() == features && self.deviations.len() == features
    }
}

fn logarithms(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| value.abs().ln_1p().copysign(*value)).collect()
}
