//! Many trees, which together say how much each training task resembles a given one.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Examples, Growth, Tree,
    tree::{Soil, grow},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Forest {
    /// By feature: the squared error that its splits removed.
    pub(crate) importance: Vec<f32>,
    /// Each leaf lists the training tasks in it.
    pub(super) trees: Vec<Tree<Vec<u32>>>,
}

impl Forest {
    pub(crate) fn grow(examples: &Examples<'_>, growth: Growth, trees: usize, seed: u64) -> Self {
        let soil = Soil::new(examples);
        let grow_one = |number| {
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            random.set_stream(number as u64);
            grow(&soil, growth, random)
        };
        let (trees, gains): (_, Vec<Vec<f32>>) = (0..trees).into_par_iter().map(grow_one).unzip();
        let of_feature = |feature| gains.iter().map(|gains| gains[feature]).sum();
        Self { importance: (0..examples.features()).map(of_feature).collect(), trees }
    }

    /// The training tasks that share a leaf with this task, and weights that add up to one.
    pub(crate) fn similar(&self, features: &[f64]) -> Vec<(usize, f64)> {
        let mut shares = Vec::new();
        for leaf in self.trees.iter().map(|tree| tree.leaf(features)) {
            let share = 1.0 / (leaf.len() * self.trees.len()) as f64;
            shares.extend(leaf.iter().map(|&task| (task as usize, share)));
        }
        shares.sort_by_key(|&(task, _)| task);
        let total = |same: &[(usize, f64)]| (same[0].0, same.iter().map(|(_, share)| share).sum());
        shares.chunk_by(|a, b| a.0 == b.0).map(total).collect()
    }

    pub(crate) fn fits(&self, features: usize, tasks: usize) -> bool {
        let is_sound =
            |leaf: &Vec<u32>| leaf.iter().max().is_some_and(|&last| (last as usize) < tasks);
        !self.trees.is_empty() && self.trees.iter().all(|tree| tree.fits(features, is_sound))
    }
}
