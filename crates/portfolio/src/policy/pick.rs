//! A model picks one planner.

use serde::{Deserialize, Serialize};

use super::{Chooser, Context, Ranking};
use crate::{Schedule, models::Model};

/// A model picks a planner, and each pick has its schedule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pick {
    pub(crate) label: Label,
    /// By the planner picked.
    pub(crate) schedules: Vec<Schedule>,
    pub(crate) model: Model,
}

/// What a model predicts for each planner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Label {
    Solved,
    Time,
    LogTime,
    /// A planner's share of the votes of the training tasks.
    Votes,
}

impl Chooser for Pick {
    fn schedule(&self, _: Context<'_>, features: &[f64]) -> Option<Schedule> {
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

    fn fits(&self, context: Context<'_>) -> bool {
        let planners = context.planners.len();
        self.schedules.len() == planners && self.model.fits(context.features, planners)
    }
}
