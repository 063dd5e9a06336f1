//! IBaCoP2 (Cenamor, de la Rosa and Fernández): the few planners most likely to solve the task.

use serde::{Deserialize, Serialize};

use super::{
    Learner, Method, Recipe, Setting,
    forest::{TREES, random_forest},
    ibacop::pareto,
    recipe::Values,
    selector::{Label, examples},
};
use crate::{
    Portfolio, Schedule,
    models::Model,
    portfolio::{Chooser, Policy, Ranking},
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Confident {
    size: usize,
    candidates: Vec<usize>,
    model: Model,
}

fn learn(training: &Training<'_>, recipe: &Recipe) -> Policy {
    let examples = examples(training, Weights::Tasks, |task| Label::Solved.of(task, training));
    Policy::Confident(Confident {
        size: training.size.min(recipe.number(&PLANNERS)),
        candidates: pareto(training),
        model: random_forest(&examples, recipe, training.seed),
    })
}

impl Chooser for Confident {
    fn schedule(&self, portfolio: &Portfolio, features: &[f64]) -> Option<Schedule> {
        let best = self.ranking(features).planners.into_iter().take(self.size);
        let members: Vec<usize> = best.map(|(planner, _)| planner).collect();
        Some(Schedule::equal(&members, portfolio.time_limit).named(&portfolio.planners))
    }

    fn ranking(&self, features: &[f64]) -> Ranking {
        let mut ranking = Ranking::new("confidence", self.model.predict(features));
        ranking.planners.retain(|(planner, _)| self.candidates.contains(planner));
        ranking
    }

    fn model(&self) -> Option<&Model> {
        Some(&self.model)
    }

    fn fits(&self, portfolio: &Portfolio) -> bool {
        let planners = portfolio.planners.len();
        self.size > 0
            && self.candidates.iter().max().is_some_and(|&last| last < planners)
            && self.model.fits(portfolio.features.len(), planners)
    }
}
