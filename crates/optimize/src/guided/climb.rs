//! The first runs, before there is a model: up a few sequences until a run takes a while.

use bdl_forecast::{Ending, Forecaster};
use bdl_spec::Parameters;

use super::model::Model;
use crate::{
    Probe,
    ledger::{Ledger, Runner},
};

/// One planner on its way up one sequence, in ever longer strides, until a run reaches the floor.
pub(crate) struct Climb {
    planner: usize,
    runner: Runner,
    floor: f64,
    /// The tasks still to be run, the next one last.
    tasks_left: Vec<Parameters>,
}

impl Climb {
    pub(crate) fn all(model: &Model) -> Vec<Self> {
        let mut all = Vec::new();
        for sequence in model.space.examples.iter().take(model.tuning.targets) {
            let last = sequence.tasks.len() - 1;
            let next = |&at: &usize| (at < last).then(|| (at + 1 + at / 2).min(last));
            let mut tasks_left: Vec<Parameters> =
                std::iter::successors(Some(0), next).map(|at| sequence.tasks[at].clone()).collect();
            tasks_left.reverse();
            all.extend(model.runners().map(|(planner, runner)| Self {
                planner,
                runner,
                floor: model.forecaster.planner(planner).levels().floor(),
                tasks_left: tasks_left.clone(),
            }));
        }
        all
    }

    /// The next task that is not known yet, unless an answer is awaited or the climb is over.
    pub(crate) fn ask(&mut self, forecaster: &Forecaster, ledger: &mut Ledger) -> Option<Probe> {
        let known = forecaster.planner(self.planner);
        loop {
            let task = self.tasks_left.last()?;
            let Some(ending) = known.endings(task).next() else { break };
            self.pass(ending);
        }
        let task = self.tasks_left.last().filter(|task| !ledger.is_in_flight(self.runner, task))?;
        ledger.issue(self.runner, task, 2.0 * self.floor)
    }

    fn pass(&mut self, ending: Ending) {
        self.tasks_left.pop();
        let is_quick = ending.solved_in().is_some_and(|seconds| seconds < self.floor);
        if !is_quick && ending != Ending::Failed {
            self.tasks_left.clear();
        }
    }
}
