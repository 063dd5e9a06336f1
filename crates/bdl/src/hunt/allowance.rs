//! Making a hunt's runs, as far as its budget goes.

use std::{sync::Arc, time::Duration};

use bdl_exec::{Job, Planner, Run, Runner};
use bdl_store::Output;

use crate::{
    Error, Result,
    domain::TaskText,
    experiment::{Settings, next_answer},
};

/// No run gets less than so many seconds, and none is charged less.
const SHORTEST: f64 = 0.001;

/// A runner with a budget of planner time.
pub(super) struct Allowance<'a> {
    settings: &'a Settings,
    runner: Runner,
    pub(super) budget: f64,
    /// Saved runs are charged as new ones are, so that a hunt that is repeated takes the same course.
    pub(super) spent: f64,
}

impl<'a> Allowance<'a> {
    pub(super) fn new(settings: &'a Settings, runner: Runner, budget: Duration) -> Self {
        Self { settings, runner, budget: budget.as_secs_f64(), spent: 0.0 }
    }

    /// The seconds that the budget has left.
    pub(super) fn left(&self) -> f64 {
        self.budget - self.spent
    }

    /// The most seconds for one run.
    pub(super) fn longest(&self) -> f64 {
        self.settings.time_limit.as_secs_f64()
    }

    /// A run for which the budget does not suffice gets what is left. `None` if nothing is.
    pub(super) fn run(
        &mut self,
        planner: &Arc<Planner>,
        task: &TaskText,
        limit: f64,
        repetition: u32,
    ) -> Result<Option<Run>> {
        let limit = limit.min(self.left());
        if limit < SHORTEST {
            return Ok(None);
        }
        self.runner.submit(self.job(planner, task, limit, repetition))?;
        let answer = next_answer(&mut self.runner)?;
        let run = answer.ok_or_else(|| Error::internal("a run was not made"))?.run;
        self.spent += run.cpu_seconds.max(SHORTEST);
        Ok(Some(run))
    }

    /// Makes runs side by side and free of charge, so that [`Self::run`] finds them saved.
    pub(super) fn prefetch(
        &mut self,
        planner: &Arc<Planner>,
        tasks: &[(&TaskText, f64)],
    ) -> Result<()> {
        if tasks.iter().map(|(_, limit)| limit).sum::<f64>() <= self.left() {
            for &(task, limit) in tasks {
                self.runner.submit(self.job(planner, task, limit, 0))?;
            }
            while next_answer(&mut self.runner)?.is_some() {}
        }
        Ok(())
    }

    /// The plan and the log of a run.
    pub(super) fn output(&mut self, run: &Run) -> Result<Output> {
        Ok(self.runner.cache().store().output(run.id)?)
    }

    fn job(&self, planner: &Arc<Planner>, task: &TaskText, limit: f64, repetition: u32) -> Job {
        Job {
            planner: planner.clone(),
            task: task.content(),
            limits: self.settings.limits_at(Duration::from_secs_f64(limit)),
            repetition,
        }
    }
}
