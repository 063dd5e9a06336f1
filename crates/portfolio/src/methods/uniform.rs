//! The same time for every planner.

use super::{Fitted, Learner, Method};
use crate::{
    Schedule, Scope,
    allot::equal_shares,
    training::{Training, Weights},
};

pub(super) static METHOD: Method = Method {
    name: "uniform",
    summary: "Equal slices for all planners, or for the best few under a size limit",
    settings: &[],
    learner: Learner::Schedule(Scope::All, |training, _| among(training, &training.all_planners())),
};

/// Equal slices for as many of the candidates as the size limit allows, the best planner first.
pub(super) fn among(training: &Training<'_>, candidates: &[usize]) -> Fitted {
    let members = equal_shares(&training.demands(Weights::Tasks), candidates, training.size);
    let mut ranking = training.ranking(|task, planner| task.scores[planner]);
    ranking.retain(|planner| members.contains(planner));
    Schedule::equal(&ranking, training.limit).into()
}
