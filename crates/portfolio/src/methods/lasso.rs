//! The selector that predicts by linear regression.

use super::{
    Learner, Method, Setting, Settings,
    selector::{BACKUPS, LABEL, PRESOLVE, regress},
    settings::{Values, WEIGHTS},
};
use crate::{
    models::{Linear, Model},
    policy::Policy,
    training::Training,
};

pub(super) static METHOD: Method = Method {
    name: "lasso",
    summary: "Pick the planner that a linear model with an L1 penalty rates best",
    settings: &[LABEL, ALPHA, SCALE, WEIGHTS, PRESOLVE, BACKUPS],
    learner: Learner::Policy(learn),
};

const ALPHA: Setting = Setting {
    name: "alpha",
    default: "0.01",
    help: "the weight of the penalty, in the label's unit; 0 is least squares",
    values: Values::Real(0.0, 1e6),
};

const SCALE: Setting = Setting {
    name: "scale",
    default: "log",
    help: "whether features become standardised logarithms, or stay as they are",
    values: Values::Words(&["log", "raw"]),
};

fn learn(training: &Training<'_>, settings: &Settings) -> Policy {
    regress(training, settings, |examples| {
        Model::Linear(Linear::fit(
            examples,
            settings.number(&ALPHA),
            settings.word(&SCALE) == "log",
        ))
    })
}
