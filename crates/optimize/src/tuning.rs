//! The constants of the default method.

use serde::{Deserialize, Serialize};

/// How the default method searches, and which runs it buys. `cargo xtask bench ablation` measures
/// what each constant is worth.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuning {
    /// A round buys runs for this share of what has been spent, or for a cluster up to all of it.
    pub growth: f64,
    /// So many sequences are climbed at the start, and runs aim at so many of the best.
    pub targets: usize,
    /// Runs also aim at the best sequence under each of so many draws from the posterior (Thompson
    /// sampling). That sends some to regions that might be better than they seem.
    pub thompson_draws: usize,
    /// The sequences that a search keeps.
    pub population: usize,
    /// The generations of each search between rounds.
    pub generations: usize,
    /// Those of each of the two last searches.
    pub last_generations: usize,
    /// The blocks of posterior samples in which they score a sequence, where other searches take
    /// one. The ranking takes the square of this.
    pub last_blocks: usize,
    /// The sequences that are kept of each kind that a set may need.
    pub per_niche: usize,
    /// What a sequence costs more than its penalty if it is sure to fail the gates.
    pub gate_cost: f64,
    /// The same for the square of the levels by which its last task is short of being out of reach.
    /// It is small, and only decides among sequences whose tasks are all too easy for the penalty.
    pub shortfall_cost: f64,
    /// The same for each parameter that could grow but is at most 1, as with a single truck. Such a
    /// corner of the space switches off a part of the domain.
    pub corner_cost: f64,
    /// An error in a task's level matters less where seeds scatter more, but only beyond this variance.
    pub tolerance: f64,
    /// Generating a task is not charged, but it is not free: it counts as this share of the floor.
    pub overhead: f64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            growth: 0.3,
            targets: 8,
            thompson_draws: 8,
            population: 24,
            generations: 8,
            last_generations: 16,
            last_blocks: 4,
            per_niche: 2,
            gate_cost: 5.0,
            shortfall_cost: 0.002,
            corner_cost: 1.0,
            tolerance: 0.4,
            overhead: 0.25,
        }
    }
}
