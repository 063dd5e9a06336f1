//! A greedy schedule for the training tasks that resemble the one at hand.
//!
//! Features tell a lot about a task of a familiar kind, and next to nothing about one from an unseen
//! domain. So a task that lies further from the training tasks than those lie from each other gets
//! the general schedule.

use bdl_stats::{quantile, sorted};
use itertools::Itertools;

use super::{Learner, Method, Setting, Settings, forest::TREES, selector::examples};
use crate::{
    allot::{Allotment, STEPS, greedy},
    models::{Forest, Growth, Scaling, Splits},
    policy::{Neighbour, Neighbours, Policy, distance, place},
    training::{Example, Training, Weights},
};

pub(super) static METHOD: Method = Method {
    name: "neighbours",
    summary: "The greedy schedule for similar training tasks, or for all if none is similar",
    settings: &[Setting { default: "30", ..TREES }],
    learner: Learner::Policy(learn),
};

/// For the general schedule's quickest wins, in case the neighbours mislead.
const PRESOLVER_STEPS: u32 = STEPS / 10;
/// The share of training tasks that would count as familiar if they had been left out.
const FAMILIAR_SHARE: f64 = 0.95;
/// That share is estimated from about this many tasks, as each is compared with all others.
const RADIUS_SAMPLE: usize = 300;

fn learn(training: &Training<'_>, settings: &Settings) -> Policy {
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
    let forest = Forest::grow(&examples, growth, settings.number(&TREES), training.seed);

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
