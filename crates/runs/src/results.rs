//! The table of results: a row per task, a column per planner.

use std::{collections::BTreeMap, ops::Range};

use crate::Outcome;

/// How every planner did on every task. A run that was not made is [`Outcome::Missing`].
///
/// Planners keep the order in which they were first seen. Domains, and the tasks of each, are in
/// [natural order](crate::natural_order). All three are addressed by their index.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    pub(crate) planners: Vec<Planner>,
    pub(crate) domains: Vec<Domain>,
    pub(crate) tasks: Vec<TaskRow>,
    /// Row by row.
    pub(crate) runs: Vec<Run>,
    pub(crate) repetitions: usize,
}

/// One planner's run on one task.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    /// How it ended.
    pub outcome: Outcome,
    /// Seconds until the plan was found. Only a solved run has a time, as a time-out is a bound.
    pub time: Option<f64>,
    /// The plan's cost.
    pub cost: Option<f64>,
    /// States expanded until the plan was found.
    pub expansions: Option<f64>,
    /// The seconds that the run was allowed.
    pub time_limit: Option<f64>,
    /// The seconds after which it ended without a plan, if that was before its time was up.
    pub failed_after: Option<f64>,
}

/// A column of the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Planner {
    /// Unique in its table.
    pub name: String,
    /// Its setting of each factor, in a factorial experiment.
    pub factors: BTreeMap<String, String>,
}

/// Neighbouring rows of the table.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    /// Unique in its table.
    pub name: String,
    /// Never empty.
    pub tasks: Range<usize>,
}

/// A row of the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaskRow {
    /// Index into [`Results::domains`].
    pub domain: usize,
    /// Unique in its domain.
    pub name: String,
    /// What scaling is measured against.
    pub size: Option<f64>,
    /// What the generator was given, each value as it would be typed on a command line.
    pub parameters: BTreeMap<String, String>,
    /// The one of the `parameters` that a sweep varied.
    pub swept: Option<String>,
    /// Equal for tasks with the same content.
    pub fingerprint: Option<String>,
}

impl Results {
    /// The columns.
    pub fn planners(&self) -> &[Planner] {
        &self.planners
    }

    /// The groups of rows.
    pub fn domains(&self) -> &[Domain] {
        &self.domains
    }

    /// The rows.
    pub fn tasks(&self) -> &[TaskRow] {
        &self.tasks
    }

    /// A row, to add what is known about its task from elsewhere. Its name and domain must stay.
    pub fn task_mut(&mut self, task: usize) -> &mut TaskRow {
        &mut self.tasks[task]
    }

    /// The indices of all rows.
    pub fn all_tasks(&self) -> Range<usize> {
        0..self.tasks.len()
    }

    /// The column with this name.
    pub fn planner(&self, name: &str) -> Option<usize> {
        self.planners.iter().position(|planner| planner.name == name)
    }

    /// One cell.
    pub fn run(&self, task: usize, planner: usize) -> &Run {
        &self.row(task)[planner]
    }

    /// Every planner's run on a task.
    pub fn row(&self, task: usize) -> &[Run] {
        &self.runs[task * self.planners.len()..][..self.planners.len()]
    }

    /// One planner's runs on some tasks.
    pub fn column(&self, tasks: Range<usize>, planner: usize) -> impl Iterator<Item = &Run> {
        tasks.map(move |task| self.run(task, planner))
    }

    /// All cells, row by row.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The most repetitions that one cell stands for. Such a cell holds their median.
    pub fn repetitions(&self) -> usize {
        self.repetitions
    }

    /// The smallest time limit of any run.
    pub fn time_limit(&self) -> Option<f64> {
        self.runs.iter().filter_map(|run| run.time_limit).reduce(f64::min)
    }

    /// Makes the table what it would have been under a shorter time limit.
    pub fn cut_off(&mut self, seconds: f64) {
        for run in self.runs.iter_mut().filter(|run| run.outcome.was_run()) {
            if run.time_limit.is_none_or(|limit| limit > seconds) {
                if run.time.or(run.failed_after).is_some_and(|time| time > seconds) {
                    *run = Run::new(Outcome::OutOfTime);
                }
                run.time_limit = Some(seconds);
            }
        }
    }
}

impl Run {
    /// A run of which only the outcome is known.
    pub const fn new(outcome: Outcome) -> Self {
        Self {
            outcome,
            time: None,
            cost: None,
            expansions: None,
            time_limit: None,
            failed_after: None,
        }
    }

    /// A run that found a plan after some seconds.
    pub const fn solved_in(seconds: f64) -> Self {
        Self { time: Some(seconds), ..Self::new(Outcome::Solved) }
    }

    /// Whether it found a plan.
    pub fn is_solved(&self) -> bool {
        self.outcome == Outcome::Solved
    }
}

impl TaskRow {
    /// The name and value of the parameter that a sweep varied.
    pub fn sweep(&self) -> Option<(&str, &str)> {
        let name = self.swept.as_deref()?;
        Some((name, self.parameters.get(name)?))
    }
}
