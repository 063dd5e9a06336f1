//! What one more run would teach.

/// The covariance of the belief about some quantities, one for each task, and how much each of them matters.
///
/// Under a Gaussian belief, a run shrinks the covariances by an amount that does not depend on its
/// result. So a batch of runs can be planned one by one, each in the light of those before it.
pub struct Covariance {
    covariances: Vec<Vec<f64>>,
    weights: Vec<f64>,
}

impl Covariance {
    /// `weights` says how much each quantity matters.
    pub fn new(weights: Vec<f64>, covariance: impl Fn(usize, usize) -> f64) -> Self {
        let row = |x| (0..weights.len()).map(|y| covariance(x, y)).collect();
        Self { covariances: (0..weights.len()).map(row).collect(), weights }
    }

    /// That of one task.
    pub fn variance(&self, task: usize) -> f64 {
        self.covariances[task][task].max(0.0)
    }

    /// The fall in the weighted sum of variances from a run on `task`. Its `precision` is one over
    /// the variance of its result about the present mean.
    pub fn gain(&self, task: usize, precision: f64) -> f64 {
        let terms = self.covariances[task].iter().zip(&self.weights);
        precision * terms.map(|(shared, weight)| weight * shared * shared).sum::<f64>()
    }

    /// Counts on such a run.
    pub fn expect(&mut self, task: usize, precision: f64) {
        let shared = self.covariances[task].clone();
        for (row, own) in self.covariances.iter_mut().zip(&shared) {
            let factor = precision * own;
            row.iter_mut().zip(&shared).for_each(|(entry, other)| *entry -= factor * other);
        }
    }
}
