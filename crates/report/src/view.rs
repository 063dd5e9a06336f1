//! A table of results, with what many of its tables and plots need to agree on.

use std::{ops::Range, path::Path};

use bdl_runs::{Outcome, Results};
use bdl_stats::{Clock, share_solved};
use itertools::Itertools;

use crate::{Cell, Table, figure::Caption, words};

/// The limit of the IPC's optimal and satisficing tracks.
const USUAL_LIMIT: f64 = 1800.0;

pub(crate) struct View<'a> {
    pub(crate) results: &'a Results,
    pub(crate) clock: Clock,
    /// None unless the runs state it.
    pub(crate) limit: Option<f64>,
    /// The planners by falling coverage. A planner's place here is its style in every plot.
    pub(crate) ranking: Vec<usize>,
}

impl<'a> View<'a> {
    pub(crate) fn new(results: &'a Results) -> Self {
        let mut solved = vec![0.0; results.planners().len()];
        for (task, planner) in results.all_tasks().cartesian_product(0..solved.len()) {
            solved[planner] += share_solved(results.repetitions(task, planner));
        }
        let ranking =
            (0..solved.len()).sorted_by(|&a, &b| solved[b].total_cmp(&solved[a])).collect();
        Self { results, clock: Clock::of(results), limit: results.time_limit(), ranking }
    }

    pub(crate) fn planners(&self) -> Range<usize> {
        0..self.results.planners().len()
    }

    pub(crate) fn name(&self, planner: usize) -> &'a str {
        &self.results.planners()[planner].name
    }

    /// A table with some columns, and then one for each planner.
    pub(crate) fn by_planner(&self, columns: &[&str]) -> Table {
        Table::new(columns.iter().copied()).with_planners(self.planners().map(|p| self.name(p)))
    }

    /// The first cell of a planner's row.
    pub(crate) fn heading(&self, planner: usize) -> Cell {
        Cell::label(self.name(planner))
    }

    /// What a caption calls the tasks.
    pub(crate) fn all_tasks(&self) -> String {
        format!("all {}", words::count(self.results.tasks().len(), "task"))
    }

    /// The log of a planner's run on a task. Of repetitions, it is the first that failed, or the first.
    pub(crate) fn log(&self, task: usize, planner: usize) -> Option<&'a Path> {
        let mut runs = self.results.cell(task, planner);
        let first = runs.start;
        let failed = runs.find(|&run| !self.results.all_runs()[run].is_solved());
        self.results.details(failed.unwrap_or(first)).log.as_deref()
    }

    /// For the mark of some planners' values on a task. It leads to the log of `linked`.
    pub(crate) fn caption(
        &self,
        task: usize,
        values: &[(usize, Option<f64>)],
        linked: usize,
    ) -> Caption {
        let line = |&(planner, value): &(usize, Option<f64>)| {
            let outcomes = || Cell::outcomes(self.results.repetitions(task, planner)).text;
            format!("{}: {}", self.name(planner), value.map_or_else(outcomes, words::number))
        };
        let log = self.log(task, linked).map(Path::to_owned);
        let hint = log.as_ref().map(|_| format!("A click opens the log of {}.", self.name(linked)));
        let text = values.iter().map(line).chain(hint).join("\n");
        Caption { task: self.results.task_name(task), text, log }
    }

    /// The most time that runs are known to have had.
    pub(crate) fn horizon(&self) -> f64 {
        self.limit.unwrap_or(self.clock.longest)
    }

    pub(crate) fn has_times(&self) -> bool {
        self.results.all_runs().iter().any(|run| run.time.is_some())
    }

    /// What an axis calls the time.
    pub(crate) fn time_label(&self) -> String {
        match &self.results.measure_names().time {
            Some(name) => format!("Seconds, from {name}"),
            None => "Time (s)".to_owned(),
        }
    }

    /// A warning, if there are plans that nothing could check.
    pub(crate) fn unchecked_plans(&self) -> Option<String> {
        let of = |planner| {
            let runs = self.results.weighted(self.results.all_tasks(), planner);
            let count = runs.filter(|(run, _)| run.outcome == Outcome::UncheckedPlan).count();
            (count > 0)
                .then(|| format!("{} of {}", words::count(count, "plan"), self.name(planner)))
        };
        let counts = self.planners().filter_map(of).collect_vec();
        (!counts.is_empty()).then(|| format!(
            "Coverage may be too low: nothing could check {}. Such a run does not count as solved, though it may well \
             be. A `validator` in bdl.toml checks plans for the tasks that bdl cannot read.",
            words::list(&counts)
        ))
    }

    /// A sentence for a caption, if there are repetitions.
    pub(crate) fn if_repeated(&self, sentence: &'static str) -> &'static str {
        if self.results.is_repeated() { sentence } else { "" }
    }

    /// Each domain's name and tasks.
    pub(crate) fn domains(&self) -> impl Iterator<Item = (&'a str, Range<usize>)> + use<'a> {
        self.results.domains().iter().map(|domain| (&*domain.name, domain.tasks.clone()))
    }
}

/// The limit that scores are scaled to.
pub(crate) fn scoring_limit(results: &Results) -> f64 {
    results.time_limit().unwrap_or(USUAL_LIMIT)
}

/// Says who had how much memory, unless all runs that state a limit had the same.
pub fn unequal_memory(results: &Results) -> Option<String> {
    let limits = results
        .planners()
        .iter()
        .flat_map(|it| it.memory_limits.iter().map(|&limit| (limit, &it.name)));
    let groups = limits.into_group_map().into_iter().sorted();
    let groups = groups
        .map(|(limit, names)| format!("{limit} MiB for {}", words::list(&names)))
        .collect_vec();
    (groups.len() > 1)
        .then(|| format!("The runs had different memory limits: {}.", groups.join("; ")))
}
