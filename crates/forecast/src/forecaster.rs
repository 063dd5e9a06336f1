//! The forecasts for a role, from those for each of its planners.

use std::sync::{Arc, OnceLock};

use bdl_scaling::{Estimate, Panel, PerRole, Role};
use bdl_spec::Parameters;

use crate::{
    axes::Axes,
    ending::Ending,
    failure::Failures,
    levels::Levels,
    planner::{PlannerModel, Purpose, Setting},
    priors::Priors,
};

/// Models of all planners of a panel.
pub struct Forecaster {
    setting: Arc<Setting>,
    panel: Panel,
    planners: Vec<PlannerModel>,
    /// Of the whole state of the art, since whoever meets a failing generator meets it for all.
    failures: OnceLock<Failures>,
}

/// One task of a sequence, with forecasts.
#[derive(Clone, Debug, PartialEq)]
pub struct TaskForecast {
    /// What the generator receives.
    pub parameters: Parameters,
    /// What each role is expected to need.
    pub estimates: PerRole<Estimate>,
    /// The planner of the state of the art that is expected to be fastest, if they are told apart.
    pub fastest: Option<usize>,
    /// The chance that the task cannot be generated, has no plan or crashes the state of the art.
    pub chance_failed: f64,
}

impl Forecaster {
    /// A forecaster for tasks like the `examples`, which should show each value of each choice.
    /// `growing` says for each parameter whether it may grow along a sequence.
    ///
    /// # Panics
    ///
    /// If there are no examples.
    pub fn new(
        panel: Panel,
        (time_limit, memory_limit): (f64, u64),
        growing: &[bool],
        examples: &[Parameters],
        priors: Priors,
    ) -> Self {
        let (axes, scale) = (Axes::new(growing, examples), panel.scale(time_limit));
        let origin = axes.coordinates(&examples[0]);
        let setting = Arc::new(Setting { priors, axes, origin, memory_limit });
        let model =
            |&start_up: &f64| PlannerModel::new(setting.clone(), Levels::new(scale, start_up));
        let planners = panel.start_ups.iter().map(model).collect();
        Self { setting, panel, planners, failures: OnceLock::new() }
    }

    /// Takes in a planner's run.
    pub fn learn(&mut self, planner: usize, task: Parameters, ending: Ending, purpose: Purpose) {
        self.planners[planner].learn(task, ending, purpose);
        self.failures = OnceLock::new();
    }

    /// Who plays which role.
    pub fn panel(&self) -> &Panel {
        &self.panel
    }

    /// The models of one planner.
    pub fn planner(&self, planner: usize) -> &PlannerModel {
        &self.planners[planner]
    }

    /// How tasks become points.
    pub fn axes(&self) -> &Axes {
        &self.setting.axes
    }

    /// The forecasts for tasks that are in order of growing size.
    pub fn estimate(&self, sequence: &[Parameters]) -> Vec<TaskForecast> {
        let mut of_planners = vec![Vec::new(); self.planners.len()];
        for (planner, _) in self.panel.members() {
            of_planners[planner] = self.planners[planner].estimates(sequence);
        }
        let task = |(at, task): (usize, &Parameters)| {
            let best = PerRole::from_fn(|role| {
                best_of(self.panel.roles[role].iter().map(|&it| (it, of_planners[it][at])))
            });
            TaskForecast {
                parameters: task.clone(),
                estimates: PerRole::from_fn(|role| best[role].1),
                fastest: Some(best[Role::StateOfTheArt].0),
                chance_failed: self.chance_failed(task),
            }
        };
        sequence.iter().enumerate().map(task).collect()
    }

    /// The chance that a task is of no use for another reason than hardness.
    pub fn chance_failed(&self, task: &Parameters) -> f64 {
        let Setting { axes, priors, .. } = &*self.setting;
        let failures = self.failures.get_or_init(|| {
            let planners = self.panel.roles.state_of_the_art.iter();
            Failures::new(
                planners.flat_map(|&it| self.planners[it].all_runs()).collect(),
                axes,
                priors,
            )
        });
        failures.chance(axes, &axes.coordinates(task))
    }

    /// The share of a run's promise that is left by the risk of failing. Where runs fail there are
    /// no data, so they promise much. None is left once failing is as likely as not.
    pub fn worth_trying(&self, planner: usize, task: &Parameters) -> f64 {
        let own =
            self.planners[planner].failures().chance(self.axes(), &self.axes().coordinates(task));
        (1.0 - 2.0 * own.max(self.chance_failed(task))).max(0.0)
    }
}

/// The planner with the least effort, and its estimate. The chance is that of the likeliest planner:
/// adding those of the others would mostly add up what is not known of them.
fn best_of(estimates: impl Iterator<Item = (usize, Estimate)> + Clone) -> (usize, Estimate) {
    let chance_solved = estimates.clone().map(|(_, it)| it.chance_solved).fold(0.0, f64::max);
    let (planner, best) = estimates
        .min_by(|(_, a), (_, b)| a.effort.total_cmp(&b.effort))
        .expect("a role has a planner");
    (planner, Estimate { chance_solved, ..best })
}
