//! From a method's simulated runs to its figures.

use bdl_runs::Run;
use bdl_stats::{Estimate, SIGNIFICANCE, classical::paired_t, mean};
use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::{Dataset, Gap, Target};

/// In PAR10, an unsolved task counts as so many time limits.
const PENALTY: f64 = 10.0;

/// How a method did on the tested tasks. All of it is simulated from recorded runs.
#[derive(Clone, Debug, Serialize)]
pub struct Performance {
    /// The method with all its settings, or what the bound is.
    pub method: String,
    /// What kind of thing it is, since a schedule has it easier than a single pick.
    pub kind: Kind,
    /// Tasks solved. It is a mean, and may have a fraction, if several folds test a task.
    #[serde(serialize_with = "whole_if_it_is")]
    pub solved: f64,
    /// The sum of the target's scores.
    #[serde(serialize_with = "whole_if_it_is")]
    pub score: f64,
    /// That score, in percent of the number of tasks.
    pub percent: Estimate,
    /// By how many points that exceeds the single best planner's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<Estimate>,
    /// Mean seconds, with ten limits for an unsolved task.
    pub par10: f64,
    /// How far the schedule in hindsight may be from the best.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
}

/// What stands behind a [`Performance`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// One planner got all the time on each task.
    SinglePick,
    /// Several planners shared it.
    Schedule,
    /// It knew the test tasks' results.
    Bound,
}

/// A method's results, task by task.
#[derive(Clone)]
pub(super) struct Sample {
    method: String,
    kind: Kind,
    gap: Option<Gap>,
    solved: f64,
    par10: f64,
    /// In the order of the tasks.
    scores: Vec<f64>,
}

impl Sample {
    pub(super) fn new(
        method: String,
        kind: Kind,
        runs: impl Iterator<Item = (usize, Run)>,
        data: &Dataset,
        target: Target,
    ) -> Self {
        let (limit, runs) =
            (data.time_limit(), runs.sorted_by_key(|&(task, _)| task).collect_vec());
        let by_task = |measure: &dyn Fn(usize, Run) -> f64| {
            let tasks = runs.chunk_by(|a, b| a.0 == b.0);
            tasks
                .filter_map(|runs| mean(runs.iter().map(|&(task, run)| measure(task, run))))
                .collect_vec()
        };
        Self {
            method,
            kind,
            gap: None,
            solved: by_task(&|_, run| run.is_solved().into()).iter().sum(),
            par10: mean(by_task(&|_, run| run.time.unwrap_or(PENALTY * limit))).unwrap_or_default(),
            scores: by_task(&|task, run| target.score(run, data.results().row(task), limit)),
        }
    }

    pub(super) fn with_gap(self, gap: Option<Gap>) -> Self {
        Self { gap, ..self }
    }

    /// `units` are the sizes of the groups of tasks that are independent of each other.
    pub(super) fn performance(self, units: &[usize], single_best: Option<&Self>) -> Performance {
        let Self { method, kind, gap, solved, par10, scores } = self;
        let estimate = if kind == Kind::Bound { clustered_mean } else { share };
        let percent = estimate(&scores, units).map(|share| 100.0 * share.clamp(0.0, 1.0));
        let gain = single_best.map(|rival| {
            let gains =
                scores.iter().zip(&rival.scores).map(|(own, rival)| own - rival).collect_vec();
            clustered_mean(&gains, units).map(|share| 100.0 * share.clamp(-1.0, 1.0))
        });
        Performance { method, kind, solved, score: scores.iter().sum(), percent, gain, par10, gap }
    }
}

/// The mean of scores from 0 to 1. At either end they show no spread, so the interval is then
/// Clopper and Pearson's for as many units.
fn share(scores: &[f64], units: &[usize]) -> Estimate {
    let estimate = clustered_mean(scores, units);
    let least_for_all = (SIGNIFICANCE / 2.0).powf(1.0 / units.len() as f64);
    match estimate.value {
        1.0 => Estimate { low: least_for_all, ..estimate },
        0.0 => Estimate { high: 1.0 - least_for_all, ..estimate },
        _ => estimate,
    }
}

/// The mean with a cluster-robust interval: tasks of one domain stand or fall together, so it is the
/// units' summed deviations that are held against Student's distribution.
fn clustered_mean(values: &[f64], units: &[usize]) -> Estimate {
    let value = mean(values.iter().copied()).unwrap_or_default();
    let mean_size = values.len() as f64 / units.len() as f64;
    let mut deviations = values.iter().map(|each| (each - value) / mean_size);
    let of_unit = |&size: &usize| (value + deviations.by_ref().take(size).sum::<f64>(), 0.0);
    let exact = Estimate { value, low: value, high: value };
    let test = paired_t(&units.iter().map(of_unit).collect_vec());
    test.map_or(exact, |test| Estimate { value, ..test.difference })
}

fn whole_if_it_is<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.fract() == 0.0 {
        (*value as u64).serialize(serializer)
    } else {
        value.serialize(serializer)
    }
}

#[test]
fn copies_of_a_task_in_one_domain_do_not_narrow_the_interval() {
    let once = clustered_mean(&[1.0, 0.0, 1.0, 1.0, 0.0], &[1; 5]);
    let thrice = [1.0, 0.0, 1.0, 1.0, 0.0].map(|value| [value; 3]).concat();
    let (clustered, naive) = (clustered_mean(&thrice, &[3; 5]), clustered_mean(&thrice, &[1; 15]));
    // 0.6 + t(4) * sqrt(0.3 / 5)
    assert!((once.high - 1.2801).abs() < 1e-4 && (clustered.high - once.high).abs() < 1e-9);
    assert!(naive.high < 0.9);
}
