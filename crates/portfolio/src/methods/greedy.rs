//! The greedy schedule of Streeter and Smith.

use super::{Learner, Method, recipe::WEIGHTS};
use crate::{
    Schedule, Scope,
    allot::{Allotment, STEPS, greedy, within_size},
    training::{Training, Weights},
};

pub(super) static METHOD: Method = Method {
    name: "greedy",
    summary: "Always extend the slice that solves the most new tasks per added second",
    settings: &[WEIGHTS],
    learner: Learner::Schedule(Scope::All, |training, recipe| {
        schedule(training, recipe.weights()).into()
    }),
};

pub(super) fn schedule(training: &Training<'_>, weights: Weights) -> Schedule<usize> {
    let demands = training.demands(weights);
    let allotment = within_size(&demands, training.size, |demands| {
        greedy(demands, Allotment::none(demands.planners()), STEPS)
    });
    training.schedule(&demands, allotment)
}
