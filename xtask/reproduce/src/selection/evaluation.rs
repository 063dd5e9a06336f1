//! From stored configurations to distinct sequences, with penalties and times.

use std::ptr;

use bdl_formats::autoscale::TIME_LIMIT;
use bdl_scaling::{MISSING_PENALTY, MOST_SOLVED, PerRole, Role, TIMES_JUDGED, ratio_penalty};
use bdl_spec::{Configuration, Parameters, Track};
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    accidents::{self, TaskKey},
    records::{Records, Sample, TASKS},
};

/// The penalty ignores shorter times.
const FLOOR: f64 = 5.0;
const TRIVIAL_SECONDS: f64 = 30.0;
/// A task that is solved sooner does not tell one sequence from another.
const INFORMATIVE_SECONDS: f64 = 2.0;

/// A sequence that was measured, and that differs from all earlier ones.
pub(super) struct Evaluated {
    pub(super) configuration: Configuration,
    pub(super) first_task: Parameters,
    pub(super) penalties: PerRole<f64>,
    /// Whose times it is scaled by: the baseline's if the state of the art solves all its tasks.
    pub(super) mode: Role,
    /// Equal tasks have equal numbers, in any sequence.
    pub(super) tasks: Vec<usize>,
    /// Those of them that took a telling time.
    pub(super) informative: Vec<usize>,
    /// For each task. The first `solved` are measured, and the others extrapolated.
    pub(super) seconds: Vec<f64>,
    pub(super) solved: usize,
    /// How many tasks the baseline solves at once.
    pub(super) trivial: usize,
}

impl Evaluated {
    pub(super) fn penalty(&self) -> f64 {
        self.penalties.baseline + self.penalties.state_of_the_art
    }
}

/// In the order in which they were stored.
pub(super) fn evaluate(records: &Records, track: Track) -> Vec<Evaluated> {
    let Records { spec, samples, sequences } = records;
    let mut numbers = FxHashMap::default();
    let mut number = |task: &TaskKey| {
        let unused = numbers.len();
        *numbers.entry(task.clone()).or_insert(unused)
    };
    let (mut seen, mut judge, mut evaluated) = (FxHashSet::default(), Judge::default(), Vec::new());
    for stored in sequences {
        let Some(configuration) = accidents::admit(stored, spec, track) else { continue };
        // Most sequences are dropped for what their first few tasks show.
        let mut later = accidents::tasks(stored, spec, configuration.clone()).peekable();
        let first = later.peeking_take_while(|task| samples.contains_key(&task.parameters));
        let first = first.collect_vec();
        let walks = PerRole::from_fn(|role| {
            Walk::along(first.iter().map(|task| &samples[&task.parameters][role]))
        });
        let baseline = walks.baseline.times();
        let both = baseline.iter().copied().zip_longest(walks.state_of_the_art.times());
        let faster = both.map(|both: EitherOrBoth<f64>| both.reduce(f64::min)).collect_vec();
        let (mode, times) = match faster.len() {
            TASKS => (Role::Baseline, &baseline),
            _ => (Role::StateOfTheArt, &faster),
        };

        let positions = informative_positions(&baseline).chain(informative_positions(times));
        let positions = accidents::in_order_of_a_python_set(positions);
        let informative = positions.into_iter().map(|it| number(&first[it])).collect_vec();
        if informative.is_empty() || !seen.insert(informative.clone()) {
            continue;
        }
        let seconds = accidents::extrapolate(times);
        let first_task = first[0].parameters.clone();
        let tasks = first.into_iter().chain(later).take(seconds.len());
        evaluated.push(Evaluated {
            first_task,
            penalties: PerRole::from_fn(|role| judge.penalty(&walks[role])),
            mode,
            tasks: tasks.map(|task| number(&task)).collect(),
            informative,
            seconds,
            solved: times.len(),
            trivial: baseline.iter().filter(|&&time| time < TRIVIAL_SECONDS).count(),
            configuration,
        });
    }
    evaluated
}

fn informative_positions(times: &[f64]) -> impl Iterator<Item = usize> {
    times.iter().positions(|time| (INFORMATIVE_SECONDS..=TIME_LIMIT).contains(time))
}

/// How far one role gets in a sequence.
struct Walk<'a> {
    length: usize,
    /// Of the tasks that it solves within the limit, the fastest first.
    samples: Vec<&'a Sample>,
}

impl<'a> Walk<'a> {
    fn along(samples: impl Iterator<Item = &'a Sample>) -> Self {
        let solved = samples.take_while(|it| !it.solved.is_empty());
        let mut samples =
            solved.take_while_inclusive(|it| it.penalised_mean() < TIME_LIMIT).collect_vec();
        let length = samples.len();
        samples.retain(|it| it.mean() <= TIME_LIMIT);
        samples.sort_by(|a, b| a.mean().total_cmp(&b.mean()));
        Self { length, samples }
    }

    fn times(&self) -> Vec<f64> {
        self.samples.iter().map(|it| it.penalised_mean()).collect()
    }
}

/// [`bdl_scaling::penalty`], for samples in place of single times.
#[derive(Default)]
struct Judge {
    /// By the addresses of two samples. Some have thousands of runs, and recur in most sequences.
    steps: FxHashMap<[*const Sample; 2], f64>,
}

impl Judge {
    fn penalty(&mut self, Walk { length, samples }: &Walk) -> f64 {
        let judged = samples.iter().filter(|it| it.mean() >= FLOOR).take(TIMES_JUDGED);
        let missing = TIMES_JUDGED - judged.clone().count();
        let roughness: f64 = judged.tuple_windows().map(|(a, b)| self.step(a, b)).sum();
        MISSING_PENALTY * missing as f64 + roughness + length.saturating_sub(MOST_SOLVED) as f64
    }

    /// The mean penalty of a run from the one sample beside a run from the other.
    fn step(&mut self, a: &Sample, b: &Sample) -> f64 {
        *self.steps.entry([a, b].map(ptr::from_ref)).or_insert_with(|| {
            let solved = a.solved.iter().cartesian_product(&b.solved);
            let rough: f64 = solved.map(|(x, y)| ratio_penalty(x.max(*y) / x.min(*y))).sum();
            let pairs = a.len() * b.len();
            let unsolved = pairs - a.solved.len() * b.solved.len();
            (rough + MISSING_PENALTY * unsolved as f64) / pairs as f64
        })
    }
}
