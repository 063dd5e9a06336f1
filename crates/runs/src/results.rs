//! The table of results: a row per task, a column per planner.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};

use crate::{Details, Forecast, Outcome, Version, canonical};

/// How every planner did on every task. A run that was not made is [`Outcome::Missing`].
///
/// Planners keep the order in which they were first seen. Domains, and the tasks of each, are in
/// [natural order](crate::natural_order). All three are addressed by their index.
///
/// A cell may have several [repetitions](Self::repetitions). The methods that give one run for a
/// cell give the one that the task's name draws. Unlike their median or their best, that run is
/// distributed alike however many there are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    pub(crate) planners: Vec<Planner>,
    pub(crate) domains: Vec<Domain>,
    pub(crate) tasks: Vec<TaskRow>,
    /// Row by row.
    pub(crate) runs: Vec<Run>,
    /// All cells' repetitions, row by row. Empty unless some cell has several.
    pub(crate) repeated: Vec<Run>,
    /// Where each cell begins in `repeated`, and where the last one ends.
    pub(crate) starts: Vec<u32>,
    /// For each of [`Self::all_runs`], as far as any has some.
    pub(crate) details: Vec<Option<Arc<Details>>>,
    pub(crate) measure_names: MeasureNames,
    pub(crate) is_budgeted: bool,
}

/// What the files call a measure, where that says more than its usual name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeasureNames {
    /// Of [`Run::time`].
    pub time: Option<String>,
    /// Of [`Run::cost`].
    pub cost: Option<String>,
    /// Of [`Run::expansions`].
    pub expansions: Option<String>,
    /// Of [`TaskRow::size`].
    pub size: Option<String>,
    /// Those of all the files' columns and attributes, whether they were read or not.
    pub titles: BTreeSet<String>,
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
    /// The seconds after which it ended without a plan, unless its time is known to have been up.
    pub failed_after: Option<f64>,
    /// Whether the planner claims that no plan is cheaper.
    pub optimal: bool,
}

/// A column of the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Planner {
    /// Unique in its table.
    pub name: String,
    /// Its setting of each factor, in a factorial experiment.
    pub factors: BTreeMap<String, String>,
    /// The memory limits that its runs state, in MiB.
    pub memory_limits: BTreeSet<u64>,
    /// What was run, once for each commit that its runs state.
    pub versions: Vec<Version>,
}

impl Planner {
    /// Adds a version, unless it is empty or its commit is known.
    pub fn add_version(&mut self, version: Version) {
        if version != Version::default()
            && self.versions.iter().all(|it| it.commit != version.commit)
        {
            self.versions.push(version);
        }
    }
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
    /// Whether a plan is known, from a run or from the task's source.
    pub solvable: bool,
    /// The cost of the cheapest such plan.
    pub upper_bound: Option<f64>,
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
        self.planners.iter().position(|planner| canonical(&planner.name) == canonical(name))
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

    /// A cell's runs, of which there is at least one. If there are several, all were made.
    #[inline]
    pub fn repetitions(&self, task: usize, planner: usize) -> &[Run] {
        &self.all_runs()[self.cell(task, planner)]
    }

    /// Where those are in [`Self::all_runs`].
    #[inline]
    pub fn cell(&self, task: usize, planner: usize) -> Range<usize> {
        let cell = task * self.planners.len() + planner;
        match self.starts.get(cell..cell + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => cell..cell + 1,
        }
    }

    /// What else is known of one of [`Self::all_runs`].
    pub fn details(&self, run: usize) -> &Details {
        self.details.get(run).and_then(Option::as_deref).unwrap_or(Details::NONE)
    }

    /// Whether a budget has left runs out. Those that were made were then chosen by the outcomes of
    /// others, so no mean or test may take them for a sample.
    pub fn is_budgeted(&self) -> bool {
        self.is_budgeted
    }

    /// What a cell's run would give, if a budget has left it out.
    pub fn forecast(&self, task: usize, planner: usize) -> Option<&Forecast> {
        self.details(self.cell(task, planner).start).forecast.as_deref()
    }

    /// A task's name as `domain:problem`.
    pub fn task_name(&self, task: usize) -> String {
        let task = &self.tasks[task];
        format!("{}:{}", self.domains[task.domain].name, task.name)
    }

    /// A cell's runs, beginning with the one that is drawn. The first few are a fair sample.
    pub fn drawn(&self, task: usize, planner: usize) -> impl Iterator<Item = &Run> + Clone {
        let runs = self.repetitions(task, planner);
        let first = if runs.len() == 1 { 0 } else { self.lot(task) % runs.len() };
        runs[first..].iter().chain(&runs[..first])
    }

    /// All of a planner's runs on some tasks, with weights that add up to 1 for each task.
    pub fn weighted(
        &self,
        tasks: impl IntoIterator<Item = usize>,
        planner: usize,
    ) -> impl Iterator<Item = (&Run, f64)> {
        let cells = tasks.into_iter().map(move |task| self.repetitions(task, planner));
        cells.flat_map(|runs| runs.iter().map(|run| (run, 1.0 / runs.len() as f64)))
    }

    /// Every repetition of every cell.
    #[inline]
    pub fn all_runs(&self) -> &[Run] {
        if self.is_repeated() { &self.repeated } else { &self.runs }
    }

    /// Whether any cell has several runs.
    #[inline]
    pub fn is_repeated(&self) -> bool {
        !self.repeated.is_empty()
    }

    /// What the files call the measures.
    pub fn measure_names(&self) -> &MeasureNames {
        &self.measure_names
    }

    /// The smallest time limit of any run.
    pub fn time_limit(&self) -> Option<f64> {
        self.all_runs().iter().filter_map(|run| run.time_limit).reduce(f64::min)
    }

    /// A number that depends only on a task's name, and follows no pattern in it.
    fn lot(&self, task: usize) -> usize {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let task = &self.tasks[task];
        let bytes = self.domains[task.domain].name.bytes().chain(task.name.bytes()).chain([0]);
        let mix =
            |lot: u64, byte| (lot ^ u64::from(byte)).wrapping_mul(GOLDEN_RATIO).rotate_left(32);
        bytes.fold(0, mix) as u32 as usize
    }

    /// Makes the table what it would have been under a shorter time limit.
    pub fn cut_off(&mut self, seconds: f64) {
        let had_longer =
            |run: &Run| run.outcome.was_run() && run.time_limit.is_none_or(|limit| limit > seconds);
        let is_late = |run: &Run| run.time.or(run.failed_after).is_some_and(|time| time > seconds);
        for index in 0..self.details.len() {
            let run = self.all_runs()[index];
            // What it measured may be from after the limit.
            if let Some(details) =
                self.details[index].as_mut().filter(|_| had_longer(&run) && is_late(&run))
            {
                *details = Arc::new(Details { log: details.log.clone(), ..Details::default() });
            }
        }
        for run in self.runs.iter_mut().chain(&mut self.repeated).filter(|run| had_longer(run)) {
            if is_late(run) {
                *run = Run::new(Outcome::OutOfTime);
            }
            run.time_limit = Some(seconds);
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
            optimal: false,
        }
    }

    /// A run that found a plan after some seconds.
    pub const fn solved_in(seconds: f64) -> Self {
        Self { time: Some(seconds), ..Self::new(Outcome::Solved) }
    }

    /// Whether it found a plan.
    #[inline]
    pub fn is_solved(&self) -> bool {
        self.outcome == Outcome::Solved
    }

    /// Whether its time cannot be right. Late stops and wall clocks have recorded runs take up to
    /// twice their limit, and a short limit is overshot by some seconds.
    pub fn is_far_beyond_its_limit(&self) -> bool {
        self.time.zip(self.time_limit).is_some_and(|(time, limit)| time > 3.0 * limit + 5.0)
    }
}

impl TaskRow {
    /// The name and value of the parameter that a sweep varied.
    pub fn sweep(&self) -> Option<(&str, &str)> {
        let name = self.swept.as_deref()?;
        Some((name, self.parameters.get(name)?))
    }
}
