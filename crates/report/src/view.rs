//! A table of results, with what many of its tables and plots need to agree on.

use std::{cmp::Reverse, ops::Range};

use bdl_runs::Results;
use bdl_stats::Clock;
use itertools::Itertools;

use crate::{Cell, Table};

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
        let solved =
            |planner| results.column(results.all_tasks(), planner).filter(|run| run.is_solved());
        let mut ranking = (0..results.planners().len()).collect_vec();
        ranking.sort_by_cached_key(|&planner| Reverse(solved(planner).count()));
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

    /// The limit that scores are scaled to.
    pub(crate) fn scoring_limit(&self) -> f64 {
        self.limit.unwrap_or(USUAL_LIMIT)
    }

    /// The most time that runs are known to have had.
    pub(crate) fn horizon(&self) -> f64 {
        self.limit.unwrap_or(self.clock.longest)
    }

    pub(crate) fn has_times(&self) -> bool {
        self.results.runs().iter().any(|run| run.time.is_some())
    }

    /// Each domain's name and tasks.
    pub(crate) fn domains(&self) -> impl Iterator<Item = (&'a str, Range<usize>)> + use<'a> {
        self.results.domains().iter().map(|domain| (&*domain.name, domain.tasks.clone()))
    }
}
