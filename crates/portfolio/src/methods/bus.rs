//! BUS (Howe, Dahlman, Hansen, Scheetz and von Mayrhauser): likely and quick planners first.

use super::{
    Learner, Method, Settings,
    selector::{examples, labels},
};
use crate::{
    models::{Linear, Model},
    policy::{Bus, Label, Policy, within_limit},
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

fn learn(training: &Training<'_>, _: &Settings) -> Policy {
    let time_model = |planner: usize| {
        let solved = training.tasks.iter().filter(|task| task.runs[planner].is_solved());
        let solved = training.on(solved.cloned().collect());
        let examples = examples(&solved, Weights::Tasks, |task| {
            let share = task.runs[planner].time.map_or(1.0, |time| time / training.limit);
            vec![within_limit(share).ln()]
        });
        (!solved.tasks.is_empty()).then(|| Linear::fit(&examples, ALPHA, true))
    };
    let success = examples(training, Weights::Tasks, |task| labels(Label::Solved, task, training));
    Policy::Bus(Bus {
        size: training.size,
        success: Model::Linear(Linear::fit(&success, ALPHA, true)),
        times: (0..training.planners.len()).map(time_model).collect(),
    })
}
