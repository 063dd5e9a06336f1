//! The selector that predicts by a multi-layer perceptron.

use super::{
    Learner, Method, Setting, Settings,
    selector::{BACKUPS, LABEL, PRESOLVE, regress},
    settings::{Values, WEIGHTS},
};
use crate::{
    models::{Model, Network},
    policy::Policy,
    training::Training,
};

pub(super) static METHOD: Method = Method {
    name: "mlp",
    summary: "Pick the planner that a multi-layer perceptron rates best",
    settings: &[LABEL, LAYERS, BATCHES, WEIGHTS, PRESOLVE, BACKUPS],
    learner: Learner::Policy(learn),
};

const LAYERS: Setting = Setting {
    name: "layers",
    default: "3",
    help: "hidden layers of 30 units",
    values: Values::Whole(1, 20),
};

const BATCHES: Setting = Setting {
    name: "batches",
    default: "1000",
    help: "steps of training, each on 64 tasks",
    values: Values::Whole(1, 1_000_000),
};

fn learn(training: &Training<'_>, settings: &Settings) -> Policy {
    regress(training, settings, |examples| {
        let (layers, batches) = (settings.number(&LAYERS), settings.number(&BATCHES));
        Model::Network(Network::fit(examples, layers, batches, training.seed))
    })
}
