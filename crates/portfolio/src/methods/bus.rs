//! BUS (Howe, Dahlman, Hansen, Scheetz and von Mayrhauser): likely and quick planners first.

use serde::{Deserialize, Serialize};

use super::{
    Learner, Method, Recipe,
    selector::{Label, examples},
};
use crate::{
    Portfolio, Schedule,
    allot::STEPS,
    models::{Linear, Model},
    portfolio::{Chooser, Policy, Ranking},
    training::{Training, Weights},
};

pub(super) static METHOD: Method = Method {
    name: "bus",
    summary: "Round robin by predicted chance over predicted time, each turn as long as that time",
    settings: &[],
    learner: Learner::Policy(learn),
};

/// A slight penalty, since a weak planner's time is learned from few tasks.
const ALPHA: f64 = 0.01;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bus {
    size: usize,
    success: Model,
    /// By planner: the logarithm of its time on the tasks that it solves, as a share of the limit.
    times: Vec<Option<Linear>>,
}

fn learn(training: &Training<'_>, _: &Recipe) -> Policy {
    let time_model = |planner: usize| {
        let solved = training.tasks.iter().filter(|task| task.runs[planner].is_solved());
        let solved = training.on(solved.cloned().collect());
        let examples = examples(&solved, Weights::Tasks, |task| {
            let share = task.runs[planner].time.map_or(1.0, |time| time / training.limit);
            vec![within_limit(share).ln()]
        });
        (!solved.tasks.is_empty()).then(|| Linear::fit(&examples, ALPHA, true))
    };
    let success = examples(training, Weights::Tasks, |task| Label::Solved.of(task, training));
    Policy::Bus(Bus {
        size: training.size,
        success: Model::Linear(Linear::fit(&success, ALPHA, true)),
        times: (0..training.planners.len()).map(time_model).collect(),
    })
}

fn within_limit(share: f64) -> f64 {
    share.clamp(1.0 / f64::from(STEPS), 1.0)
}

impl Bus {
    /// The share of the limit that a planner is expected to need.
    fn time(&self, planner: usize, features: &[f64]) -> f64 {
        let model = self.times[planner].as_ref();
        model.map_or(1.0, |model| within_limit(model.predict(features)[0].exp()))
    }
}

impl Chooser for Bus {
    fn schedule(&self, portfolio: &Portfolio, features: &[f64]) -> Option<Schedule> {
        let mut members = self.ranking(features).planners;
        members.truncate(self.size);
        // Each round is twice as long as the one before, so that a few fill the limit.
        let round = |round| {
            let scale = portfolio.time_limit * 2f64.powi(round);
            members.iter().map(move |&(planner, _)| (planner, scale * self.time(planner, features)))
        };
        Some(
            Schedule::up_to(portfolio.time_limit, (0..).flat_map(round)).named(&portfolio.planners),
        )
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

    fn fits(&self, portfolio: &Portfolio) -> bool {
        let (features, planners) = (portfolio.features.len(), portfolio.planners.len());
        self.size > 0
            && self.success.fits(features, planners)
            && self.times.len() == planners
            && self.times.iter().flatten().all(|model| model.fits(features, 1))
    }
}
