//! The best static schedule for the training tasks.

use super::{Fitted, Learner, Method, Setting, settings::Values};
use crate::{
    Gap, Scope,
    allot::{Allotment, Demands, Optimum, optimal, shortest},
    training::{Training, Weights},
};

pub(super) static METHOD: Method = Method {
    name: "optimal",
    summary: "The best schedule for the training tasks, by integer programming",
    settings: &[EFFORT],
    learner: Learner::Schedule(Scope::All, |training, settings| {
        best_schedule(training, settings.number(&EFFORT))
    }),
};

const EFFORT: Setting = Setting {
    name: "effort",
    default: "2000",
    help: "millions of runs that the search may look at before it gives up and states its gap",
    values: Values::Whole(1, 100_000),
};

pub(crate) fn best_schedule(training: &Training<'_>, effort: u64) -> Fitted {
    let demands = training.demands(Weights::Tasks);
    let (allotment, gap) = best_allotment(&demands, training.size, effort);
    Fitted { schedule: training.schedule(&demands, allotment), gap: Some(gap) }
}

/// A best allotment, in the fewest steps that do what it does, which leaves most to stretch it by.
pub(crate) fn best_allotment(demands: &Demands, size: usize, effort: u64) -> (Allotment, Gap) {
    let effort = effort * 1_000_000;
    let Optimum { allotment, worth, bound } = optimal(demands, size, effort);
    (shortest(demands, allotment, size, effort / 10), Gap { score: worth, bound })
}
