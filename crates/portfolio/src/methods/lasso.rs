//! The selector that predicts by linear regression.

use super::{
    Learner, Method, Recipe, Setting,
    recipe::{Values, WEIGHTS},
    selector::{BACKUPS, LABEL, PRESOLVE, regress},
};
use crate::{
    models::{Linear, Model},
    portfolio::Policy,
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

fn learn(training: &Training<'_>, recipe: &Recipe) -> Policy {
    regress(training, recipe, |examples| {
        Model::Linear(Linear::fit(examples, recipe.number(&ALPHA), recipe.word(&SCALE) == "log"))
    })
}
