//! Spending a budget in batches, each chosen in the light of those before it.

use bdl_runs::Forecast;
use itertools::Itertools;

use crate::{
    belief::{Belief, Known, beliefs},
    curve::{LIMITS, limit},
    difficulty::Difficulty,
    outlook,
};

/// Chooses the runs of some planners on the same tasks.
pub struct Chooser {
    difficulty: Difficulty,
    contestants: Vec<Contestant>,
    /// For each planner and task.
    known: Vec<Vec<Known>>,
}

/// What the chooser must know of a planner.
#[derive(Clone, Copy, Debug)]
pub struct Contestant {
    /// Whether a run under a shorter limit is the beginning of the full run. It is not if the
    /// planner is told its limit.
    pub can_be_cut_short: bool,
    /// The seed of its forecasts' random draws. Planners that are compared need different ones.
    pub seed: u64,
}

/// A run to make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    /// Its planner's position.
    pub planner: usize,
    /// Its task's position.
    pub task: usize,
    /// One of [`Chooser::limits`].
    pub limit: f64,
}

impl Chooser {
    /// A chooser for planners that have made no run yet.
    pub fn new(difficulty: Difficulty, contestants: Vec<Contestant>) -> Self {
        let known = vec![vec![Known::Nothing; difficulty.tasks]; contestants.len()];
        Self { difficulty, contestants, known }
    }

    /// The seconds that a run may be allowed, the fewest first. The last is the experiment's limit.
    pub fn limits(&self) -> Vec<f64> {
        (0..LIMITS).map(|at| limit(at) * self.difficulty.time_limit).collect()
    }

    /// Takes in a run, which replaces what was known of its planner on its task.
    pub fn tell(&mut self, planner: usize, task: usize, known: Known) {
        self.known[planner][task] = known;
    }

    /// The next runs. Each planner proposes its best run on each domain, and the better half of
    /// these is taken, as far as their limits add up to at most `left` seconds. There are none if
    /// nothing fits, or if all outcomes are known.
    pub fn batch(&self, left: f64) -> Vec<Order> {
        let time_limit = self.difficulty.time_limit;
        let beliefs = self.known.iter().map(|known| beliefs(&self.difficulty, known)).collect_vec();
        let mut left = left / time_limit;
        let mut candidates = Vec::new();
        for (planner, (beliefs, weight)) in beliefs.iter().zip(self.weights(&beliefs)).enumerate() {
            // As a share of the time limit.
            let shortest = if self.contestants[planner].can_be_cut_short { 0.0 } else { 1.0 };
            candidates.extend(
                beliefs
                    .iter()
                    .filter_map(|belief| belief.best(shortest, left))
                    .map(|candidate| (weight * candidate.value, planner, candidate)),
            );
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        candidates.truncate(candidates.len().div_ceil(2));
        // Most runs end early, so the next batch will afford more than the scraps of this one.
        let affordable = candidates.into_iter().take_while(|(.., candidate)| {
            left -= candidate.limit;
            left >= 0.0
        });
        affordable
            .map(|(_, planner, candidate)| Order {
                planner,
                task: candidate.task,
                limit: candidate.limit * time_limit,
            })
            .collect()
    }

    /// For each planner and task. Where the outcome is known, all draws agree.
    pub fn forecasts(&self) -> Vec<Vec<Forecast>> {
        let forecasts = |(known, contestant): (&Vec<Known>, &Contestant)| {
            outlook::forecasts(
                self.difficulty.time_limit,
                known,
                &beliefs(&self.difficulty, known),
                contestant.seed,
            )
        };
        self.known.iter().zip(&self.contestants).map(forecasts).collect()
    }

    /// What a unit of each planner's variance is worth: more for each rival from which it cannot be
    /// told apart yet.
    fn weights(&self, beliefs: &[Vec<Belief>]) -> Vec<f64> {
        if beliefs.len() == 1 {
            return vec![1.0];
        }
        let moments = |(known, beliefs): (&Vec<Known>, &Vec<Belief>)| {
            let solved = known.iter().filter(|it| matches!(it, Known::Solved(_))).count() as f64;
            beliefs
                .iter()
                .map(Belief::moments)
                .fold((solved, 0.0), |sum, own| (sum.0 + own.0, sum.1 + own.1))
        };
        let planners = self.known.iter().zip(beliefs).map(moments).collect_vec();
        let weight = |(own, variance): &(f64, f64)| {
            planners
                .iter()
                .map(|(rival, more)| (-0.5 * (own - rival).powi(2) / (variance + more + 1.0)).exp())
                .sum()
        };
        planners.iter().map(weight).collect()
    }
}
