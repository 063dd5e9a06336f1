//! A task's features, as a portfolio sees them.

use serde::{Deserialize, Serialize};

/// What a portfolio may know about a task.
#[derive(Clone, Copy, Debug)]
pub struct TaskFeatures<'a> {
    /// The name of its domain, as in the results.
    pub domain: &'a str,
    /// In the order of [`Portfolio::feature_names`](crate::Portfolio::feature_names). Empty if none is known.
    pub features: &'a [Option<f64>],
}

/// What the training saw of a feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Feature {
    pub(crate) name: String,
    pub(crate) least: f64,
    /// It stands in for a missing value.
    pub(crate) median: f64,
    pub(crate) most: f64,
}

/// A task's features, with the median for each that is missing.
pub(crate) fn complete(features: &[Feature], values: &[Option<f64>]) -> Vec<f64> {
    features.iter().zip(values).map(|(feature, value)| value.unwrap_or(feature.median)).collect()
}
