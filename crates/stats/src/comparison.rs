//! All that can be said about two planners, in each domain and overall.

use std::ops::Range;

use bdl_runs::Results;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Clock, Contrasts, Duel, Estimate, Lead, Tests, Verdict,
    duel::{correct, only_solved_by, paired_tasks},
    scaling::{Bee, Fit, Observation, Obstacle, doubt},
};

/// Planner A against planner B.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// A's name.
    pub a: String,
    /// B's name.
    pub b: String,
    /// How often A was run on a task, and how often B was.
    pub repetitions: [Repetitions; 2],
    /// On all tasks together.
    #[serde(flatten)]
    pub overall: Finding,
    /// In the order of the table's domains. Verdicts are corrected for their number.
    pub domains: Vec<Finding>,
    /// The tasks that only A solves, as `domain:problem`.
    pub won: Vec<String>,
    /// Those that only B solves.
    pub lost: Vec<String>,
    /// For the caller to fill, with the attributes that were asked for.
    pub attributes: Vec<Contrasts>,
    /// If a budget has left runs out, this takes the place of all else, which then rests on no task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forecast: Option<Lead>,
}

/// How often a planner was run on each of the tasks that are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Repetitions {
    /// On the task with the fewest runs.
    pub fewest: usize,
    /// On the task with the most.
    pub most: usize,
}

/// The comparison on one domain, or on all.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    /// None for all domains together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub domain: Option<String>,
    /// Coverage, speed and cost.
    #[serde(flatten)]
    pub duel: Duel,
    /// Growth with size.
    pub scaling: Scaling,
    /// The textbook tests.
    pub tests: Tests,
}

/// Whose time grows more slowly.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scaling {
    /// By the Bayesian model.
    pub verdict: Verdict,
    /// Over several domains: that the mean of `relative_lead` favours A.
    pub probability_a_scales_better: Option<f64>,
    /// B's `k` less A's, as a share of their mean; over several domains, the mean of that.
    pub relative_lead: Option<Estimate>,
    /// Why there is no probability.
    pub obstacle: Option<Obstacle>,
    /// The fit, for a single domain.
    pub model: Option<Fit>,
    /// The published method, for a single domain.
    pub bee: Option<Bee>,
}

impl Comparison {
    /// Compares two columns of a table. The result does not depend on the number of threads.
    pub fn new(results: &Results, planners: [usize; 2]) -> Self {
        let clock = &Clock::of(results);
        let finding = |domain, tasks: Range<usize>, scaling| {
            let duel = Duel::new(results, clock, tasks.clone(), planners);
            let tests = Tests::new(results, clock, tasks, planners, &duel);
            Finding { domain, duel, scaling, tests }
        };
        let mut domains: Vec<Finding> = (results.domains().par_iter())
            .map(|domain| {
                let tasks = observations(results, clock, domain.tasks.clone(), planners);
                let scaling = Scaling::of_domain(&tasks, seed_of(&domain.name));
                finding(Some(domain.name.clone()), domain.tasks.clone(), scaling)
            })
            .collect();
        let overall = finding(None, results.all_tasks(), Scaling::over(&domains));

        Duel::correct(domains.iter_mut().map(|finding| &mut finding.duel));
        let scalings = domains.iter_mut().map(|finding| &mut finding.scaling);
        correct(
            scalings.filter_map(|s| Some((s.model.as_ref()?.doubt(), &mut s.verdict))).collect(),
        );
        Tests::correct(domains.iter_mut().map(|finding| &mut finding.tests));

        let [a, b] = planners.map(|planner| results.planners()[planner].name.clone());
        let repetitions = planners.map(|planner| {
            let tasks = paired_tasks(results, results.all_tasks(), planners);
            let counts = tasks.map(|task| results.repetitions(task, planner).len());
            let (fewest, most) = counts.minmax().into_option().unwrap_or_default();
            Repetitions { fewest, most }
        });
        let [won, lost] = [planners, [planners[1], planners[0]]].map(|pair| {
            only_solved_by(results, pair).map(|task| results.task_name(task)).collect()
        });
        let forecast =
            results.is_budgeted().then(|| Lead::new(results, results.all_tasks(), planners));
        Self { a, b, repetitions, overall, domains, won, lost, attributes: Vec::new(), forecast }
    }
}

/// The tasks of known size on which both planners were run.
fn observations(
    results: &Results,
    clock: &Clock,
    tasks: Range<usize>,
    planners: [usize; 2],
) -> Vec<Observation> {
    let observation = |task: usize| {
        let size = results.tasks()[task].size?;
        Some(Observation {
            size,
            times: clock.matched(results, task, planners).map(|time| clock.positive(time)),
        })
    };
    paired_tasks(results, tasks, planners).filter_map(observation).collect()
}

/// By name, so that a domain's result stays the same when others are left out.
fn seed_of(name: &str) -> u64 {
    name.bytes().fold(0, |seed, byte| seed.wrapping_mul(131).wrapping_add(byte.into()))
}

impl Scaling {
    fn blocked(obstacle: Obstacle) -> Self {
        Self {
            verdict: Verdict::CannotTell,
            probability_a_scales_better: None,
            relative_lead: None,
            obstacle: Some(obstacle),
            model: None,
            bee: None,
        }
    }

    fn of_domain(tasks: &[Observation], seed: u64) -> Self {
        let bee = Bee::fit(tasks);
        match if tasks.is_empty() { Err(Obstacle::NoSizes) } else { Fit::new(tasks, seed) } {
            Err(obstacle) => Self { bee, ..Self::blocked(obstacle) },
            Ok(fit) => Self {
                verdict: fit.verdict(),
                probability_a_scales_better: Some(fit.probability_a_scales_better),
                relative_lead: Some(Estimate::of_draws(fit.relative_leads.iter().copied())),
                obstacle: None,
                model: Some(fit),
                bee,
            },
        }
    }

    fn over(domains: &[Finding]) -> Self {
        let scalings = || domains.iter().map(|finding| &finding.scaling);
        let fitted = scalings().filter(|scaling| scaling.model.is_some()).collect_vec();
        match (domains, &fitted[..]) {
            ([Finding { scaling: only, .. }], _) => return only.clone(),
            (_, [only]) => return (*only).clone(),
            (_, []) => {
                let mut obstacles = scalings().filter_map(|scaling| scaling.obstacle);
                let obstacle = obstacles.find(|&obstacle| obstacle != Obstacle::NoSizes);
                return Self::blocked(obstacle.unwrap_or(Obstacle::NoSizes));
            }
            _ => {}
        }
        let leads =
            scalings().filter_map(|s| Some(&s.model.as_ref()?.relative_leads)).collect_vec();
        let means = (0..leads[0].len())
            .filter_map(|draw| crate::mean(leads.iter().map(|domain| domain[draw])))
            .collect_vec();
        let probability =
            means.iter().filter(|&&lead| lead > 0.0).count() as f64 / means.len() as f64;
        Self {
            verdict: Verdict::new(doubt(probability), probability > 0.5),
            probability_a_scales_better: Some(probability),
            relative_lead: Some(Estimate::of_draws(means)),
            obstacle: None,
            model: None,
            bee: None,
        }
    }
}
