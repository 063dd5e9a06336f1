//! The hill climbing of Fast Downward Stone Soup (Helmert, Röger and Karpas).

use super::{Fitted, Learner, Method, Setting, Settings, settings::Values};
use crate::{
    Scope,
    allot::{Allotment, Demands, STEPS, within_size},
    training::{Training, Weights},
};

pub(super) static METHOD: Method = Method {
    name: "stone-soup",
    summary: "Hill climbing: each equal part of the limit goes to the planner that gains most by it",
    settings: &[PARTS],
    learner: Learner::Schedule(Scope::All, fit),
};

const PARTS: Setting = Setting {
    name: "parts",
    default: "best",
    help: "into how many parts the limit is cut; `best` tries several on the training tasks",
    values: Values::Whole(1, STEPS as usize),
};

/// From the whole limit down to ten seconds in half an hour.
const USUAL_PARTS: [u32; 12] = [1, 2, 3, 4, 6, 10, 15, 20, 30, 60, 90, 180];

fn fit(training: &Training<'_>, settings: &Settings) -> Fitted {
    let demands = training.demands(Weights::Tasks);
    let choices = settings.word(&PARTS).parse().map_or(USUAL_PARTS.to_vec(), |parts| vec![parts]);
    // The last of equals wins, so the coarsest comes last.
    let (_, best) = (choices.into_iter().rev())
        .map(|parts| within_size(&demands, training.size, |demands| climb(demands, parts)))
        .map(|allotment| (demands.worth(&allotment), allotment))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .expect("there is a choice");
    training.schedule(&demands, best).into()
}

fn climb(demands: &Demands, parts: u32) -> Allotment {
    let part = STEPS / parts;
    let mut allotment = Allotment::none(demands.planners());
    let mut open = demands.clone();
    let mut earned = demands.earnings(&allotment);
    for _ in 0..parts {
        let gain =
            |planner: usize, added| open.gain(&earned, planner, allotment.0[planner] + added);
        let best_with = |added| {
            let gains =
                (0..demands.planners()).rev().map(|planner| (gain(planner, added), planner));
            gains.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(gain, _)| gain > 0.0)
        };
        // On a plateau, head for the planner that could gain most from all the time that is left.
        let left = STEPS - allotment.total();
        let Some((_, planner)) = best_with(part).or_else(|| best_with(left)) else { break };
        allotment.0[planner] += part;
        earned = demands.earnings(&allotment);
        open = open.filter(|demand| demand.worth > earned[demand.task as usize]);
    }
    allotment
}
