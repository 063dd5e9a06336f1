//! Models that predict a number for each planner from a task's features.
//!
//! All learn from weighted tasks and for all planners at once, which shares most of the work, and
//! all are plain numbers that the portfolio file can hold.
//!
//! That is why they are not smartcore's (0.7). Its trees and forests predict one number and keep
//! their nodes private, so a leaf could neither list its tasks nor be shown as a rule. Its linear
//! models take no weights and refuse fewer tasks than features, it has no perceptron, and its stored
//! models have changed between releases.

mod examples;
mod forest;
mod linear;
mod network;
mod scaling;
mod tree;

use serde::{Deserialize, Serialize};

use self::examples::weighted_mean;
pub(crate) use self::{
    examples::Examples,
    forest::Forest,
    linear::Linear,
    network::Network,
    scaling::Scaling,
    tree::{Condition, Growth, Splits, Tree},
};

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

/// Single precision is plenty for what is stored in bulk, and halves the digits in the file.
fn single(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

pub(crate) fn double(values: &[f32]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

#[cfg(test)]
mod tests;
