//! An upper bound on what any allotment can earn, by Lagrangian relaxation.
//!
//! Put a price on each task, and let every planner earn what its worth exceeds the price by, as if
//! no other planner solved the task. Those earnings plus all prices are at least the true worth.
//! Planners then compete only for time, which is a knapsack, and good prices make the bound as
//! tight as that of the linear program. One evaluation is a single pass over the demands.

use super::{Allotment, Demands};

/// The weight of the latest knapsack in the averages. Averaging keeps the prices from zigzagging,
/// and yields a fractional allotment to branch on (Barahona and Anbil's volume algorithm).
const RECENCY: f64 = 0.15;

/// The best bound found, with what is needed to narrow the search.
pub(super) struct Relaxation {
    pub(super) bound: f64,
    pub(super) prices: Vec<f64>,
    /// What one more step would add to the bound.
    step_price: f64,
    /// The whole part of the knapsack's solution, which fits the budget.
    pub(super) rounded: Allotment,
    /// For each planner, the mean and variance of its steps over recent knapsacks.
    pub(super) shares: Vec<(f64, f64)>,
    /// The knapsacks that were solved.
    pub(super) rounds: usize,
}

/// Improves `prices` for at most so many `rounds`, or until the bound is below `goal`.
pub(super) fn relax(
    demands: &Demands,
    budget: u32,
    mut prices: Vec<f64>,
    goal: f64,
    rounds: usize,
) -> Relaxation {
    let ceilings = demands.earnings(&Allotment(vec![budget; demands.planners()]));
    prices.iter_mut().zip(&ceilings).for_each(|(price, &most)| *price = price.clamp(0.0, most));
    let mut knapsack = Knapsack::default();
    let mut best = Relaxation {
        bound: f64::INFINITY,
        prices: prices.clone(),
        step_price: 0.0,
        rounded: Allotment::none(demands.planners()),
        shares: vec![(0.0, 0.0); demands.planners()],
        rounds: 0,
    };
    // How far each task falls short of being solved exactly once.
    let mut shortfalls = vec![0.0; demands.tasks];
    let mut boldness = 0.5;
    while best.rounds < rounds {
        let bound = prices.iter().sum::<f64>() + knapsack.solve(demands, budget, &prices);
        let recency = RECENCY.max(1.0 / (best.rounds + 1) as f64);
        shortfalls.iter_mut().for_each(|shortfall| *shortfall += recency * (1.0 - *shortfall));
        for (planner, steps, part) in knapsack.choices() {
            for demand in demands.within(planner, steps) {
                let task = demand.task as usize;
                shortfalls[task] -= recency * part * f64::from(demand.worth >= prices[task]);
            }
        }
        best.average_shares(&knapsack, recency);
        best.rounds += 1;
        if bound < best.bound {
            (best.bound, best.step_price) = (bound, knapsack.step_price);
            best.prices.clone_from(&prices);
            best.rounded.0.clone_from(&knapsack.whole);
            boldness = f64::min(boldness * 1.2, 2.0);
        } else {
            boldness *= 0.93;
        }

        let movable = |task: usize| match shortfalls[task] {
            shortfall if shortfall > 0.0 && best.prices[task] <= 0.0 => 0.0,
            shortfall if shortfall < 0.0 && best.prices[task] >= ceilings[task] => 0.0,
            shortfall => shortfall,
        };
        let norm: f64 = (0..demands.tasks).map(|task| movable(task).powi(2)).sum();
        if best.bound < goal || norm == 0.0 {
            break;
        }
        // Aiming a little below the goal keeps the steps from vanishing just above it.
        let length = boldness * (best.bound - goal + 0.5) / norm;
        for (task, price) in prices.iter_mut().enumerate() {
            *price = (best.prices[task] - length * shortfalls[task]).clamp(0.0, ceilings[task]);
        }
    }
    best
}

impl Relaxation {
    /// The fewest and most steps that a planner can have in an allotment that reaches `goal`.
    pub(super) fn viable_steps(&self, demands: &Demands, planner: usize, goal: f64) -> (u32, u32) {
        let mut gain = 0.0;
        let mut profits = vec![(0, 0.0)];
        profits.extend(demands.by_planner[planner].iter().map(|demand| {
            gain += demand.gain(&self.prices);
            (demand.steps, gain - self.step_price * f64::from(demand.steps))
        }));
        let most = profits.iter().map(|&(_, profit)| profit).fold(0.0, f64::max);
        profits.retain(|&(_, profit)| most - profit <= self.bound - goal);
        (profits[0].0, profits[profits.len() - 1].0)
    }

    fn average_shares(&mut self, knapsack: &Knapsack, recency: f64) {
        for (mean, variance) in &mut self.shares {
            (*mean, *variance) =
                (*mean * (1.0 - recency), (*variance + mean.powi(2)) * (1.0 - recency));
        }
        for (planner, steps, part) in knapsack.choices() {
            self.shares[planner].0 += recency * part * f64::from(steps);
            self.shares[planner].1 += recency * part * f64::from(steps).powi(2);
        }
        self.shares.iter_mut().for_each(|(mean, variance)| *variance -= mean.powi(2));
    }
}

/// The fractional knapsack in which each planner takes one number of steps.
#[derive(Default)]
struct Knapsack {
    whole: Vec<u32>,
    /// The extension that did not fit, and the part of it that did.
    split: Option<(Extension, f64)>,
    step_price: f64,
    extensions: Vec<Extension>,
}

/// An edge of the concave hull of a planner's gain over its steps.
#[derive(Clone, Copy)]
struct Extension {
    planner: usize,
    to: u32,
    rate: f64,
}

impl Knapsack {
    fn solve(&mut self, demands: &Demands, budget: u32, prices: &[f64]) -> f64 {
        self.extensions.clear();
        let mut hull: Vec<(f64, f64)> = Vec::new();
        for (planner, demands) in demands.by_planner.iter().enumerate() {
            hull.clear();
            hull.push((0.0, 0.0));
            let mut total = 0.0;
            for demand in demands {
                let gain = demand.gain(prices);
                if gain > 0.0 {
                    total += gain;
                    let steps = f64::from(demand.steps);
                    while let [.., a, b] = hull[..]
                        && (b.1 - a.1) * (steps - b.0) <= (total - b.1) * (b.0 - a.0)
                    {
                        hull.pop();
                    }
                    hull.push((steps, total));
                }
            }
            self.extensions.extend(hull.array_windows().map(|[a, b]| Extension {
                planner,
                to: b.0 as u32,
                rate: (b.1 - a.1) / (b.0 - a.0),
            }));
        }
        self.extensions.sort_by(|a, b| b.rate.total_cmp(&a.rate));

        self.whole.clear();
        self.whole.resize(demands.planners(), 0);
        (self.split, self.step_price) = (None, 0.0);
        let (mut left, mut gain) = (budget, 0.0);
        for &extension in &self.extensions {
            let added = extension.to.saturating_sub(self.whole[extension.planner]);
            gain += extension.rate * f64::from(added.min(left));
            if added > left {
                self.split = Some((extension, f64::from(left) / f64::from(added)));
                self.step_price = extension.rate;
                break;
            }
            self.whole[extension.planner] += added;
            left -= added;
        }
        gain
    }

    /// Planners, their steps, and the weight of that choice: 1, except for the one that is split.
    fn choices(&self) -> impl Iterator<Item = (usize, u32, f64)> {
        let longer = self.split.map(|(extension, part)| (extension.planner, extension.to, part));
        let whole = self.whole.iter().enumerate().map(move |(planner, &steps)| match longer {
            Some((split, _, part)) if split == planner => (planner, steps, 1.0 - part),
            _ => (planner, steps, 1.0),
        });
        whole.chain(longer)
    }
}
