//! How well a benchmark set tells planners apart, by the measures of Torralba, Seipp and Sievers.

use std::collections::HashMap;

use bdl_runs::{Domain, Outcome, Results, Run};
use itertools::Itertools;
use serde::Serialize;

use crate::{Clock, estimate, quantile, share_solved, sorted};

/// Times below this share of the limit (5 s of 30 minutes) are too short to rank tasks by.
const SHORTEST_SHARE: f64 = 1.0 / 360.0;
/// A planner could become this many times faster without solving one more task.
const GAP: f64 = 10.0;
/// The limit is halved so often to see which doublings add a task: from 30 minutes to 56 s.
const DOUBLINGS: i32 = 5;
/// Different tasks may well agree on fewer expansions than these.
const TELLING_EXPANSIONS: f64 = 1000.0;

/// The quality of one domain's tasks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assessment {
    /// Its name.
    pub domain: String,
    /// The tasks on which all the `planners` were run.
    pub tasks: usize,
    /// The other tasks, which are left out.
    pub missing: usize,
    /// The planners that were run in this domain.
    pub planners: usize,
    /// The fewest tasks that one of them solves, as the mean over its repetitions.
    #[serde(serialize_with = "estimate::tasks")]
    pub min_coverage: f64,
    /// The most.
    #[serde(serialize_with = "estimate::tasks")]
    pub max_coverage: f64,
    /// The pairs of planners whose coverage differs.
    pub comparisons: usize,
    /// All pairs.
    pub pairs: usize,
    /// The share of the last five doublings of the time limit that give a planner another task.
    pub doublings: Option<f64>,
    /// The median factor from one task's best time to the next one's. 1.5 to 2 is ideal.
    pub typical_step: Option<f64>,
    /// The largest such factor. If it ends at the limit, it is a lower bound.
    pub largest_step: Option<f64>,
    /// The best time on each solved task, shortest first.
    pub best_times: Vec<f64>,
    /// Groups of tasks that are the same.
    pub duplicates: Vec<Vec<String>>,
    /// What is wrong, if anything.
    pub diagnosis: Vec<Flaw>,
}

/// A reason why a domain may hide a difference between planners.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    /// A planner solves every task, so a better one could not show it.
    TooEasy,
    /// Half the planners solve nothing, or the best solves under a tenth of the tasks.
    TooHard,
    /// The best times jump more than tenfold between neighbouring tasks.
    Gap,
    /// Some tasks are the same.
    Duplicates,
}

/// Assesses each domain of a table.
pub fn assess(results: &Results) -> Vec<Assessment> {
    let clock = Clock::of(results);
    let limit = results.time_limit().unwrap_or(clock.longest);
    results.domains().iter().map(|domain| assess_domain(results, domain, &clock, limit)).collect()
}

fn assess_domain(results: &Results, domain: &Domain, clock: &Clock, limit: f64) -> Assessment {
    let was_run = |task, planner| results.run(task, planner).outcome.was_run();
    let planners = (0..results.planners().len())
        .filter(|&planner| domain.tasks.clone().any(|task| was_run(task, planner)))
        .collect_vec();
    let tasks = (domain.tasks.clone())
        .filter(|&task| !planners.is_empty() && planners.iter().all(|&p| was_run(task, p)))
        .collect_vec();
    let solved_by = |planner| {
        let solved: f64 =
            tasks.iter().map(|&task| share_solved(results.repetitions(task, planner))).sum();
        // Equal sums of thirds must stay equal.
        (solved * 1e9).round() / 1e9
    };
    let coverages = sorted(planners.iter().copied().map(solved_by));
    let pairs_among = |count: usize| count * count.saturating_sub(1) / 2;
    let ties: usize = coverages.chunk_by(f64::eq).map(|tie| pairs_among(tie.len())).sum();
    let max_coverage = coverages.last().copied().unwrap_or(0.0);

    let rows = || {
        tasks
            .iter()
            .map(|&task| planners.iter().map(move |&planner| results.repetitions(task, planner)))
    };
    let best_times =
        sorted(rows().filter_map(|row| {
            row.filter_map(|runs| clock.median(runs).measured()).reduce(f64::min)
        }));
    // A task on which all crash, or which has no plan, is not known to be hard.
    let hit_a_limit = |run: &Run| run.outcome.hit_a_limit() || run.outcome == Outcome::Unsolved;
    let out_of_reach = rows().any(|row| {
        row.clone().all(|runs| clock.median(runs).measured().is_none() && share_solved(runs) < 1.0)
            && row.flatten().any(hit_a_limit)
    });
    let steps = steps(&best_times, out_of_reach, limit);
    let adds_a_task = |(&planner, halvings): (&usize, i32)| {
        let end = limit / 2_f64.powi(halvings);
        let mut times = tasks
            .iter()
            .filter_map(|&task| clock.median(results.repetitions(task, planner)).measured());
        times.any(|time| time > 0.5 * end && time <= end)
    };
    let doublings = planners
        .iter()
        .cartesian_product(0..DOUBLINGS)
        .map(adds_a_task)
        .map(f64::from)
        .collect_vec();
    let duplicates = duplicates(results, domain);
    let judged = !tasks.is_empty();
    let half_fail = || coverages[(coverages.len() - 1) / 2] == 0.0;
    let diagnosis = [
        (Flaw::TooEasy, judged && max_coverage == tasks.len() as f64),
        (Flaw::TooHard, judged && (half_fail() || 10.0 * max_coverage < tasks.len() as f64)),
        (Flaw::Gap, steps.last().is_some_and(|&largest| largest > GAP)),
        (Flaw::Duplicates, !duplicates.is_empty()),
    ];
    Assessment {
        domain: domain.name.clone(),
        tasks: tasks.len(),
        missing: domain.tasks.len() - tasks.len(),
        planners: planners.len(),
        min_coverage: coverages.first().copied().unwrap_or(0.0),
        max_coverage,
        comparisons: pairs_among(planners.len()) - ties,
        pairs: pairs_among(planners.len()),
        doublings: judged.then(|| doublings.iter().sum::<f64>() / doublings.len() as f64),
        typical_step: (!steps.is_empty()).then(|| quantile(&steps, 0.5)),
        largest_step: steps.last().copied(),
        best_times,
        duplicates,
        diagnosis: diagnosis.into_iter().filter_map(|(flaw, has)| has.then_some(flaw)).collect(),
    }
}

/// The factors between the best times of neighbouring tasks, smallest first. All short times count
/// as one, and so do all tasks that are out of reach.
fn steps(best_times: &[f64], out_of_reach: bool, limit: f64) -> Vec<f64> {
    let shortest = limit * SHORTEST_SHARE;
    let times = best_times.iter().copied().chain(out_of_reach.then_some(limit));
    let mut times = times.map(|time| time.clamp(shortest, limit)).collect_vec();
    times.dedup_by(|a, b| a == b && (*a == shortest || *a == limit));
    sorted(times.windows(2).map(|pair| pair[1] / pair[0]))
}

/// Tasks are the same if their content is. Where that is not known, they are taken to be if every
/// planner expands the same, large, number of states on them.
fn duplicates(results: &Results, domain: &Domain) -> Vec<Vec<String>> {
    #[derive(PartialEq, Eq, Hash)]
    enum Identity<'a> {
        Content(&'a str),
        Expansions(Vec<Option<u64>>),
    }

    let mut groups: HashMap<Identity<'_>, Vec<usize>> = HashMap::new();
    for task in domain.tasks.clone() {
        let expansions = || results.row(task).iter().map(|run| run.expansions);
        let identity = match &results.tasks()[task].fingerprint {
            Some(fingerprint) => Identity::Content(fingerprint),
            None if expansions().flatten().filter(|&n| n >= TELLING_EXPANSIONS).count() > 1 => {
                Identity::Expansions(expansions().map(|n| n.map(f64::to_bits)).collect())
            }
            None => continue,
        };
        groups.entry(identity).or_default().push(task);
    }
    let names =
        |group: Vec<usize>| group.iter().map(|&t| results.tasks()[t].name.clone()).collect();
    groups.into_values().filter(|group| group.len() > 1).sorted().map(names).collect()
}
