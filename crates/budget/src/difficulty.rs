//! What is known of the tasks before a planner runs: their order, and where others' frontiers lie.

use bdl_model::Normal;
use bdl_runs::{Outcome, Run};
use itertools::Itertools;

use crate::curve::{FRONTIERS, MARGIN, PLACES};

/// A task that was not solved is taken to need so many times its bound.
const BEYOND_BOUND: f64 = 10.0;
/// Shorter times, in time limits, tell more about a planner's start-up than about the task.
const SHORTEST: f64 = 1e-3;
/// The places by which the frontiers of planners that take after each other differ.
const KINSHIP: f64 = 1.5;

/// One task, before any of the experiment's planners has run on it.
#[derive(Clone, Debug, Default)]
pub struct TaskHints {
    /// The number of its domain.
    pub domain: usize,
    /// Anything that grows with its difficulty within the domain. It serves where hints are lacking.
    pub size: f64,
    /// One for each source, such as another planner's results or the forecasts of a set.
    pub hints: Vec<Option<Hint>>,
}

/// What one source says of the seconds that a task takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    /// So many.
    About(f64),
    /// More than so many.
    MoreThan(f64),
}

/// The tasks of an experiment, in order of difficulty.
pub struct Difficulty {
    pub(crate) time_limit: f64,
    pub(crate) tasks: usize,
    pub(crate) domains: Vec<Domain>,
}

/// A chance for each frontier.
pub(crate) type Frontiers = [f64; FRONTIERS];

pub(crate) struct Domain {
    /// Each task's number and place, the easiest first.
    pub tasks: Vec<(usize, usize)>,
    /// Where the frontier lies if the planner takes after each source. The last knows nothing.
    pub sources: Vec<Frontiers>,
}

impl Difficulty {
    /// All tasks must have equally many hints.
    pub fn new(tasks: &[TaskHints], time_limit: f64) -> Self {
        let by_size = (0..tasks.len()).sorted_by(|&a, &b| {
            tasks[a].domain.cmp(&tasks[b].domain).then(tasks[a].size.total_cmp(&tasks[b].size))
        });
        let by_size = by_size.collect_vec();
        let domains = by_size.chunk_by(|&a, &b| tasks[a].domain == tasks[b].domain);
        Self {
            time_limit,
            tasks: tasks.len(),
            domains: domains.map(|own| Domain::new(own, tasks, time_limit)).collect(),
        }
    }
}

impl Domain {
    fn new(by_size: &[usize], all: &[TaskHints], time_limit: f64) -> Self {
        // A task without hints stays behind the next smaller one.
        let mut level = f64::NEG_INFINITY;
        let levels = by_size.iter().map(|&task| {
            let levels = all[task]
                .hints
                .iter()
                .flatten()
                .map(|hint| (hint.seconds() / time_limit).max(SHORTEST).ln());
            level = mean(levels).unwrap_or(level);
            (task, level)
        });
        let ranked = levels.sorted_by(|a, b| a.1.total_cmp(&b.1)).enumerate();
        let tasks = ranked
            .map(|(rank, (task, _))| (task, (2 * rank + 1) * PLACES / (2 * by_size.len())))
            .collect();

        let anywhere = [1.0 / FRONTIERS as f64; FRONTIERS];
        let source = |source: usize| {
            let hints = by_size.iter().filter_map(|&task| all[task].hints[source]);
            let solved = mean(hints.map(|hint| {
                f64::from(matches!(hint, Hint::About(seconds) if seconds <= time_limit))
            }));
            solved.map_or(anywhere, |share| around(share * PLACES as f64))
        };
        Self {
            tasks,
            sources: (0..all[by_size[0]].hints.len()).map(source).chain([anywhere]).collect(),
        }
    }
}

/// A planner that solves all tasks, or none, may have its frontier anywhere beyond them.
fn around(place: f64) -> Frontiers {
    let kin = Normal::new(place, KINSHIP);
    let densities: Frontiers = std::array::from_fn(|at| {
        kin.density((at as f64 - MARGIN as f64).clamp(0.0, PLACES as f64))
    });
    let sum: f64 = densities.iter().sum();
    densities.map(|density| density / sum)
}

impl Hint {
    /// What a recorded run says. A failure that is not for want of time or memory says nothing.
    pub fn of(run: &Run) -> Option<Self> {
        match run.outcome {
            Outcome::Solved => run.time.map(Self::About),
            outcome if outcome.hit_a_limit() || outcome == Outcome::Unsolved => {
                run.time_limit.map(Self::MoreThan)
            }
            _ => None,
        }
    }

    fn seconds(self) -> f64 {
        match self {
            Self::About(seconds) => seconds,
            Self::MoreThan(seconds) => seconds * BEYOND_BOUND,
        }
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
