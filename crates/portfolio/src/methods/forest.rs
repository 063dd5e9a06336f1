//! The selector that predicts by a random forest.

use super::{
    Learner, Method, Setting, Settings,
    selector::{BACKUPS, LABEL, PRESOLVE, regress},
    settings::{Values, WEIGHTS},
};
use crate::{
    models::{Examples, Growth, Model, Splits},
    policy::Policy,
    training::Training,
};

pub(super) static METHOD: Method = Method {
    name: "forest",
    summary: "Pick the planner that a random forest rates best",
    settings: &[LABEL, TREES, WEIGHTS, PRESOLVE, BACKUPS],
    learner: Learner::Policy(learn),
};

pub(super) const TREES: Setting = Setting {
    name: "trees",
    default: "50",
    help: "trees in the forest",
    values: Values::Whole(1, 2000),
};

fn learn(training: &Training<'_>, settings: &Settings) -> Policy {
    regress(training, settings, |examples| random_forest(examples, settings, training.seed))
}

/// Breiman's forest for regression, which tries a third of the features at each node.
pub(super) fn random_forest(examples: &Examples<'_>, settings: &Settings, seed: u64) -> Model {
    let growth = Growth {
        splits: Splits::All,
        tries: examples.inputs[0].len().div_ceil(3),
        least_tasks: 3,
        most_depth: usize::MAX,
        bootstrap: true,
    };
    Model::forest(examples, growth, settings.number(&TREES), seed)
}
