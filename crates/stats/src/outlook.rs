//! Coverage in an experiment of which a budget has left runs out.

use std::ops::Range;

use bdl_runs::{Draws, Results};
use itertools::Itertools;
use serde::Serialize;

use crate::{
    Estimate, Verdict,
    estimate::{moments, quantile, sorted},
    scaling::doubt,
    share_solved,
};

/// What one planner's coverage would be if all its runs were made.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outlook {
    /// The tasks that it has solved. This alone is a measurement.
    pub solved: f64,
    /// Its runs that were left out.
    pub left_out: usize,
    /// The median and the [central interval](Self::CONFIDENCE) of its coverage.
    pub coverage: Estimate,
    /// The CPU time that the runs that were left out are expected to take.
    pub seconds_for_all: f64,
    #[serde(skip)]
    draws: Vec<f64>,
}

/// Which of two planners would solve more if all their runs were made.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lead {
    /// The tasks on which each has a run or a forecast.
    pub tasks: usize,
    /// Those of A and of B.
    pub outlooks: [Outlook; 2],
    /// A's coverage less B's.
    pub difference: Estimate,
    /// Equal coverage counts half.
    pub probability_a_solves_more: f64,
    /// At the same level as every other verdict.
    pub verdict: Verdict,
    /// The further CPU time after which there would be a verdict, if the difference is as forecast.
    pub seconds_to_be_sure: f64,
}

impl Outlook {
    /// The chance that the interval holds the coverage.
    pub const CONFIDENCE: f64 = 0.9;

    /// Of a planner on some tasks.
    pub fn new(results: &Results, tasks: impl IntoIterator<Item = usize>, planner: usize) -> Self {
        let (mut solved, mut left_out, mut seconds_for_all) = (0.0, 0, 0.0);
        let mut draws = vec![0.0; Draws::COUNT];
        for task in tasks {
            solved += share_solved(results.repetitions(task, planner));
            if let Some(forecast) = results.forecast(task, planner) {
                forecast.draws.solved().for_each(|draw| draws[draw] += 1.0);
                (left_out, seconds_for_all) = (left_out + 1, seconds_for_all + forecast.seconds);
            }
        }
        draws.iter_mut().for_each(|draw| *draw += solved);
        Self { solved, left_out, coverage: interval(draws.iter().copied()), seconds_for_all, draws }
    }
}

impl Lead {
    /// Of two planners on some tasks.
    pub fn new(results: &Results, tasks: Range<usize>, planners: [usize; 2]) -> Self {
        let is_covered = |task, planner| {
            results.run(task, planner).outcome.was_run()
                || results.forecast(task, planner).is_some()
        };
        let tasks =
            tasks.filter(|&task| planners.iter().all(|&it| is_covered(task, it))).collect_vec();
        let outlooks =
            planners.map(|planner| Outlook::new(results, tasks.iter().copied(), planner));
        let [a, b] = &outlooks;
        let differences =
            a.draws.iter().cartesian_product(&b.draws).map(|(a, b)| a - b).collect_vec();
        let score =
            |&difference: &f64| if difference == 0.0 { 0.5 } else { f64::from(difference > 0.0) };
        let probability = differences.iter().map(score).sum::<f64>() / differences.len() as f64;
        let verdict = Verdict::new(doubt(probability), probability > 0.5);

        let (mean, variance) = moments(&differences);
        let bearable = (mean / Estimate::normal(0.0, 1.0).high).powi(2);
        // A run is taken to remove its share of the variance, by the doubt about its own outcome.
        let prospects = planners.into_iter().zip(&outlooks).flat_map(|(planner, outlook)| {
            let doubt = |draws: Draws| {
                (draws.solved().count() * (Draws::COUNT - draws.solved().count())) as f64
            };
            let own = tasks.iter().filter_map(move |&task| results.forecast(task, planner));
            let per_doubt = moments(&outlook.draws).1
                / own.clone().map(|it| doubt(it.draws)).sum::<f64>().max(1.0);
            own.map(move |it| (it.seconds, per_doubt * doubt(it.draws)))
        });
        let for_all = a.seconds_for_all + b.seconds_for_all;
        Self {
            tasks: tasks.len(),
            difference: interval(differences),
            probability_a_solves_more: probability,
            verdict,
            seconds_to_be_sure: match verdict {
                Verdict::CannotTell => {
                    price(prospects, variance - bearable).unwrap_or(for_all).min(for_all)
                }
                _ => 0.0,
            },
            outlooks,
        }
    }
}

/// The seconds that remove so much variance, given runs with their seconds and what they remove.
fn price(runs: impl Iterator<Item = (f64, f64)>, mut variance: f64) -> Option<f64> {
    let mut sum = 0.0;
    runs.sorted_by(|a, b| (b.1 / b.0).total_cmp(&(a.1 / a.0))).find_map(|(seconds, gain)| {
        (sum, variance) = (sum + seconds, variance - gain);
        (variance <= 0.0).then_some(sum)
    })
}

fn interval(draws: impl IntoIterator<Item = f64>) -> Estimate {
    let (draws, tail) = (sorted(draws), (1.0 - Outlook::CONFIDENCE) / 2.0);
    let [low, value, high] = [tail, 0.5, 1.0 - tail].map(|share| quantile(&draws, share));
    Estimate { value, low, high }
}
