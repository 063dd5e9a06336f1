//! Which runs to buy next: those that say most about the good sequences, per second.

use std::collections::BTreeMap;

use bdl_forecast::{Ending, Prediction, Runtime};
use bdl_model::{Covariance, Normal, TINY, dot};
use bdl_scaling::USUAL_TASKS;
use bdl_spec::Parameters;

use super::model::{Model, Window};
use crate::ledger::{Ledger, Runner};

/// A run that may be bought.
#[derive(Clone)]
pub(crate) struct PlannedRun {
    pub planner: usize,
    pub runner: Runner,
    pub task: Parameters,
    pub limit: f64,
    /// The seconds that it is expected to take.
    pub cost: f64,
    /// The variance that its result has from the seed, raised by the risk that it is only a bound.
    variance: f64,
    /// The chance that it is worth making and says anything.
    usable: f64,
}

/// The runs of one planner that could be made, and what each would teach.
pub(crate) struct Acquisition {
    runs: Vec<PlannedRun>,
    /// That of their tasks' median levels.
    covariance: Covariance,
    overhead: f64,
    is_deterministic: bool,
}

impl Acquisition {
    /// The runs on the tasks of the `targets` in or near the window, given those in flight.
    pub(crate) fn new(
        model: &Model,
        (planner, runner): (usize, Runner),
        targets: &[Vec<Parameters>],
        ledger: &Ledger,
    ) -> Self {
        let Model { forecaster, tuning, .. } = model;
        let (own, window) = (forecaster.planner(planner), model.window(&[planner]));
        let (runtime, is_deterministic) = (own.runtime(), model.space.spec.is_deterministic());
        let features = |task: &_| runtime.features(&forecaster.axes().coordinates(task));
        let pending: Vec<&Parameters> =
            ledger.pending().filter(|it| it.planner == planner).map(|it| it.task).collect();
        let mut relevance: BTreeMap<&Parameters, f64> =
            pending.iter().map(|&it| (it, 0.0)).collect();
        for target in targets {
            let levels = target.iter().map(|task| runtime.predict(&features(task)).run());
            for (at, chance) in near_window(levels, window, runtime.resolution) {
                *relevance.entry(&target[at]).or_default() += chance;
            }
        }

        let (mut runs, mut weights, mut loadings) = (Vec::new(), Vec::new(), Vec::new());
        for (task, relevance) in relevance {
            let features = features(task);
            let prediction = runtime.predict(&features);
            let mut run = PlannedRun::new((planner, runner), task, prediction, runtime, window);
            let relevance = relevance * roles_decided(model, planner, task, prediction, window);
            // Where seeds play no part, a run is repeated only with at least twice the time.
            let settles = |ending: Ending| ending.settles(0.5 * run.limit);
            let is_settled = is_deterministic && own.endings(task).any(settles);
            run.usable = f64::from(relevance > 0.0 && !is_settled)
                * forecaster.worth_trying(planner, task).powi(2);
            runs.push(run);
            weights.push(relevance / (prediction.run().deviation.powi(2) + tuning.tolerance));
            loadings.push(runtime.fit.trend.loadings(&features.trend));
        }
        let covariance = Covariance::new(weights, |x, y| dot(&loadings[x], &loadings[y]));
        let overhead = tuning.overhead * runtime.levels.seconds(window.floor);
        let mut acquisition = Self { runs, covariance, overhead, is_deterministic };
        for task in pending {
            let at = acquisition.runs.iter().position(|run| run.task == *task);
            acquisition.buy(at.expect("pending tasks have their run"));
        }
        acquisition
    }

    /// The best run, with its gain per second.
    pub(crate) fn best(&self) -> Option<(usize, f64)> {
        let value = |(at, run): (usize, &PlannedRun)| {
            (
                at,
                run.usable * self.covariance.gain(at, self.precision(at))
                    / (run.cost + self.overhead),
            )
        };
        let values = self.runs.iter().enumerate().map(value).filter(|&(_, value)| value > 0.0);
        values.max_by(|(_, a), (_, b)| a.total_cmp(b))
    }

    /// Counts on a run, so that the next is chosen in its light.
    pub(crate) fn buy(&mut self, at: usize) -> PlannedRun {
        self.covariance.expect(at, self.precision(at));
        if self.is_deterministic {
            self.runs[at].usable = 0.0;
        }
        self.runs[at].clone()
    }

    fn precision(&self, at: usize) -> f64 {
        1.0 / (self.covariance.variance(at) + self.runs[at].variance)
    }
}

impl PlannedRun {
    fn new(
        (planner, runner): (usize, Runner),
        task: &Parameters,
        prediction: Prediction,
        runtime: &Runtime,
        window: Window,
    ) -> Self {
        let (run, levels) = (prediction.run(), runtime.levels);
        // More than half a deviation above the expected time would buy little.
        let limit = (run.mean + 0.5 * run.deviation).clamp(window.floor, window.cut_off);
        let information = run.information_between(runtime.resolution, limit).max(TINY);
        Self {
            planner,
            runner,
            task: task.clone(),
            limit: levels.seconds(limit),
            cost: levels.expected_seconds(run, limit),
            variance: run.deviation.powi(2) / information - prediction.median.deviation.powi(2),
            usable: 1.0,
        }
    }
}

/// The number of roles in which a planner is expected to be fastest on a task, if its time is in
/// the window. Where it loses anyway, its time is of no interest.
fn roles_decided(
    model: &Model,
    planner: usize,
    task: &Parameters,
    own: Prediction,
    window: Window,
) -> f64 {
    let forecaster = &model.forecaster;
    let seconds = window.levels.seconds(own.median.mean.clamp(window.floor, window.cut_off));
    let is_slower = |&rival: &usize| {
        let runtime = forecaster.planner(rival).runtime();
        let run = runtime.predict(&runtime.features(&forecaster.axes().coordinates(task))).run();
        let lead = Normal::new(run.mean, run.deviation.hypot(own.noise));
        1.0 - lead.chance_below(runtime.levels.level(seconds))
    };
    let wins = |role| {
        model.planners(role).iter().filter(|&&it| it != planner).map(is_slower).product::<f64>()
    };
    forecaster.panel().roles_of(planner).map(wins).sum()
}

/// The positions of a sequence that may bear on its penalty, each with its chance of that.
fn near_window(
    levels: impl ExactSizeIterator<Item = Normal>,
    window: Window,
    resolution: f64,
) -> Vec<(usize, f64)> {
    let (last, mut chances) = (levels.len() - 1, Vec::new());
    for (at, level) in levels.enumerate() {
        // If all tasks seem too easy, the last one is still the best to look at.
        if level.mean + level.deviation > resolution || at == last {
            chances.push((
                at,
                (level.chance_below(window.cut_off) - level.chance_below(window.floor)).max(TINY),
            ));
        }
        // Planning takes time in the square of the tasks, and a usual sequence has all that matter.
        if level.mean - level.deviation > window.cut_off || chances.len() == USUAL_TASKS {
            break;
        }
    }
    chances
}
