//! The selector that is one decision tree.
//!
//! Each task has one vote, which it shares among the planners that solve it. Splitting by the
//! squared error of those shares is splitting by Gini impurity, with a sample per task and solver.

use super::{
    Learner, Method, Setting, Settings,
    selector::{BACKUPS, LABEL, PRESOLVE, chosen_label, examples, pick},
    settings::{Values, WEIGHTS},
};
use crate::{
    allot::STEPS,
    models::{Growth, Model, Splits},
    policy::{Label, Policy},
    training::{Example, Training},
};

pub(super) static METHOD: Method = Method {
    name: "tree",
    summary: "Pick the planner that one decision tree names",
    settings: &[LABEL, DEPTH, WEIGHTS, PRESOLVE, BACKUPS],
    learner: Learner::Policy(learn),
};

const DEPTH: Setting = Setting {
    name: "depth",
    default: "3",
    help: "the most questions on the way to a planner",
    values: Values::Whole(1, 50),
};

fn learn(training: &Training<'_>, settings: &Settings) -> Policy {
    let label = chosen_label(settings);
    let examples =
        examples(training, settings.weights(), |task| votes(task, label, training.limit));
    let growth = Growth {
        splits: Splits::All,
        tries: usize::MAX,
        least_tasks: 1,
        most_depth: settings.number(&DEPTH),
        bootstrap: false,
    };
    pick(training, settings, Label::Votes, Model::tree(&examples, growth, training.seed))
}

/// By score, or else by the inverse of the time or of its logarithm.
fn votes(task: &Example<'_>, label: Label, limit: f64) -> Vec<f64> {
    let steps = |time: f64| (time / limit * f64::from(STEPS)).max(1.0);
    let claim = |(run, &score): (&bdl_runs::Run, &f64)| match label {
        Label::Solved | Label::Votes => score,
        Label::Time => run.time.map_or(0.0, |time| 1.0 / steps(time)),
        Label::LogTime => run.time.map_or(0.0, |time| 1.0 / steps(time).ln_1p()),
    };
    let claims: Vec<f64> = task.runs.iter().zip(&task.scores).map(claim).collect();
    let total: f64 = claims.iter().sum();
    let abstention = 1.0 / claims.len() as f64;
    claims.iter().map(|claim| if total > 0.0 { claim / total } else { abstention }).collect()
}
