//! A belief about a vector of weights.

use nalgebra::{DMatrix, DVector, DVectorView};

use crate::Normal;

/// A multivariate normal distribution over the weights of a linear function.
#[derive(Clone, Debug)]
pub struct Gaussian {
    mean: DVector<f64>,
    /// The covariance is `rootᵀ · root`.
    root: DMatrix<f64>,
}

impl Gaussian {
    /// The most likely weights.
    pub fn mean(&self) -> &[f64] {
        self.mean.as_slice()
    }

    /// The belief about the function's value at these features.
    pub fn predict(&self, features: &[f64]) -> Normal {
        let loadings = self.loadings(features);
        let deviation = dot(&loadings, &loadings).sqrt().max(f64::MIN_POSITIVE);
        Normal::new(dot(self.mean(), features), deviation)
    }

    /// How the function's value depends on independent standard normal variables. The covariance
    /// of two values is the [`dot`] product of their loadings.
    pub fn loadings(&self, features: &[f64]) -> Vec<f64> {
        (&self.root * DVectorView::from(features)).data.into()
    }

    /// The weights at these values of the variables of [`Gaussian::loadings`].
    pub fn sample(&self, standard_normals: &[f64]) -> Vec<f64> {
        (&self.mean + self.root.tr_mul(&DVectorView::from(standard_normals))).data.into()
    }

    /// Multiplies independent priors by one Gaussian factor for each column of `features`.
    pub(crate) fn posterior(prior: &[Normal], features: &DMatrix<f64>, factors: &[Factor]) -> Self {
        // In units of the prior the precision is the identity plus a Gram matrix, which keeps it
        // well conditioned however the features are scaled.
        let size = prior.len();
        let prior_mean = DVector::from_iterator(size, prior.iter().map(|weight| weight.mean));
        let unit = DVector::from_iterator(size, prior.iter().map(|weight| weight.deviation));
        let mut weighted = features.clone();
        let mut pull = DVector::zeros(size);
        for (mut column, factor) in weighted.column_iter_mut().zip(factors) {
            let surprise = factor.shift - factor.precision * column.dot(&prior_mean);
            column.component_mul_assign(&unit);
            pull.axpy(surprise, &column, 1.0);
            column *= factor.precision.sqrt();
        }
        let mut precision = &weighted * weighted.transpose();
        let ridge = 1.0 + precision.trace() * size as f64 * f64::EPSILON;
        precision.set_diagonal(&precision.diagonal().add_scalar(ridge));
        let cholesky = precision.cholesky().expect("a ridge makes a Gram matrix positive definite");
        let mut root = DMatrix::from_diagonal(&unit);
        cholesky.l_dirty().solve_lower_triangular_unchecked_mut(&mut root);
        Self { mean: prior_mean + cholesky.solve(&pull).component_mul(&unit), root }
    }

    /// The function's mean at each column of `features`.
    pub(crate) fn means(&self, features: &DMatrix<f64>) -> DVector<f64> {
        features.tr_mul(&self.mean)
    }

    /// The function's variance at each column of `features`.
    pub(crate) fn variances(&self, features: &DMatrix<f64>) -> Vec<f64> {
        (&self.root * features).column_iter().map(|loadings| loadings.norm_squared()).collect()
    }

    pub(crate) fn weight_variance(&self, index: usize) -> f64 {
        self.root.column(index).norm_squared()
    }
}

/// The factor `exp(shift · f - precision · f² / 2)` on a function value `f`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Factor {
    pub precision: f64,
    pub shift: f64,
}

impl Factor {
    /// The factor that a noisy reading of the value amounts to.
    pub(crate) fn reading(value: f64, precision: f64) -> Self {
        Self { precision, shift: value * precision }
    }

    /// Multiplies by a power of another factor.
    pub(crate) fn times(self, other: Self, power: f64) -> Self {
        Self {
            precision: self.precision + power * other.precision,
            shift: self.shift + power * other.shift,
        }
    }
}

/// The dot product of two vectors of equal length.
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    DVectorView::from(left).dot(&DVectorView::from(right))
}
