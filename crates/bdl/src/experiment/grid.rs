//! All the runs of an experiment: one for each task, planner and repetition, in that order.

use std::sync::Arc;

use bdl_exec::{Job, Limits, Planner, Run};
use bdl_runs::{Forecast, Outcome};

use super::{Experiment, NamedTask};

pub(super) struct Grid<'a> {
    pub(super) experiment: &'a Experiment,
    /// Those not yet made are missing.
    pub(super) runs: Vec<Run>,
    /// One for each run under a budget, and otherwise none.
    pub(super) forecasts: Vec<Forecast>,
}

/// A run with its coordinates.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) index: usize,
    pub(super) task: &'a NamedTask,
    pub(super) planner: &'a Arc<Planner>,
    pub(super) repetition: u32,
    is_repeated: bool,
    pub(super) run: &'a Run,
}

impl<'a> Grid<'a> {
    pub(super) fn new(experiment: &'a Experiment, limits: Limits) -> Self {
        let mut grid = Self { experiment, runs: Vec::new(), forecasts: Vec::new() };
        grid.runs.reserve_exact(experiment.tasks.len() * grid.runs_per_task());
        for task in &experiment.tasks {
            let mut run = Run::missing(limits, task.content.as_ref().err().cloned());
            if task.content.is_err() {
                run.outcome = Outcome::GeneratorFailed;
            }
            grid.runs.resize(grid.runs.len() + grid.runs_per_task(), run);
        }
        grid
    }

    fn runs_per_task(&self) -> usize {
        self.experiment.planners.len() * self.experiment.repetitions as usize
    }

    pub(super) fn cell(&self, index: usize) -> Cell<'_> {
        let Experiment { tasks, planners, repetitions, .. } = self.experiment;
        let column = index % self.runs_per_task();
        Cell {
            index,
            task: &tasks[index / self.runs_per_task()],
            planner: &planners[column / *repetitions as usize],
            repetition: column as u32 % repetitions,
            is_repeated: *repetitions > 1,
            run: &self.runs[index],
        }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        (0..self.runs.len()).map(|index| self.cell(index))
    }

    /// The cells of each task.
    pub(super) fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let width = self.runs_per_task();
        (0..self.experiment.tasks.len()).map(move |row| {
            (row * width..(row + 1) * width).map(|index| self.cell(index)).collect()
        })
    }
}

impl Cell<'_> {
    /// Lab keeps one run per task and algorithm, so each repetition is an algorithm of its own.
    pub(super) fn algorithm(&self) -> String {
        let name = &self.planner.name;
        if self.is_repeated { format!("{name}#{}", self.repetition + 1) } else { name.clone() }
    }

    /// `None` if there is no task to run on.
    pub(super) fn job(&self) -> Option<Job> {
        let task = self.task.content.clone().ok()?;
        Some(Job {
            planner: Arc::clone(self.planner),
            task,
            limits: self.run.limits,
            repetition: self.repetition,
        })
    }
}
