//! Models that predict a number for each planner from a task's features.
//!
//! All learn from weighted tasks and for all planners at once, which shares most of the work, and
//! all are plain numbers that the portfolio file can hold.
//!
//! That is why they are not smartcore's (0.7). Its trees and forests predict one number and keep
//! their nodes private, so a leaf could neither list its tasks nor be shown as a rule. Its linear
//! models take no weights and refuse fewer tasks than features, it has no perceptron, and its stored
//! models have changed between releases.

mod forest;
mod linear;
mod network;
mod scaling;
mod tree;

use serde::{Deserialize, Serialize};

pub(crate) use self::{
    forest::Forest,
    linear::Linear,
    network::Network,
    scaling::Scaling,
    tree::{Condition, Growth, Splits, Tree},
};

/// What a model learns from. There is at least one task.
pub(crate) struct Examples<'a> {
    /// By task, then by feature.
    pub(crate) inputs: Vec<&'a [f64]>,
    /// By task, then by planner.
    pub(crate) labels: Vec<Vec<f64>>,
    /// By task. All are above zero.
    pub(crate) weights: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Model {
    Linear(Linear),
    /// Each leaf holds the prediction.
    Tree {
        tree: Tree<Vec<f32>>,
        importance: Vec<f32>,
    },
    /// The prediction is the mean of the labels of similar tasks.
    Forest {
        forest: Forest,
        labels: Vec<Vec<f32>>,
    },
    Network(Network),
}

impl Model {
    pub(crate) fn tree(examples: &Examples<'_>, growth: Growth, seed: u64) -> Self {
        let Forest { mut trees, importance } = Forest::grow(examples, growth, 1, seed);
        let mean = |tasks: Vec<u32>| {
            let weighted =
                tasks.iter().map(|&task| (task as usize, examples.weights[task as usize]));
            single(&weighted_mean(weighted, &examples.labels))
        };
        Self::Tree { tree: trees.remove(0).map(mean), importance }
    }

    pub(crate) fn forest(examples: &Examples<'_>, growth: Growth, trees: usize, seed: u64) -> Self {
        let labels = examples.labels.iter().map(|labels| single(labels)).collect();
        Self::Forest { forest: Forest::grow(examples, growth, trees, seed), labels }
    }

    /// A number for each planner.
    pub(crate) fn predict(&self, features: &[f64]) -> Vec<f64> {
        match self {
            Self::Linear(linear) => linear.predict(features),
            Self::Tree { tree, .. } => double(tree.leaf(features)),
            Self::Forest { forest, labels } => weighted_mean(forest.similar(features), labels),
            Self::Network(network) => network.predict(features),
        }
    }

    /// How much each feature matters, in a unit of the model's own.
    pub(crate) fn importance(&self, features: usize) -> Vec<f64> {
        match self {
            Self::Linear(linear) => linear.importance(),
            Self::Tree { importance, .. }
            | Self::Forest { forest: Forest { importance, .. }, .. } => double(importance),
            Self::Network(network) => network.importance(features),
        }
    }

    pub(crate) fn fits(&self, features: usize, planners: usize) -> bool {
        match self {
            Self::Linear(linear) => linear.fits(features, planners),
            Self::Tree { tree, .. } => tree.fits(features, |leaf| leaf.len() == planners),
            Self::Forest { forest, labels } => {
                forest.fits(features, labels.len())
                    && labels.iter().all(|row| row.len() == planners)
            }
            Self::Network(network) => network.fits(features, planners),
        }
    }
}

impl Examples<'_> {
    fn features(&self) -> usize {
        self.inputs[0].len()
    }

    fn planners(&self) -> usize {
        self.labels[0].len()
    }
}

/// The mean of some rows, which are given by their numbers and weights.
fn weighted_mean<T: Copy + Into<f64>>(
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

/// Single precision is plenty for what is stored in bulk, and halves the digits in the file.
fn single(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

pub(crate) fn double(values: &[f32]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

#[cfg(test)]
mod tests;
