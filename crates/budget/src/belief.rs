//! What one planner's runs say of its frontiers and curves.

use itertools::Itertools;

use crate::{
    curve::{CURVES, Chances, Curve, FRONTIERS, LIMITS, limit},
    difficulty::{Difficulty, Domain, Frontiers},
};

/// The passes in which the domains teach each other which curves and sources fit the planner.
const PASSES: usize = 4;
/// Before any run, all curves and all sources are equally likely. That weighs as much as so many domains.
const PRIOR_WEIGHT: f64 = 4.0;
/// Hypotheses that are so much less likely than the likeliest are dropped.
const NEGLIGIBLE: f64 = 1e-3;
/// No run is impossible, since a planner may crash on any task.
const LEAST_CHANCE: f64 = 1e-3;

/// What is known of one planner on one task.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Known {
    /// It has not run.
    #[default]
    Nothing,
    /// It was cut off after so many seconds, under a limit shorter than the experiment's.
    SlowerThan(f64),
    /// It found a plan after so many seconds.
    Solved(f64),
    /// It finds none under the experiment's limits, for whatever reason.
    Unsolved,
}

/// What is believed of one planner's curve and frontier on one domain.
pub(crate) struct Belief {
    pub hypotheses: Vec<Hypothesis>,
    /// The tasks whose outcome is not known.
    pub open: Vec<OpenTask>,
}

#[derive(Clone, Copy)]
pub(crate) struct Hypothesis {
    pub weight: f64,
    /// How many of the open tasks it expects to be solved.
    pub solved: f64,
    curve: &'static Curve,
    frontier: usize,
}

pub(crate) struct OpenTask {
    pub task: usize,
    place: usize,
    /// So many of the limits are known to be too short.
    pub passed: usize,
}

impl Hypothesis {
    /// With its frontier so many places further on.
    pub(crate) fn shifted(self, places: isize) -> Self {
        Self { frontier: self.frontier.saturating_add_signed(places).min(FRONTIERS - 1), ..self }
    }

    /// Given that the task's earlier runs were cut off.
    #[inline]
    pub(crate) fn chances(&self, task: &OpenTask) -> Chances {
        let chances = self.curve.at(task.place, self.frontier);
        let Some(before) = task.passed.checked_sub(1).map(|at| chances[at]) else {
            return *chances;
        };
        let scale = 1.0 / (1.0 - before + LEAST_CHANCE);
        chances.map(|chance| (chance - before).max(0.0) * scale)
    }
}

/// One belief for each domain.
pub(crate) fn beliefs(difficulty: &Difficulty, known: &[Known]) -> Vec<Belief> {
    let domains = &difficulty.domains;
    let passed = |task: usize| match known[task] {
        Known::Nothing => 0,
        Known::SlowerThan(seconds) => {
            (0..LIMITS - 1).filter(|&at| limit(at) * difficulty.time_limit <= seconds).count()
        }
        Known::Solved(seconds) => {
            (0..LIMITS - 1).filter(|&at| limit(at) * difficulty.time_limit < seconds).count()
        }
        Known::Unsolved => LIMITS,
    };
    let likelihoods = domains.iter().map(|domain| likelihood(domain, known, passed)).collect_vec();
    let sources = domains[0].sources.len();
    let (mut curves, mut source_weights) = (vec![1.0; CURVES.len()], vec![1.0; sources]);
    for _ in 0..PASSES {
        let mut next_curves = vec![PRIOR_WEIGHT / CURVES.len() as f64; CURVES.len()];
        let mut next_weights = vec![PRIOR_WEIGHT / sources as f64; sources];
        for (domain, likelihood) in domains.iter().zip(&likelihoods) {
            let prior = mixture(domain, &source_weights);
            let by_curve = likelihood
                .iter()
                .zip(&curves)
                .map(|(row, weight)| weight * dot(row, &prior))
                .collect_vec();
            add_shares(&mut next_curves, &by_curve);
            let by_frontier = weighted_sum(likelihood, &curves);
            add_shares(
                &mut next_weights,
                &domain
                    .sources
                    .iter()
                    .zip(&source_weights)
                    .map(|(source, weight)| weight * dot(source, &by_frontier))
                    .collect_vec(),
            );
        }
        (curves, source_weights) = (next_curves, next_weights);
    }

    let belief = |(domain, likelihood): (&Domain, Vec<Frontiers>)| {
        let open = domain
            .tasks
            .iter()
            .filter(|(task, _)| matches!(known[*task], Known::Nothing | Known::SlowerThan(_)));
        let open =
            open.map(|&(task, place)| OpenTask { task, place, passed: passed(task) }).collect_vec();
        let prior = mixture(domain, &source_weights);
        let all = CURVES.iter().zip(&likelihood).zip(&curves).flat_map(|((curve, row), weight)| {
            (0..FRONTIERS).map(move |frontier| Hypothesis {
                weight: weight * prior[frontier] * row[frontier],
                solved: 0.0,
                curve,
                frontier,
            })
        });
        let least = NEGLIGIBLE * all.clone().map(|it| it.weight).fold(0.0, f64::max);
        let mut hypotheses = all.filter(|it| it.weight >= least).collect_vec();
        let sum: f64 = hypotheses.iter().map(|it| it.weight).sum();
        for it in &mut hypotheses {
            (it.weight, it.solved) =
                (it.weight / sum, open.iter().map(|task| it.chances(task)[LIMITS - 1]).sum());
        }
        Belief { hypotheses, open }
    };
    domains.iter().zip(likelihoods).map(belief).collect()
}

/// The likelihood of the domain's runs under each curve and frontier, up to a common factor.
fn likelihood(domain: &Domain, known: &[Known], passed: impl Fn(usize) -> usize) -> Vec<Frontiers> {
    let (mut all, mut largest) = (vec![[1.0; FRONTIERS]; CURVES.len()], 1.0);
    for &(task, place) in domain.tasks.iter().filter(|(task, _)| known[*task] != Known::Nothing) {
        let (passed, is_solved) = (passed(task), matches!(known[task], Known::Solved(_)));
        // A long product would round to 0.
        let scale = 1.0 / std::mem::take(&mut largest);
        for (curve, row) in CURVES.iter().zip(&mut all) {
            for (frontier, product) in row.iter_mut().enumerate() {
                let chances = curve.at(place, frontier);
                let before = passed.checked_sub(1).map_or(0.0, |at| chances[at]);
                *product *=
                    scale * (if is_solved { chances[passed] } else { 1.0 } - before + LEAST_CHANCE);
                largest = product.max(largest);
            }
        }
    }
    all
}

fn mixture(domain: &Domain, source_weights: &[f64]) -> Frontiers {
    weighted_sum(&domain.sources, source_weights)
}

fn weighted_sum(rows: &[Frontiers], weights: &[f64]) -> Frontiers {
    rows.iter().zip(weights).fold([0.0; FRONTIERS], |sum, (row, weight)| {
        std::array::from_fn(|at| sum[at] + weight * row[at])
    })
}

fn dot(a: &Frontiers, b: &Frontiers) -> f64 {
    bdl_model::dot(a, b)
}

fn add_shares(counts: &mut [f64], weights: &[f64]) {
    let sum: f64 = weights.iter().sum();
    counts.iter_mut().zip(weights).for_each(|(count, weight)| *count += weight / sum);
}
