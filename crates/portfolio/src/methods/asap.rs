//! ASAP (Vallati, Chrpa and Kitchin): one planner per domain.
//!
//! A planner with another encoding of the domain is one more column of the results.

use super::{Fitted, Learner, Method, Settings};
use crate::{
    Schedule, Scope, Target,
    training::{Example, Training},
};

pub(super) static METHOD: Method = Method {
    name: "asap",
    summary: "The planner with the best IPC score: for time, or for quality under that target",
    settings: &[],
    learner: Learner::Schedule(Scope::Domain, fit),
};

fn fit(training: &Training<'_>, _: &Settings) -> Fitted {
    let ranking = training.ranking(|task, planner| match training.target {
        Target::Quality => task.scores[planner],
        Target::Coverage | Target::Time => time_score(task, planner),
    });
    Schedule::equal(&ranking[..1], training.limit).into()
}

/// The score of the IPC's learning track, to which times under a second are all alike.
fn time_score(task: &Example<'_>, planner: usize) -> f64 {
    let fastest = task.runs.iter().filter_map(|run| run.time).fold(f64::INFINITY, f64::min);
    let score = |time: f64| 1.0 / (1.0 + (time.max(1.0) / fastest.max(1.0)).log10());
    task.runs[planner].time.map_or(0.0, score)
}
