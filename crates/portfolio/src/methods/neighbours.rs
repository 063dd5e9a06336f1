//! A greedy schedule for the training tasks that resemble the one at hand.
//!
//! Features tell a lot about a task of a familiar kind, and next to nothing about one from an unseen
//! domain. So a task that lies further from the training tasks than those lie from each other gets
//! the general schedule.

use bdl_stats::{quantile, sorted};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Learner, Method, Recipe, Setting, forest::TREES, selector::examples};
use crate::{
    Portfolio, Schedule,
    allot::{Allotment, Demands, STEPS, greedy, within_size},
    models::{Forest, Growth, Model, Scaling, Splits, double},
    portfolio::{Chooser, Policy, Ranking},
    training::{Example, Training, Weights, arrange},
};

pub(super) static METHOD: Method = Method {
    name: "neighbours",
    summary: "The greedy schedule for similar training tasks, or for all if none is similar",
    settings: &[Setting { default: "30", ..TREES }],
    learner: Learner::Policy(learn),
};

/// For the general schedule's quickest wins, in case the neighbours mislead.
const PRESOLVER_STEPS: u32 = STEPS / 10;
/// A task is seldom just as hard as its neighbour, so each also counts as easier and as harder.
const STRETCHES: [f64; 3] = [0.5, 1.0, 2.0];
/// The share of training tasks that would count as familiar if they had been left out.
const FAMILIAR_SHARE: f64 = 0.95;
/// That share is estimated from about this many tasks, as each is compared with all others.
const RADIUS_SAMPLE: usize = 300;
/// A place has this many units to a standard deviation, so that it fits a byte.
const PLACE_UNITS: f64 = 30.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Neighbours {
    size: usize,
    /// Steps by planner, with which every schedule begins.
    presolver: Vec<u32>,
    /// The furthest that a familiar task lies from its nearest training task.
    radius: u32,
    scaling: Scaling,
    tasks: Vec<Neighbour>,
    forest: Forest,
}

/// A training task that some planner solves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Neighbour {
    domain: String,
    /// Its scaled features.
    place: Vec<i8>,
    /// By planner: the steps that it needs.
    steps: Vec<Option<u32>>,
    /// By planner: what its plan is worth. Empty if every plan is worth 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    worth: Vec<f32>,
}

fn learn(training: &Training<'_>, recipe: &Recipe) -> Policy {
    let training =
        &training.on(training.tasks.iter().filter(|task| task.is_solved()).cloned().collect());
    if training.tasks.is_empty() {
        return Policy::Fixed;
    }
    let offers = |task: &Example<'_>| {
        (0..training.planners.len()).map(|planner| training.offer(task, planner)).collect_vec()
    };
    // Tasks are alike if planners are alike on them. Being slow is not as bad as failing.
    let merit = |(steps, worth): (u32, f64)| {
        worth * (1.0 - 0.7 * (f64::from(steps) / f64::from(STEPS)).sqrt())
    };
    let examples = examples(training, Weights::Domains, |task| {
        offers(task).into_iter().map(|offer| offer.map_or(0.0, merit)).collect()
    });
    let growth = Growth {
        splits: Splits::Random,
        tries: training.features.len().isqrt().max(5),
        least_tasks: 3,
        most_depth: usize::MAX,
        bootstrap: false,
    };
    let forest = Forest::grow(&examples, growth, recipe.number(&TREES), training.seed);

    let (scaling, scaled) = Scaling::fit(&examples.inputs);
    let neighbour = |(task, scaled): (&Example<'_>, &Vec<f64>)| {
        let offers = offers(task);
        let mut worth =
            offers.iter().map(|offer| offer.map_or(1.0, |(_, worth)| worth as f32)).collect_vec();
        if worth.iter().all(|&worth| worth == 1.0) {
            worth.clear();
        }
        let steps = offers.iter().map(|offer| offer.map(|(steps, _)| steps)).collect();
        Neighbour { domain: task.domain.into(), place: place(scaled), steps, worth }
    };
    let tasks = training.tasks.iter().zip(&scaled).map(neighbour).collect_vec();
    // Under a size limit, every seat is needed for the task at hand.
    let budget = if training.size < training.planners.len() { 0 } else { PRESOLVER_STEPS };
    let none = Allotment::none(training.planners.len());
    let presolver = greedy(&training.demands(Weights::Domains), none, budget).0;
    let (size, radius) = (training.size, radius(&tasks));
    Policy::Neighbours(Neighbours { size, presolver, radius, scaling, tasks, forest })
}

fn radius(tasks: &[Neighbour]) -> u32 {
    let to_nearest = |at: usize| {
        let others = tasks[..at].iter().chain(&tasks[at + 1..]);
        others.map(|other| distance(&tasks[at].place, &other.place)).min().unwrap_or(0)
    };
    let sample = (0..tasks.len()).step_by(tasks.len().div_ceil(RADIUS_SAMPLE));
    quantile(&sorted(sample.map(|at| to_nearest(at).into())), FAMILIAR_SHARE) as u32
}

fn place(scaled: &[f64]) -> Vec<i8> {
    scaled.iter().map(|value| (value * PLACE_UNITS).round() as i8).collect()
}

fn distance(a: &[i8], b: &[i8]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
}

impl Neighbour {
    fn offer(&self, planner: usize) -> Option<(u32, f64)> {
        Some((self.steps[planner]?, self.worth.get(planner).map_or(1.0, |&worth| worth.into())))
    }
}

impl Neighbours {
    pub(crate) fn is_familiar(&self, features: &[f64]) -> bool {
        let place = place(&self.scaling.apply(features));
        self.tasks.iter().any(|task| distance(&place, &task.place) <= self.radius)
    }

    /// The domain and weight of each similar task.
    pub(crate) fn similar(&self, features: &[f64]) -> impl Iterator<Item = (&str, f64)> {
        let similar = self.forest.similar(features).into_iter();
        similar.map(|(task, weight)| (self.tasks[task].domain.as_str(), weight))
    }

    fn demands(&self, features: &[f64]) -> Demands {
        let copies =
            self.forest.similar(features).into_iter().cartesian_product(STRETCHES).collect_vec();
        Demands::new(copies.len(), self.presolver.len(), |copy, planner| {
            let ((task, weight), stretch) = copies[copy];
            let (steps, worth) = self.tasks[task].offer(planner)?;
            let steps = (f64::from(steps) * stretch).ceil() as u32;
            Some((steps.clamp(1, STEPS), weight * worth / STRETCHES.len() as f64))
        })
    }
}

impl Chooser for Neighbours {
    fn schedule(&self, portfolio: &Portfolio, features: &[f64]) -> Option<Schedule> {
        self.is_familiar(features).then(|| {
            let demands = self.demands(features);
            let allotment = within_size(&demands, self.size, |demands| {
                greedy(demands, Allotment(self.presolver.clone()), STEPS)
            });
            arrange(&demands, allotment, portfolio.target, portfolio.time_limit)
                .named(&portfolio.planners)
        })
    }

    fn ranking(&self, features: &[f64]) -> Ranking {
        let similar = self.forest.similar(features);
        let alone = |planner| {
            let earned =
                |&(task, weight): &(usize, f64)| Some(weight * self.tasks[task].offer(planner)?.1);
            similar.iter().filter_map(earned).sum()
        };
        Ranking::new("score alone on similar tasks", (0..self.presolver.len()).map(alone))
    }

    fn model(&self) -> Option<&Model> {
        None
    }

    fn importance(&self, _: usize) -> Vec<f64> {
        double(&self.forest.importance)
    }

    fn fits(&self, portfolio: &Portfolio) -> bool {
        let (features, planners) = (portfolio.features.len(), portfolio.planners.len());
        let is_sound = |task: &Neighbour| {
            task.steps.len() == planners
                && task.worth.iter().all(|worth| (0.0..=1.0).contains(worth))
        };
        self.size > 0
            && self.presolver.len() == planners
            && self.presolver.iter().map(|&steps| u64::from(steps)).sum::<u64>() <= STEPS.into()
            && self.scaling.fits(features)
            && self.forest.fits(features, self.tasks.len())
            && self.tasks.iter().all(is_sound)
    }
}
