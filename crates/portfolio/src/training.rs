//! All that a method may see: the training tasks, and what it is to aim at.

use bdl_runs::Run;
use bdl_stats::{quantile, sorted};
use itertools::Itertools;

use crate::{
    Dataset, Goal, Schedule, Target,
    allot::{Allotment, Demands, STEPS, arrange},
    feature::{Feature, complete},
    schedule::ROUNDING,
};

/// Some tasks of a [`Dataset`], with no way back to the others.
#[derive(Clone)]
pub(crate) struct Training<'a> {
    pub(crate) planners: &'a [String],
    pub(crate) limit: f64,
    pub(crate) target: Target,
    /// The most planners in a schedule, from one to all.
    pub(crate) size: usize,
    pub(crate) seed: u64,
    /// Those of one domain are neighbours.
    pub(crate) tasks: Vec<Example<'a>>,
    /// Empty, unless the method asked for features.
    pub(crate) features: Vec<Feature>,
}

/// A training task.
#[derive(Clone)]
pub(crate) struct Example<'a> {
    pub(crate) domain: &'a str,
    pub(crate) runs: &'a [Run],
    /// The target's score for each planner, if it has all the time to itself.
    pub(crate) scores: Vec<f64>,
    pub(crate) features: Vec<f64>,
}

/// What counts alike in training.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Weights {
    Tasks,
    /// A domain with many tasks says no more about an unseen domain than one with few.
    Domains,
}

impl<'a> Training<'a> {
    pub(crate) fn new(
        data: &'a Dataset,
        tasks: &[usize],
        goal: &Goal,
        with_features: bool,
    ) -> Self {
        let (planners, limit) = (data.planners(), data.time_limit());
        let names = if with_features { &data.features().names[..] } else { &[] };
        let describe = |(index, name): (usize, &String)| {
            let mut values =
                sorted(tasks.iter().filter_map(|&task| data.task(task).features[index]));
            values.resize(values.len().max(1), 0.0);
            let [least, median, most] = [0.0, 0.5, 1.0].map(|share| quantile(&values, share));
            Feature { name: name.clone(), least, median, most }
        };
        let features = names.iter().enumerate().map(describe).collect_vec();
        let example = |&task: &usize| {
            let runs = data.results().row(task);
            Example {
                domain: data.domain(task),
                runs,
                scores: goal.target.scores(runs, limit),
                features: complete(&features, data.task(task).features),
            }
        };
        let tasks = tasks.iter().sorted().map(example).collect();
        let size = goal.size.unwrap_or(usize::MAX).clamp(1, planners.len());
        Self { planners, limit, target: goal.target, size, seed: goal.seed, tasks, features }
    }

    /// The same training on other tasks.
    pub(crate) fn on(&self, tasks: Vec<Example<'a>>) -> Self {
        Self { tasks, features: self.features.clone(), ..*self }
    }

    /// The tasks of each domain.
    pub(crate) fn domains(&self) -> impl Iterator<Item = &[Example<'a>]> {
        self.tasks.chunk_by(|a, b| a.domain == b.domain)
    }

    pub(crate) fn all_planners(&self) -> Vec<usize> {
        (0..self.planners.len()).collect()
    }

    /// The weight of each task.
    pub(crate) fn weights(&self, weights: Weights) -> Vec<f64> {
        let of_domain = |tasks: &[Example<'_>]| match weights {
            Weights::Tasks => vec![1.0; tasks.len()],
            Weights::Domains => vec![1.0 / tasks.len() as f64; tasks.len()],
        };
        self.domains().flat_map(of_domain).collect()
    }

    /// The steps that a planner needs for a task, and what its plan is worth. A plan is worth no
    /// less for coming late: speed is a matter of order, which [`arrange`] settles.
    pub(crate) fn offer(&self, task: &Example<'_>, planner: usize) -> Option<(u32, f64)> {
        let steps =
            task.runs[planner].time? * f64::from(STEPS) / self.limit * (1.0 - ROUNDING / 2.0);
        let worth = if self.target == Target::Quality { task.scores[planner] } else { 1.0 };
        Some(((steps.ceil() as u32).clamp(1, STEPS), worth))
    }

    pub(crate) fn demands(&self, weights: Weights) -> Demands {
        let weights = self.weights(weights);
        Demands::new(self.tasks.len(), self.planners.len(), |task, planner| {
            self.offer(&self.tasks[task], planner)
                .map(|(steps, worth)| (steps, worth * weights[task]))
        })
    }

    /// The schedule that gives out the whole limit in the proportions of an allotment.
    pub(crate) fn schedule(&self, demands: &Demands, allotment: Allotment) -> Schedule<usize> {
        arrange(demands, allotment, self.target, self.limit)
    }

    /// The planners, best first: by their scores, then by tasks solved, then by time taken.
    pub(crate) fn ranking(&self, score: impl Fn(&Example<'_>, usize) -> f64) -> Vec<usize> {
        let merit = |planner: usize| {
            let times = self.tasks.iter().filter_map(|task| task.runs[planner].time);
            let score: f64 = self.tasks.iter().map(|task| score(task, planner)).sum();
            ((score, times.clone().count(), -times.sum::<f64>()), planner)
        };
        let merits = (0..self.planners.len()).map(merit);
        let best_first =
            merits.sorted_by(|a, b| b.0.partial_cmp(&a.0).expect("scores are numbers"));
        best_first.map(|(_, planner)| planner).collect()
    }
}

impl Example<'_> {
    /// Whether any planner solves it.
    pub(crate) fn is_solved(&self) -> bool {
        self.runs.iter().any(Run::is_solved)
    }
}
