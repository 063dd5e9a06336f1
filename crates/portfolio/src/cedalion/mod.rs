//! Cedalion (Seipp, Sievers, Helmert and Hutter): a portfolio out of one planner's configurations.
//!
//! It has no table to learn from. It searches for the configuration and slice that add the most
//! per second, drops the tasks that are done, and goes on. A [`Laboratory`] makes the runs, and
//! equal answers lead to equal questions, so a search resumes by asking again.

mod evidence;
mod proposals;
mod search;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use itertools::Itertools;

use self::search::Search;
use crate::{Error, Goal, Portfolio, Schedule, Scope, Target, portfolio::Policy};

/// The settings of a search.
#[derive(Clone, Copy, Debug)]
pub struct Cedalion {
    /// What the portfolio is for.
    pub goal: Goal,
    /// The seconds that a schedule takes.
    pub time_limit: f64,
    /// The seconds that all runs together may take.
    pub budget: f64,
}

/// Knows the options of a planner, and runs it.
pub trait Laboratory {
    /// Why it cannot go on.
    type Error: From<Error>;

    /// The number of values of each option.
    fn sizes(&self) -> Vec<usize>;

    /// The choices to try before any others.
    fn defaults(&self) -> Vec<Vec<usize>>;

    /// The configuration with the value of this index for each option, unless it is illegal.
    fn configuration(&mut self, choices: &[usize]) -> Option<Variant>;

    /// How many runs are worth making at a time.
    fn capacity(&self) -> usize;

    /// Makes the runs, and returns their results in the same order.
    fn run(&mut self, probes: &[Probe<'_>]) -> Result<Vec<Measurement>, Self::Error>;
}

/// A configuration of the planner.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its name in a schedule. Choices that differ only in options without a say share it.
    pub name: String,
    /// For each option, whether it has a say.
    pub in_use: Vec<bool>,
}

/// A run that is wanted.
#[derive(Clone, Copy, Debug)]
pub struct Probe<'a> {
    /// The name of a [`Variant`].
    pub planner: &'a str,
    /// The index of a training task.
    pub task: usize,
    /// When to cut it off.
    pub seconds: f64,
}

/// What came of a [`Probe`].
#[derive(Clone, Debug, Default)]
pub struct Measurement {
    /// The seconds and the cost of each valid plan, in order of time.
    pub plans: Vec<(f64, f64)>,
    /// What the run cost.
    pub seconds: f64,
    /// Whether it was cut off, so that more time might bring more.
    pub was_cut_off: bool,
}

/// What a search has found.
#[derive(Clone, Debug)]
pub struct Configured {
    /// Its members are the names of [`Variant`]s.
    pub portfolio: Portfolio,
    /// The training tasks that it is known to solve.
    pub solved: usize,
    /// How many configurations were tried.
    pub configurations: usize,
}

impl Cedalion {
    /// As it is typed after `--method`.
    pub const NAME: &str = "cedalion";

    /// Searches for a portfolio. `domains` has the domain of each training task.
    pub fn configure<L: Laboratory>(
        &self,
        domains: &[&str],
        laboratory: &mut L,
    ) -> Result<Configured, L::Error> {
        let by_domain = (0..domains.len()).into_group_map_by(|&task| domains[task]);
        let by_domain: BTreeMap<&str, Vec<usize>> = by_domain.into_iter().collect();
        let scope = self.scope()?;
        let groups = match scope {
            Scope::Domain => by_domain.clone().into_iter().collect(),
            _ => vec![("", (0..domains.len()).collect())],
        };

        let (mut budget, mut tasks_left) = (self.budget, domains.len());
        let (mut schedules, mut solved, mut tried) = (BTreeMap::new(), 0, Vec::new());
        for (name, tasks) in groups {
            let share = budget * tasks.len() as f64 / tasks_left as f64;
            tasks_left -= tasks.len();
            let mut search = Search::new(Self { budget: share, ..*self }, tasks, laboratory);
            let turns = search.run()?;
            budget -= search.spent();
            solved += search.evidence().solved();
            tried.extend(search.evidence().names().map(str::to_owned));
            schedules.extend(self.schedule(turns).map(|schedule| (name.to_owned(), schedule)));
        }

        let turns = schedules.values().flat_map(|schedule| schedule.slices.clone());
        let Some(general) = self.schedule(turns.map(|it| (it.planner, it.seconds)).collect())
        else {
            let help = "help: give easier tasks, or more --time-limit or --budget";
            return Err(
                Error(format!("no configuration that was tried solves any task\n{help}")).into()
            );
        };
        let portfolio = Portfolio {
            trained_on: by_domain.iter().map(|(&name, tasks)| (name.into(), tasks.len())).collect(),
            policy: if scope == Scope::All { Policy::Fixed } else { Policy::ByDomain(schedules) },
            ..Portfolio::fixed(Self::NAME.into(), self.goal.target, self.time_limit, general)
        };
        Ok(Configured { portfolio, solved, configurations: tried.iter().unique().count() })
    }

    /// The scope that the goal asks for, if it can be had.
    pub fn scope(&self) -> Result<Scope, Error> {
        match self.goal.scope.unwrap_or(Scope::All) {
            Scope::Task => {
                Err(Error("the scope of `cedalion` is `all` or `domain`, not `task`".into()))
            }
            scope => Ok(scope),
        }
    }

    /// The turns, stretched to the limit. Taking turns pays only where speed counts.
    fn schedule(&self, turns: Vec<(String, f64)>) -> Option<Schedule> {
        let schedule = Schedule::new(turns).stretched(self.time_limit);
        let schedule = if self.goal.target == Target::Time { schedule } else { schedule.merged() };
        Some(schedule).filter(|schedule| !schedule.slices.is_empty())
    }
}
