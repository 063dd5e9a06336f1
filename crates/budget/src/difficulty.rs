//! What is known of the tasks before a planner runs, as the features of a regression.

use bdl_model::{Normal, Point, Weight};
use bdl_runs::{Outcome, Run};

/// Lower levels tell more about a planner's start-up than about the task.
pub(crate) const LOWEST_LEVEL: f64 = -7.0;
/// A forecast of more than 50 time limits says only that the task is out of reach.
const HIGHEST_LEVEL: f64 = 4.0;
/// A task that was not solved is taken to lie so many levels above its bound.
const BEYOND_BOUND: f64 = 1.5;
/// The trend may bend at these mean levels, as where a planner has a long first phase.
const KNOTS: [f64; 3] = [-5.0, -3.0, -1.0];

/// One task, before any of the experiment's planners has run on it.
#[derive(Clone, Debug, Default)]
pub struct TaskHints {
    /// The number of its domain, counted from 0.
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

/// The tasks of an experiment, as points of a regression.
#[derive(Clone)]
pub struct Difficulty {
    pub(crate) time_limit: f64,
    /// Without measurements.
    pub(crate) points: Vec<Point>,
    pub(crate) prior: Vec<Weight>,
}

impl Difficulty {
    /// All tasks must have equally many hints.
    pub fn new(tasks: &[TaskHints], time_limit: f64) -> Self {
        let domain_count = tasks.iter().map(|task| task.domain + 1).max().unwrap_or(0);
        let sources = tasks.first().map_or(0, |task| task.hints.len());
        let mut points =
            vec![
                Point { trend: Vec::new(), noise: Vec::new(), measurements: Vec::new() };
                tasks.len()
            ];
        let mut by_size: Vec<usize> = (0..tasks.len()).collect();
        by_size.sort_by(|&a, &b| {
            tasks[a].domain.cmp(&tasks[b].domain).then(tasks[a].size.total_cmp(&tasks[b].size))
        });
        for domain in by_size.chunk_by(|&a, &b| tasks[a].domain == tasks[b].domain) {
            let mut unsolved_before = 0.0_f64;
            for (rank, &at) in domain.iter().enumerate() {
                let (task, place) = (&tasks[at], (rank as f64 + 0.5) / domain.len() as f64);
                let levels: Vec<Option<f64>> =
                    task.hints.iter().map(|hint| hint.map(|it| it.level(time_limit))).collect();
                let by_size = LOWEST_LEVEL + place * (HIGHEST_LEVEL - LOWEST_LEVEL);
                let level = mean(levels.iter().flatten().copied()).unwrap_or(by_size);
                let is_bound = |hint: &Hint| f64::from(matches!(hint, Hint::MoreThan(_)));
                let unsolved = mean(task.hints.iter().flatten().map(is_bound)).unwrap_or(0.0);
                // Among the tasks that nobody has solved, only the order of sizes is left.
                let depth = if unsolved == 1.0 { unsolved_before.ln_1p() } else { 0.0 };
                unsolved_before += f64::from(unsolved == 1.0);

                let mut trend = vec![1.0, level, unsolved, depth];
                trend.extend(KNOTS.map(|knot| (level - knot).max(0.0)));
                trend.extend(levels.iter().map(|own| own.map_or(0.0, |own| own - level)));
                let centred = level - KNOTS[1];
                let own = (0..domain_count).map(|it| f64::from(it == task.domain));
                trend.extend(own.flat_map(|is_own| [is_own, is_own * centred]));
                (points[at].trend, points[at].noise) = (trend, vec![1.0, centred]);
            }
        }
        Self { time_limit, points, prior: prior(sources, domain_count) }
    }

    /// With one more feature: how far each of these levels lies above what the hints say.
    pub(crate) fn with_levels(&self, levels: impl Iterator<Item = f64>) -> Self {
        let mut wider = self.clone();
        for (point, level) in wider.points.iter_mut().zip(levels) {
            point.trend.push(level.clamp(LOWEST_LEVEL, HIGHEST_LEVEL) - point.trend[1]);
        }
        wider.prior.push(Weight::new(0.5, 0.3));
        wider
    }
}

/// A planner is expected to be like the mean of the sources. The data tell how far it differs from
/// domain to domain, and how much it takes after single sources.
fn prior(sources: usize, domains: usize) -> Vec<Weight> {
    let learned =
        |family, deviation| Weight { prior: Normal::new(0.0, deviation), family: Some(family) };
    let mut prior = vec![
        Weight::new(0.0, 2.0),
        Weight::new(1.0, 0.3),
        Weight::new(x("U", 2.0), 1.5),
        Weight::new(1.0, 0.5),
    ];
    prior.extend(KNOTS.map(|_| Weight::new(0.0, x("KNOT", 0.3))));
    prior.extend((0..sources).map(|_| learned(0, 0.2)));
    prior.extend((0..domains).flat_map(|_| [learned(1, 1.0), learned(2, 0.3)]));
    prior
}

pub(crate) fn x(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |it| it.parse().unwrap())
} //X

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

    fn level(self, time_limit: f64) -> f64 {
        let level = match self {
            Self::About(seconds) => (seconds / time_limit).ln(),
            Self::MoreThan(seconds) => (seconds / time_limit).ln() + BEYOND_BOUND,
        };
        level.clamp(LOWEST_LEVEL, HIGHEST_LEVEL)
    }
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
