//! PbP (Gerevini, Saetti and Vallati): a few planners per domain, in round robin.

use bdl_stats::{
    classical::{Zeros, signed_rank},
    quantile, sorted,
};
use itertools::Itertools;

use super::{Fitted, Learner, Method, Settings};
use crate::{
    Schedule, Scope, Target,
    allot::equal_shares,
    training::{Training, Weights},
};

pub(super) static METHOD: Method = Method {
    name: "pbp",
    summary: "Up to three planners that no other three beat in a signed-rank test, in round robin",
    settings: &[],
    learner: Learner::Schedule(Scope::Domain, fit),
};

const MOST_MEMBERS: usize = 3;
/// A planner's slots end when it would have solved these shares of the tasks that it solves.
const SLOT_SHARES: [f64; 9] = [0.25, 0.5, 0.75, 0.8, 0.85, 0.9, 0.95, 0.97, 0.99];
/// Every cluster is simulated, so of many planners only the most promising take part.
const MOST_CANDIDATES: usize = 10;
/// Strict, as each cluster faces many others.
const SIGNIFICANCE: f64 = 0.001;

struct Cluster {
    schedule: Schedule<usize>,
    solved: usize,
    scores: Vec<f64>,
    total: f64,
}

fn fit(training: &Training<'_>, _: &Settings) -> Fitted {
    let (most, limit) = (training.size.min(MOST_MEMBERS), training.limit);
    // Solved or not would seldom tell clusters apart, so coverage is tested by speed.
    let tested = if training.target == Target::Quality { Target::Quality } else { Target::Time };
    let complementary =
        equal_shares(&training.demands(Weights::Tasks), &training.all_planners(), most);
    let strongest = training.ranking(|task, planner| task.scores[planner]);
    let candidates = complementary.into_iter().chain(strongest).unique().take(MOST_CANDIDATES);
    let slots = candidates.map(|planner| (planner, slots(training, planner))).collect_vec();

    let simulate = |members| {
        let schedule = round_robin(members, limit);
        let (mut solved, mut scores) = (0, Vec::new());
        for task in &training.tasks {
            let run = schedule.simulate(training.target, |&planner| task.runs[planner]);
            solved += usize::from(run.is_solved());
            scores.push(tested.score(run, task.runs, limit));
        }
        Cluster { schedule, solved, total: scores.iter().sum(), scores }
    };
    let mut clusters =
        (1..=most).flat_map(|size| slots.iter().combinations(size)).map(simulate).collect_vec();
    clusters.sort_by(|a, b| b.total.total_cmp(&a.total));
    if training.target == Target::Coverage {
        clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.solved));
    }
    let unbeaten = |cluster: &Cluster| !clusters.iter().any(|rival| beats(rival, cluster));
    let chosen = clusters.iter().position(unbeaten).unwrap_or(0);
    clusters.swap_remove(chosen).schedule.into()
}

fn beats(a: &Cluster, b: &Cluster) -> bool {
    a.total > b.total && {
        let pairs = a.scores.iter().copied().zip(b.scores.iter().copied()).collect_vec();
        signed_rank(&pairs, Zeros::Drop)
            .is_some_and(|found| found.test.best().greater <= SIGNIFICANCE)
    }
}

/// The length of a planner's turn in each round.
fn slots(training: &Training<'_>, planner: usize) -> Vec<f64> {
    let times = sorted(training.tasks.iter().filter_map(|task| task.runs[planner].time));
    let ends =
        SLOT_SHARES.map(|share| if times.is_empty() { 0.0 } else { quantile(&times, share) });
    [0.0].into_iter().chain(ends).tuple_windows().map(|(start, end)| end - start).collect()
}

/// The shortest first slot leads. What the rounds leave of the limit is shared equally.
fn round_robin(mut members: Vec<&(usize, Vec<f64>)>, limit: f64) -> Schedule<usize> {
    members.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    let rounds = (0..SLOT_SHARES.len()).cartesian_product(&members);
    let mut turns = rounds.map(|(round, (planner, slots))| (*planner, slots[round])).collect_vec();
    let left = (limit - turns.iter().map(|(_, seconds)| seconds).sum::<f64>()).max(0.0);
    turns.extend(members.iter().map(|(planner, _)| (*planner, left / members.len() as f64)));
    Schedule::up_to(limit, turns)
}
