//! What a model learns from.

/// Labelled tasks, of which there is at least one.
pub(crate) struct Examples<'a> {
    /// By task, then by feature.
    pub(crate) inputs: Vec<&'a [f64]>,
    /// By task, then by planner.
    pub(crate) labels: Vec<Vec<f64>>,
    /// By task. All are above zero.
    pub(crate) weights: Vec<f64>,
}

impl Examples<'_> {
    pub(super) fn features(&self) -> usize {
        self.inputs[0].len()
    }

    pub(super) fn planners(&self) -> usize {
        self.labels[0].len()
    }
}

/// The mean of some rows, which are given by their numbers and weights.
pub(super) fn weighted_mean<T: Copy + Into<f64>>(
    weights: impl IntoIterator<Item = (usize, f64)>,
    rows: &[Vec<T>],
) -> Vec<f64> {
    let (mut sums, mut total) = (vec![0.0; rows[0].len()], 0.0);
    for (row, weight) in weights {
        sums.iter_mut().zip(&rows[row]).for_each(|(sum, &value)| *sum += weight * value.into());
        total += weight;
    }
    sums.into_iter().map(|sum| sum / total).collect()
}
