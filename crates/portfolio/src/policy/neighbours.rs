//! A greedy schedule for the training tasks that resemble the one at hand, if any do.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Chooser, Context, Ranking};
use crate::{
    Schedule,
    allot::{Allotment, Demands, STEPS, arrange, greedy, within_size},
    models::{Forest, Model, Scaling, double},
};

/// A task is seldom just as hard as its neighbour, so each also counts as easier and as harder.
const STRETCHES: [f64; 3] = [0.5, 1.0, 2.0];

/// A place has this many units to a standard deviation, so that it fits a byte.
const PLACE_UNITS: f64 = 30.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Neighbours {
    pub(crate) size: usize,
    /// Steps by planner, with which every schedule begins.
    pub(crate) presolver: Vec<u32>,
    /// The furthest that a familiar task lies from its nearest training task.
    pub(crate) radius: u32,
    pub(crate) scaling: Scaling,
    pub(crate) tasks: Vec<Neighbour>,
    pub(crate) forest: Forest,
}

/// A training task that some planner solves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Neighbour {
    pub(crate) domain: String,
    /// Its scaled features.
    pub(crate) place: Vec<i8>,
    /// By planner: the steps that it needs.
    pub(crate) steps: Vec<Option<u32>>,
    /// By planner: what its plan is worth. Empty if every plan is worth 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) worth: Vec<f32>,
}

impl Neighbour {
    fn offer(&self, planner: usize) -> Option<(u32, f64)> {
        Some((self.steps[planner]?, self.worth.get(planner).map_or(1.0, |&worth| worth.into())))
    }
}

impl Neighbours {
    pub(crate) fn is_familiar(&self, features: &[f64]) -> bool {
        let place = place(&self.scaling.apply(features));
        self.tasks.iter().any(|task| distance(&place, &task.place) <= self.radius)
    }

    /// The domain and weight of each similar task.
    pub(crate) fn similar(&self, features: &[f64]) -> impl Iterator<Item = (&str, f64)> {
        let similar = self.forest.similar(features).into_iter();
        similar.map(|(task, weight)| (self.tasks[task].domain.as_str(), weight))
    }

    fn demands(&self, features: &[f64]) -> Demands {
        let copies =
            self.forest.similar(features).into_iter().cartesian_product(STRETCHES).collect_vec();
        Demands::new(copies.len(), self.presolver.len(), |copy, planner| {
            let ((task, weight), stretch) = copies[copy];
            let (steps, worth) = self.tasks[task].offer(planner)?;
            let steps = (f64::from(steps) * stretch).ceil() as u32;
            Some((steps.clamp(1, STEPS), weight * worth / STRETCHES.len() as f64))
        })
    }
}

impl Chooser for Neighbours {
    fn schedule(&self, context: Context<'_>, features: &[f64]) -> Option<Schedule> {
        self.is_familiar(features).then(|| {
            let demands = self.demands(features);
            let allotment = within_size(&demands, self.size, |demands| {
                greedy(demands, Allotment(self.presolver.clone()), STEPS)
            });
            arrange(&demands, allotment, context.target, context.time_limit).named(context.planners)
        })
    }

    fn ranking(&self, features: &[f64]) -> Ranking {
        let similar = self.forest.similar(features);
        let alone = |planner| {
            let earned =
                |&(task, weight): &(usize, f64)| Some(weight * self.tasks[task].offer(planner)?.1);
            similar.iter().filter_map(earned).sum()
        };
        Ranking::new("score alone on similar tasks", (0..self.presolver.len()).map(alone))
    }

    fn model(&self) -> Option<&Model> {
        None
    }

    fn importance(&self, _: usize) -> Vec<f64> {
        double(&self.forest.importance)
    }

    fn fits(&self, context: Context<'_>) -> bool {
        let (features, planners) = (context.features, context.planners.len());
        let is_sound = |task: &Neighbour| {
            task.steps.len() == planners
                && task.worth.iter().all(|worth| (0.0..=1.0).contains(worth))
        };
        self.size > 0
            && self.presolver.len() == planners
            && self.presolver.iter().map(|&steps| u64::from(steps)).sum::<u64>() <= STEPS.into()
            && self.scaling.fits(features)
            && self.forest.fits(features, self.tasks.len())
            && self.tasks.iter().all(is_sound)
    }
}

pub(crate) fn place(scaled: &[f64]) -> Vec<i8> {
    scaled.iter().map(|value| (value * PLACE_UNITS).round() as i8).collect()
}

pub(crate) fn distance(a: &[i8], b: &[i8]) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
}
