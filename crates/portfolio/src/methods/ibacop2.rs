//! IBaCoP2 (Cenamor, de la Rosa and Fernández): the few planners most likely to solve the task.

use super::{
    Learner, Method, Setting, Settings,
    forest::{TREES, random_forest},
    ibacop::pareto,
    selector::{examples, labels},
    settings::Values,
};
use crate::{
    policy::{Confident, Label, Policy},
    training::{Training, Weights},
};

pub(super) static METHOD: Method = Method {
    name: "ibacop2",
    summary: "Equal slices for those of ibacop's planners in which a forest is most confident",
    settings: &[PLANNERS, TREES],
    learner: Learner::Policy(learn),
};

const PLANNERS: Setting = Setting {
    name: "planners",
    default: "5",
    help: "how many planners run",
    values: Values::Whole(1, 1000),
};

fn learn(training: &Training<'_>, settings: &Settings) -> Policy {
    let examples = examples(training, Weights::Tasks, |task| labels(Label::Solved, task, training));
    Policy::Confident(Confident {
        size: training.size.min(settings.number(&PLANNERS)),
        candidates: pareto(training),
        model: random_forest(&examples, settings, training.seed),
    })
}
