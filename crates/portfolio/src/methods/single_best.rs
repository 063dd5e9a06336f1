//! The planner that does best alone.

use super::{Fitted, Learner, Method, Settings};
use crate::{Schedule, Scope, training::Training};

pub(super) static METHOD: Method = Method {
    name: "single-best",
    summary: "All the time for the planner that does best alone",
    settings: &[],
    learner: Learner::Schedule(Scope::All, fit),
};

fn fit(training: &Training<'_>, _: &Settings) -> Fitted {
    let ranking = training.ranking(|task, planner| task.scores[planner]);
    Schedule::equal(&ranking[..1], training.limit).into()
}
