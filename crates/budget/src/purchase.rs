//! Which of one planner's runs take most variance out of its coverage, per second.

use bdl_model::{Normal, dot};
use bdl_scaling::INTERVAL_DEVIATIONS;

use crate::{
    belief::{Belief, OpenTask},
    difficulty::LOWEST_LEVEL,
};

/// A run's limit is the experiment's, divided by a power of this. With few limits, a later command
/// finds the runs of an earlier one in the store.
const LIMIT_STEP: f64 = 3.0;
const LIMITS: usize = 6;

/// The limits that a run may have, in time limits, the shortest first.
pub(crate) fn limits() -> impl Iterator<Item = f64> {
    (0..LIMITS as i32).rev().map(|power| LIMIT_STEP.powi(-power))
}

/// The runs that one planner could make, in the light of those that were bought so far.
pub(crate) struct Purchase {
    offers: Vec<Offers>,
    /// How the coverage depends on the independent variables behind the trend.
    coverage_loadings: Vec<f64>,
    /// The part of the coverage's variance that is the luck of single tasks.
    luck: f64,
}

/// Those on one task.
struct Offers {
    task: usize,
    loadings: Vec<f64>,
    noise: f64,
    runs: Vec<Offer>,
}

/// One run. Times are in time limits.
#[derive(Clone, Copy)]
pub(crate) struct Offer {
    pub task: usize,
    pub limit: f64,
    /// What it is expected to take.
    pub cost: f64,
    /// The variance that it takes out of its own task's being solved.
    own_gain: f64,
    /// The share of a level's information that is left by the limit and by what was known.
    information: f64,
}

impl Purchase {
    /// No run has a limit under the `shortest`.
    pub(crate) fn new(belief: &Belief, shortest: f64) -> Self {
        const NUDGE: f64 = 0.01;
        let (mut coverage_loadings, mut luck) = (vec![0.0; belief.fit.trend.mean().len()], 0.0);
        for task in &belief.open {
            let chance = belief.chance_solved(task);
            let nudged = Normal::new(task.trend.mean + NUDGE, task.trend.deviation);
            let slope = (chance - belief.chance_below(0.0, task, nudged)) / NUDGE;
            coverage_loadings
                .iter_mut()
                .zip(&task.loadings)
                .for_each(|(sum, own)| *sum += slope * own);
            luck += chance * (1.0 - chance);
        }
        Self {
            offers: belief.open.iter().map(|task| Offers::new(belief, task, shortest)).collect(),
            coverage_loadings,
            luck,
        }
    }

    /// That of the coverage, once the runs that were bought have ended.
    pub(crate) fn variance(&self) -> f64 {
        dot(&self.coverage_loadings, &self.coverage_loadings) + self.luck.max(0.0)
    }

    /// The run on each open task under the full limit.
    pub(crate) fn full_runs(&self) -> impl Iterator<Item = Offer> {
        self.offers.iter().filter_map(|it| it.runs.last().copied())
    }

    /// The best run whose limit is at most this, with the variance that it removes per cost.
    pub(crate) fn best(&self, longest: f64) -> Option<(Offer, f64)> {
        let mut best: Option<(Offer, f64)> = None;
        for Offers { loadings, noise, runs, .. } in &self.offers {
            let shared = dot(loadings, &self.coverage_loadings).powi(2)
                / (dot(loadings, loadings) + noise * noise);
            for &run in runs.iter().take_while(|run| run.limit <= longest) {
                let value =
                    ((shared * run.information).sqrt() + run.own_gain.sqrt()).powi(2) / run.cost;
                if best.is_none_or(|(_, best)| value > best) {
                    best = Some((run, value));
                }
            }
        }
        best
    }

    /// Counts on a run, so that the next is chosen in its light. A Gaussian belief narrows by an
    /// amount that does not depend on the result.
    pub(crate) fn buy(&mut self, run: Offer) {
        let at = self.offers.iter().position(|it| it.task == run.task).expect("it was offered");
        let Offers { loadings: bought, noise, .. } = self.offers.swap_remove(at);
        let variance = dot(&bought, &bought);
        let learned = run.information * variance / (variance + noise * noise);
        let shrinking = (1.0 - (1.0 - learned).sqrt()) / variance;
        let all =
            self.offers.iter_mut().map(|it| &mut it.loadings).chain([&mut self.coverage_loadings]);
        for loadings in all {
            let factor = shrinking * dot(loadings, &bought);
            loadings.iter_mut().zip(&bought).for_each(|(own, bought)| *own -= factor * bought);
        }
        self.luck -= run.own_gain;
    }
}

impl Offers {
    fn new(belief: &Belief, task: &OpenTask, shortest: f64) -> Self {
        let chance = belief.chance_solved(task);
        let noise = task.noise * belief.fit.shape.quantile(0.9) / INTERVAL_DEVIATIONS;
        let level = Normal::new(task.trend.mean, task.trend.deviation.hypot(noise));
        let information =
            |limit: f64| level.information_between(LOWEST_LEVEL, limit.max(LOWEST_LEVEL));
        let (mut runs, mut ended_before, mut cost_if_ended) = (Vec::new(), 0.0, 0.0);
        // A run that has just been cut off may have gone a little past its limit, or stopped short of it.
        let is_new = |limit: &f64| limit.ln() > task.bound + 0.5 * LIMIT_STEP.ln() || *limit == 1.0;
        for limit in limits().filter(|&limit| limit >= shortest).filter(is_new) {
            let ended = belief.chance_below(limit.ln(), task, task.trend);
            cost_if_ended += (ended - ended_before) * limit / LIMIT_STEP.sqrt();
            ended_before = ended;
            let chance_left = if ended < 1.0 { (chance - ended) / (1.0 - ended) } else { 0.0 };
            runs.push(Offer {
                task: task.task,
                limit,
                cost: cost_if_ended + (1.0 - ended) * limit + crate::difficulty::x("OVER", 0.0),
                own_gain: ended * (1.0 - chance).powi(2)
                    + (1.0 - ended) * (chance - chance_left).powi(2),
                information: (information(limit.ln()) - information(task.bound)).max(0.0),
            });
        }
        Self { task: task.task, loadings: task.loadings.clone(), noise, runs }
    }
}
