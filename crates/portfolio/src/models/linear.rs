//! Linear regression, with an L1 penalty if wanted.
//!
//! The planners share their inputs, so the features' correlations are computed once, and each
//! planner's fit then costs nothing per task.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::{Examples, Scaling, weighted_mean};

/// Features often repeat one another, which leaves plain least squares without a unique answer.
const RIDGE: f64 = 1e-8;
/// Descent ends when no weight moves the prediction by this share of the label's deviation.
const TOLERANCE: f64 = 1e-5;
const MOST_SWEEPS: usize = 1000;

/// For each planner, an intercept plus a weighted sum of the features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Linear {
    /// Without one, the weights apply to the features as they are.
    pub(crate) scaling: Option<Scaling>,
    /// The standard deviation of each input, by which weights can be compared.
    pub(crate) deviations: Vec<f64>,
    pub(crate) intercepts: Vec<f64>,
    /// By planner, then by feature.
    pub(crate) weights: Vec<Vec<f64>>,
}

impl Linear {
    /// Minimises half the mean squared error plus `alpha` times the weights' absolute sum.
    pub(crate) fn fit(examples: &Examples<'_>, alpha: f64, scaled: bool) -> Self {
        let (scaling, inputs) = match scaled.then(|| Scaling::fit(&examples.inputs)) {
            Some((scaling, inputs)) => (Some(scaling), inputs),
            None => (None, examples.inputs.iter().map(|row| row.to_vec()).collect()),
        };
        let (mut inputs, input_means) = centred(&inputs, &examples.weights);
        let (labels, label_means) = centred(&examples.labels, &examples.weights);
        let mut deviations = Vec::new();
        for (mut column, mean) in inputs.column_iter_mut().zip(&input_means) {
            // What is left of a constant is rounding, and a square too large to hold is no use.
            let norm = column.norm();
            let deviation = if norm > mean.abs() * 1e-9 && norm.is_finite() { norm } else { 0.0 };
            column.apply(|value| *value = if deviation > 0.0 { *value / deviation } else { 0.0 });
            deviations.push(deviation);
        }
        let transposed = inputs.transpose();
        let (mut correlations, mut solutions) = (&transposed * inputs, &transposed * &labels);
        if alpha == 0.0 {
            correlations.fill_diagonal(1.0 + RIDGE);
            let factors = correlations.cholesky().expect("the ridge makes it positive definite");
            factors.solve_mut(&mut solutions);
        } else {
            let penalties: Vec<f64> =
                deviations.iter().map(|deviation| alpha / deviation).collect();
            for (mut column, label) in solutions.column_iter_mut().zip(labels.column_iter()) {
                let tolerance = TOLERANCE * label.norm();
                column.copy_from(&descend(
                    &correlations,
                    column.clone_owned(),
                    &penalties,
                    tolerance,
                ));
            }
        }

        let unscale = |(&weight, &deviation): (&f64, &f64)| {
            if deviation > 0.0 { weight / deviation } else { 0.0 }
        };
        let weights: Vec<Vec<f64>> = (solutions.as_slice().chunks(deviations.len()))
            .map(|solution| solution.iter().zip(&deviations).map(unscale).collect())
            .collect();
        let intercept = |(weights, mean): (&Vec<f64>, f64)| mean - dot(weights, &input_means);
        let intercepts = weights.iter().zip(label_means).map(intercept).collect();
        Self { scaling, deviations, intercepts, weights }
    }

    pub(crate) fn predict(&self, features: &[f64]) -> Vec<f64> {
        let scaled = self.scaling.as_ref().map(|scaling| scaling.apply(features));
        let inputs = scaled.as_deref().unwrap_or(features);
        self.weights
            .iter()
            .zip(&self.intercepts)
            .map(|(row, start)| start + dot(row, inputs))
            .collect()
    }

    /// A feature that moves all planners alike changes no choice, so only differences count.
    pub(super) fn importance(&self) -> Vec<f64> {
        let means = weighted_mean((0..self.weights.len()).map(|row| (row, 1.0)), &self.weights);
        let spread = |feature: usize| {
            self.weights.iter().map(|row| (row[feature] - means[feature]).abs()).sum::<f64>()
        };
        self.deviations
            .iter()
            .enumerate()
            .map(|(index, deviation)| spread(index) * deviation)
            .collect()
    }

    pub(crate) fn fits(&self, features: usize, planners: usize) -> bool {
        self.scaling.as_ref().is_none_or(|scaling| scaling.fits(features))
            && (self.weights.len(), self.intercepts.len()) == (planners, planners)
            && self.weights.iter().chain([&self.deviations]).all(|row| row.len() == features)
    }
}

/// The rows less their means, scaled so that products of columns are covariances; and the means.
fn centred(rows: &[Vec<f64>], weights: &[f64]) -> (DMatrix<f64>, Vec<f64>) {
    let means = weighted_mean(weights.iter().copied().enumerate(), rows);
    let total: f64 = weights.iter().sum();
    let roots: Vec<f64> = weights.iter().map(|weight| (weight / total).sqrt()).collect();
    let cell = |row: usize, column: usize| (rows[row][column] - means[column]) * roots[row];
    (DMatrix::from_fn(rows.len(), means.len(), cell), means)
}

/// Coordinate descent. `unexplained` is each input's covariance with what the weights leave over.
fn descend(
    correlations: &DMatrix<f64>,
    mut unexplained: DVector<f64>,
    penalties: &[f64],
    tolerance: f64,
) -> DVector<f64> {
    let mut weights = DVector::<f64>::zeros(penalties.len());
    for _ in 0..MOST_SWEEPS {
        let mut largest_move: f64 = 0.0;
        for (feature, penalty) in penalties.iter().enumerate() {
            let free = weights[feature] + unexplained[feature];
            let change = (free.abs() - penalty).max(0.0).copysign(free) - weights[feature];
            if change != 0.0 {
                weights[feature] += change;
                unexplained.axpy(-change, &correlations.column(feature), 1.0);
                largest_move = largest_move.max(change.abs());
            }
        }
        if largest_move <= tolerance {
            break;
        }
    }
    weights
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
