//! IBaCoP's Pareto selection (Cenamor, de la Rosa and Fernández).

use itertools::Itertools;

use super::{Learner, Method, uniform};
use crate::{Scope, training::Training};

pub(super) static METHOD: Method = Method {
    name: "ibacop",
    summary: "Equal slices for the planners that, in some domain, none beats in both score and time",
    settings: &[],
    learner: Learner::Schedule(Scope::All, |training, _| {
        uniform::among(training, &pareto(training))
    }),
};

/// The planners on the Pareto front of any domain. Of exact equals, one stands for all.
pub(super) fn pareto(training: &Training<'_>) -> Vec<usize> {
    let mut chosen = Vec::new();
    for tasks in training.domains() {
        let record = |planner: usize| {
            let score: f64 = tasks.iter().map(|task| task.scores[planner]).sum();
            let times = tasks.iter().map(|task| task.runs[planner].time.unwrap_or(training.limit));
            (planner, score, times.sum::<f64>())
        };
        let records = (0..training.planners.len()).map(record);
        let mut best_score = 0.0;
        for (planner, score, _) in
            records.sorted_by(|a, b| a.2.total_cmp(&b.2).then(b.1.total_cmp(&a.1)))
        {
            if score > best_score {
                best_score = score;
                chosen.push(planner);
            }
        }
    }
    if chosen.is_empty() {
        training.all_planners()
    } else {
        chosen.into_iter().sorted().dedup().collect()
    }
}
