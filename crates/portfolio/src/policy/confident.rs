//! Equal slices for the planners in which a model is most confident.

use serde::{Deserialize, Serialize};

use super::{Chooser, Context, Ranking};
use crate::{Schedule, models::Model};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Confident {
    pub(crate) size: usize,
    pub(crate) candidates: Vec<usize>,
    pub(crate) model: Model,
}

impl Chooser for Confident {
    fn schedule(&self, context: Context<'_>, features: &[f64]) -> Option<Schedule> {
        let best = self.ranking(features).planners.into_iter().take(self.size);
        let members: Vec<usize> = best.map(|(planner, _)| planner).collect();
        Some(Schedule::equal(&members, context.time_limit).named(context.planners))
    }

    fn ranking(&self, features: &[f64]) -> Ranking {
        let mut ranking = Ranking::new("confidence", self.model.predict(features));
        ranking.planners.retain(|(planner, _)| self.candidates.contains(planner));
        ranking
    }

    fn model(&self) -> Option<&Model> {
        Some(&self.model)
    }

    fn fits(&self, context: Context<'_>) -> bool {
        let planners = context.planners.len();
        self.size > 0
            && self.candidates.iter().max().is_some_and(|&last| last < planners)
            && self.model.fits(context.features, planners)
    }
}
