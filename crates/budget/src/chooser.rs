//! Spending a budget in batches, each chosen in the light of those before it.

use bdl_runs::Forecast;

use crate::{
    belief::{Belief, Known},
    difficulty::Difficulty,
    outlook,
    purchase::{self, Purchase},
};

/// A batch is expected to cost this share of what has been spent. The first costs one time limit.
const GROWTH: f64 = 0.5;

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
    /// Of its forecasts. Those of planners that are compared must differ.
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
        let known = vec![vec![Known::Nothing; difficulty.points.len()]; contestants.len()];
        Self { difficulty, contestants, known }
    }

    /// The seconds that a run may be allowed, the fewest first. The last is the experiment's limit.
    pub fn limits(&self) -> Vec<f64> {
        purchase::limits().map(|share| share * self.difficulty.time_limit).collect()
    }

    /// Takes in a run, which replaces what was known of its planner on its task.
    pub fn tell(&mut self, planner: usize, task: usize, known: Known) {
        self.known[planner][task] = known;
    }

    /// The next runs. Even if each reaches its limit, they take no more than the seconds that are
    /// `left`. There are none if that is too little, or if all outcomes are known.
    pub fn batch(&self, spent: f64, left: f64) -> Vec<Order> {
        let time_limit = self.difficulty.time_limit;
        let beliefs = self.beliefs();
        let mut purchases = self.purchases(&beliefs);
        let weights = self.weights(&beliefs, &purchases);
        let (mut wanted, mut left) = ((GROWTH * spent / time_limit).max(1.0), left / time_limit);
        let mut bests: Vec<_> = purchases.iter().map(|purchase| purchase.best(left)).collect();
        let mut orders = Vec::new();
        while wanted > 0.0 {
            let offers = bests.iter().zip(&weights).enumerate();
            let weighted = offers.filter_map(|(at, (best, weight))| {
                best.map(|(run, value)| (at, run, weight * value))
            });
            let Some((planner, run, _)) = weighted.max_by(|a, b| a.2.total_cmp(&b.2)) else {
                break;
            };
            if run.limit <= left {
                orders.push(Order { planner, task: run.task, limit: run.limit * time_limit });
                purchases[planner].buy(run);
                (wanted, left) = (wanted - run.cost, left - run.limit);
            } else if !orders.is_empty() {
                // Most runs end early, so the next batch will afford more than the scraps of this one.
                break;
            }
            bests[planner] = purchases[planner].best(left);
        }
        orders
    }

    /// For each planner and task. Where the outcome is known, all draws agree.
    pub fn forecasts(&self) -> Vec<Vec<Forecast>> {
        let beliefs = self.beliefs();
        let planners = beliefs.iter().zip(self.purchases(&beliefs)).enumerate();
        let forecasts = |(at, (belief, purchase)): (usize, _)| {
            outlook::forecasts(
                self.difficulty.time_limit,
                &self.known[at],
                belief,
                purchase,
                self.contestants[at].seed,
            )
        };
        planners.map(forecasts).collect()
    }

    /// Each planner is first fitted alone. What the others then make of a task is one more feature.
    fn beliefs(&self) -> Vec<Belief> {
        let Self { difficulty, known, .. } = self;
        let alone: Vec<Belief> = known.iter().map(|it| Belief::new(difficulty, it)).collect();
        if known.len() == 1 {
            return alone;
        }
        let levels: Vec<Vec<f64>> =
            alone.iter().zip(known).map(|(belief, it)| belief.levels(difficulty, it)).collect();
        let sums: Vec<f64> = (0..difficulty.points.len())
            .map(|task| levels.iter().map(|it| it[task]).sum())
            .collect();
        let together = |(own, known): (&Vec<f64>, &Vec<Known>)| {
            let others =
                sums.iter().zip(own).map(|(sum, own)| (sum - own) / (levels.len() - 1) as f64);
            Belief::new(&difficulty.with_levels(others), known)
        };
        levels.iter().zip(known).map(together).collect()
    }

    fn purchases(&self, beliefs: &[Belief]) -> Vec<Purchase> {
        let shortest = self.contestants.iter().map(|it| f64::from(!it.can_be_cut_short));
        beliefs
            .iter()
            .zip(shortest)
            .map(|(belief, shortest)| Purchase::new(belief, shortest))
            .collect()
    }

    /// What a unit of each planner's variance is worth: more for each rival from which it cannot be
    /// told apart yet.
    fn weights(&self, beliefs: &[Belief], purchases: &[Purchase]) -> Vec<f64> {
        let coverage = |(known, belief): (&Vec<Known>, &Belief)| {
            let solved = known.iter().filter(|it| matches!(it, Known::Solved(_))).count();
            solved as f64 + belief.open.iter().map(|task| belief.chance_solved(task)).sum::<f64>()
        };
        let coverages: Vec<f64> = self.known.iter().zip(beliefs).map(coverage).collect();
        let planners = || coverages.iter().zip(purchases.iter().map(Purchase::variance));
        let weight = |(own, variance): (&f64, f64)| {
            let doubt = |(rival, more): (&f64, f64)| {
                (-0.5 * (own - rival).powi(2) / (variance + more + 1.0)).exp()
            };
            planners().map(doubt).sum()
        };
        planners().map(weight).collect()
    }
}
