//! What Ferber and Seipp's selectors share: a label for each planner, and a pick of the best.

use serde::{Deserialize, Serialize};

use super::{Recipe, Setting, recipe::Values};
use crate::{
    Portfolio, Schedule,
    allot::{Allotment, STEPS, greedy, within_size},
    models::{Examples, Model},
    portfolio::{Chooser, Policy, Ranking},
    training::{Example, Training, Weights, seconds},
};

pub(super) const LABEL: Setting = Setting {
    name: "label",
    default: "solved",
    help: "what is predicted; under the other targets, `solved` is their score",
    values: Values::Words(&["solved", "time", "log-time"]),
};

pub(super) const PRESOLVE: Setting = Setting {
    name: "presolve",
    default: "0",
    help: "the share of the limit for a greedy schedule that runs before the pick",
    values: Values::Real(0.0, 0.9),
};

pub(super) const BACKUPS: Setting = Setting {
    name: "backups",
    default: "0",
    help: "how many of the pick's best complements run after it, each as long as the pick",
    values: Values::Whole(0, 100),
};

/// The time label of an unsolved run, in limits: the published 10,000 seconds against 1800.
const PENALTY: f64 = 10_000.0 / 1800.0;
/// Shorter times are noise, which the logarithm would blow up.
const SHORTEST: f64 = 0.01;

/// A model picks a planner, and each pick has its schedule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pick {
    label: Label,
    /// By the planner picked.
    pub(crate) schedules: Vec<Schedule>,
    model: Model,
}

/// What a model predicts for each planner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Label {
    Solved,
    Time,
    LogTime,
    /// A planner's share of the votes of the training tasks.
    Votes,
}

impl Label {
    pub(super) fn of_recipe(recipe: &Recipe) -> Self {
        match recipe.word(&LABEL) {
            "time" => Self::Time,
            "log-time" => Self::LogTime,
            _ => Self::Solved,
        }
    }

    pub(super) fn of(self, task: &Example<'_>, training: &Training<'_>) -> Vec<f64> {
        let times = task.runs.iter().map(|run| run.time.unwrap_or(PENALTY * training.limit));
        match self {
            Self::Solved | Self::Votes => task.scores.clone(),
            Self::Time => times.collect(),
            Self::LogTime => times.map(|time| time.max(SHORTEST).ln()).collect(),
        }
    }
}

/// The training tasks, labelled for a model.
pub(super) fn examples<'a>(
    training: &'a Training<'_>,
    weights: Weights,
    label: impl Fn(&Example<'_>) -> Vec<f64>,
) -> Examples<'a> {
    Examples {
        inputs: training.tasks.iter().map(|task| &task.features[..]).collect(),
        labels: training.tasks.iter().map(label).collect(),
        weights: training.weights(weights),
    }
}

/// The selector that picks by what `fit` makes of the recipe's labels.
pub(super) fn regress(
    training: &Training<'_>,
    recipe: &Recipe,
    fit: impl FnOnce(&Examples<'_>) -> Model,
) -> Policy {
    let label = Label::of_recipe(recipe);
    let model = fit(&examples(training, recipe.weights(), |task| label.of(task, training)));
    pick(training, recipe, label, model)
}

/// Surrounds each possible pick with the recipe's pre-solver and back-ups.
pub(super) fn pick(training: &Training<'_>, recipe: &Recipe, label: Label, model: Model) -> Policy {
    let demands = training.demands(Weights::Domains);
    let backups = recipe.number::<usize>(&BACKUPS).min(training.size - 1);
    let room =
        if training.size < demands.planners() { training.size - 1 - backups } else { usize::MAX };
    let budget = (recipe.number::<f64>(&PRESOLVE) * f64::from(STEPS)) as u32;
    let presolver = within_size(&demands, room, |demands| {
        greedy(demands, Allotment::none(demands.planners()), budget)
    });
    let share = (STEPS - presolver.total()) / (1 + backups as u32);

    let schedule = |pick: usize| {
        let (mut members, mut allotment) = (vec![pick], presolver.clone());
        while members.len() <= backups {
            allotment.0[members[members.len() - 1]] += share;
            let earned = demands.earnings(&allotment);
            let others = (0..demands.planners()).filter(|planner| !members.contains(planner));
            let gains = others
                .map(|other| (demands.gain(&earned, other, allotment.0[other] + share), other));
            let best = gains.max_by(|a, b| a.0.total_cmp(&b.0));
            members.push(best.expect("there are fewer back-ups than planners").1);
        }
        let before = presolver.0.iter().map(|&steps| seconds(steps, training.limit)).enumerate();
        let each = seconds(STEPS - presolver.total(), training.limit) / members.len() as f64;
        Schedule::new(before.chain(members.iter().map(|&member| (member, each))))
            .named(training.planners)
    };
    Policy::Pick(Pick { label, schedules: (0..demands.planners()).map(schedule).collect(), model })
}

impl Chooser for Pick {
    fn schedule(&self, _: &Portfolio, features: &[f64]) -> Option<Schedule> {
        Some(self.schedules[self.ranking(features).planners[0].0].clone())
    }

    fn ranking(&self, features: &[f64]) -> Ranking {
        let (meaning, sign) = match self.label {
            Label::Solved => ("predicted score", 1.0),
            Label::Votes => ("share of the votes", 1.0),
            Label::Time => ("predicted seconds", -1.0),
            Label::LogTime => ("predicted logarithm of seconds", -1.0),
        };
        let mut ranking =
            Ranking::new(meaning, self.model.predict(features).iter().map(|value| sign * value));
        ranking.planners.iter_mut().for_each(|(_, value)| *value *= sign);
        ranking
    }

    fn model(&self) -> Option<&Model> {
        Some(&self.model)
    }

    fn fits(&self, portfolio: &Portfolio) -> bool {
        let planners = portfolio.planners.len();
        self.schedules.len() == planners && self.model.fits(portfolio.features.len(), planners)
    }
}
