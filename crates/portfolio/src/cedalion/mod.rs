//! Cedalion (Seipp, Sievers, Helmert and Hutter): a portfolio out of one planner's configurations.
//!
//! It has no table to learn from. It searches for the configuration and slice that add the most
//! per second, drops the tasks that are done, and goes on. A [`Laboratory`] makes the runs, and
//! equal answers lead to equal questions, so a search resumes by asking again.

mod evidence;
mod laboratory;
mod proposals;
mod search;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use itertools::Itertools;

use self::search::Search;
pub use self::{
    laboratory::{Laboratory, Measurement, Probe, Variant},
    settings::Cedalion,
};
use crate::{Error, Portfolio, Schedule, Scope, Target, policy::Policy};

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
            return Err(Error::Input(format!(
                "no configuration that was tried solves any task\n{help}"
            ))
            .into());
        };
        let portfolio = Portfolio {
            trained_on: by_domain.iter().map(|(&name, tasks)| (name.into(), tasks.len())).collect(),
            policy: if scope == Scope::All { Policy::Fixed } else { Policy::ByDomain(schedules) },
            ..Portfolio::fixed(Self::NAME.into(), self.goal.target, self.time_limit, general)
        };
        Ok(Configured { portfolio, solved, configurations: tried.iter().unique().count() })
    }

    /// The turns, stretched to the limit. Taking turns pays only where speed counts.
    fn schedule(&self, turns: Vec<(String, f64)>) -> Option<Schedule> {
        let schedule = Schedule::new(turns).stretched(self.time_limit);
        let schedule = if self.goal.target == Target::Time { schedule } else { schedule.merged() };
        Some(schedule).filter(|schedule| !schedule.slices.is_empty())
    }
}
