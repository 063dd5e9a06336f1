//! A round robin in order of predicted chance over predicted time.

use serde::{Deserialize, Serialize};

use super::{Chooser, Context, Ranking};
use crate::{
    Schedule,
    allot::STEPS,
    models::{Linear, Model},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bus {
    pub(crate) size: usize,
    pub(crate) success: Model,
    /// By planner: the logarithm of its time on the tasks that it solves, as a share of the limit.
    pub(crate) times: Vec<Option<Linear>>,
}

impl Bus {
    /// The share of the limit that a planner is expected to need.
    fn time(&self, planner: usize, features: &[f64]) -> f64 {
        let model = self.times[planner].as_ref();
        model.map_or(1.0, |model| within_limit(model.predict(features)[0].exp()))
    }
}

impl Chooser for Bus {
    fn schedule(&self, context: Context<'_>, features: &[f64]) -> Option<Schedule> {
        let mut members = self.ranking(features).planners;
        members.truncate(self.size);
        // Each round is twice as long as the one before, so that a few fill the limit.
        let round = |round| {
            let scale = context.time_limit * 2f64.powi(round);
            members.iter().map(move |&(planner, _)| (planner, scale * self.time(planner, features)))
        };
        Some(Schedule::up_to(context.time_limit, (0..).flat_map(round)).named(context.planners))
    }

    fn ranking(&self, features: &[f64]) -> Ranking {
        let chances = self.success.predict(features).into_iter().enumerate();
        let rate =
            |(planner, chance): (usize, f64)| chance.clamp(0.0, 1.0) / self.time(planner, features);
        Ranking::new("chance of success over the share of the limit needed", chances.map(rate))
    }

    fn model(&self) -> Option<&Model> {
        Some(&self.success)
    }

    fn fits(&self, context: Context<'_>) -> bool {
        let (features, planners) = (context.features, context.planners.len());
        self.size > 0
            && self.success.fits(features, planners)
            && self.times.len() == planners
            && self.times.iter().flatten().all(|model| model.fits(features, 1))
    }
}

/// A predicted share of the limit, made one that a turn can have.
pub(crate) fn within_limit(share: f64) -> f64 {
    share.clamp(1.0 / f64::from(STEPS), 1.0)
}
