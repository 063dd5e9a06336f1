//! The greedy schedule of Streeter and Smith.

use super::{Learner, Method, settings::WEIGHTS};
use crate::{
    Schedule, Scope,
    allot::{Allotment, Demands, STEPS, greedy, within_size},
    training::{Training, Weights},
};

pub(super) static METHOD: Method = Method {
    name: "greedy",
    summary: "Always extend the slice that solves the most new tasks per added second",
    settings: &[WEIGHTS],
    learner: Learner::Schedule(Scope::All, |training, settings| {
        schedule(training, settings.weights()).into()
    }),
};

pub(super) fn schedule(training: &Training<'_>, weights: Weights) -> Schedule<usize> {
    let demands = training.demands(weights);
    training.schedule(&demands, within_size(&demands, training.size, allot))
}

/// Quick wins can use up the time that one strong planner needs, by which the greedy rule may lose
/// any amount. Taking that planner alone if it does better is what bounds the loss.
fn allot(demands: &Demands) -> Allotment {
    let none = Allotment::none(demands.planners());
    let alone = (0..demands.planners()).rev().map(|planner| none.clone().with(&[planner], STEPS));
    let candidates = alone.chain([greedy(demands, none.clone(), STEPS)]);
    let scored = candidates.map(|allotment| (demands.worth(&allotment), allotment));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a candidate").1
}

#[test]
fn a_quick_win_does_not_cost_the_strong_planner_its_time() {
    let offer = |task, planner| match (task, planner) {
        (0, 0) => Some((1, 1.0)),
        (1.., 1) => Some((STEPS, 1.0)),
        _ => None,
    };
    assert_eq!(allot(&Demands::new(10, 2, offer)), Allotment(vec![0, STEPS]));
}
