//! Results and features that are fit to learn from.

use bdl_runs::{Results, Run};
use rayon::prelude::*;

use crate::{Error, Portfolio, Schedule, Scope, Target, TaskFeatures};

/// Far above the few hundred of the largest scenarios. Linear models take the square of it.
const MOST_FEATURES: usize = 5_000;

/// Every planner's run on every task under one time limit, and perhaps the tasks' features.
#[derive(Clone, Debug)]
pub struct Dataset {
    results: Results,
    features: Features,
    planners: Vec<String>,
    time_limit: f64,
}

/// Numbers that describe the tasks of a [`Results`] table. The default has none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    /// Unique.
    pub names: Vec<String>,
    /// By task, then by name. A value that could not be computed is `None`.
    pub rows: Vec<Vec<Option<f64>>>,
    /// By task, the seconds that it took to compute them. Empty if that is not known.
    pub seconds: Vec<f64>,
}

impl Dataset {
    /// Checks that the runs say all that the simulator needs for a target.
    pub fn new(
        mut results: Results,
        mut features: Features,
        target: Target,
    ) -> Result<Self, Error> {
        let time_limit = results.time_limit().filter(|&limit| limit > 0.0).ok_or_else(|| {
            Error::Input(
                "the results do not state their time limit\nhelp: give --time-limit".into(),
            )
        })?;
        results.cut_off(time_limit);
        if results.runs().iter().any(|run| run.time.is_some_and(|time| time > time_limit)) {
            // Results may count a run that just overstepped its limit, but no slice would hold it.
            results.cut_off(time_limit.next_down());
        }
        if features.names.len() > MOST_FEATURES {
            let count = features.names.len();
            return Err(Error::Input(format!(
                "{count} features are too many: the most is {MOST_FEATURES}"
            )));
        }
        features.rows.resize(results.tasks().len(), vec![None; features.names.len()]);
        let planners = results.planners().iter().map(|planner| planner.name.clone()).collect();
        let data = Self { results, features, planners, time_limit };
        data.require("was not made", |run| run.outcome.was_run())?;
        data.require("has no time\nhelp: name it with --time-attribute", |run| {
            !run.is_solved() || run.time.is_some()
        })?;
        if target == Target::Quality {
            let flaw = "has no plan cost, which the quality target needs\n\
                        help: add a `cost` column, or give a wide table's costs with --costs";
            data.require(flaw, |run| !run.is_solved() || run.cost.is_some())?;
        }
        if !data.results.runs().iter().any(Run::is_solved) {
            return Err(Error::Input(
                "no planner solves any task, so there is nothing to learn".into(),
            ));
        }
        Ok(data)
    }

    fn require(&self, flaw: &str, is_fine: impl Fn(&Run) -> bool) -> Result<(), Error> {
        let Some(cell) = self.results.runs().iter().position(|run| !is_fine(run)) else {
            return Ok(());
        };
        let planner = &self.planners[cell % self.planners.len()];
        let task = self.task_name(cell / self.planners.len());
        Err(Error::Input(format!("the run of `{planner}` on `{task}` {flaw}")))
    }

    /// The runs.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// The features.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// The names of the results' planners.
    pub fn planners(&self) -> &[String] {
        &self.planners
    }

    /// The seconds that a schedule has.
    pub fn time_limit(&self) -> f64 {
        self.time_limit
    }

    /// What a portfolio may know about a task.
    pub fn task(&self, task: usize) -> TaskFeatures<'_> {
        TaskFeatures { domain: self.domain(task), features: &self.features.rows[task] }
    }

    /// A task as `domain:problem`.
    pub(crate) fn task_name(&self, task: usize) -> String {
        format!("{}:{}", self.domain(task), self.results.tasks()[task].name)
    }

    pub(crate) fn domain(&self, task: usize) -> &str {
        &self.results.domains()[self.results.tasks()[task].domain].name
    }

    /// How many of some tasks a portfolio that was learned from this table would solve.
    pub fn solved_by(&self, portfolio: &Portfolio, tasks: &[usize]) -> usize {
        let run = |&task: &usize| self.run_of(portfolio, task).1;
        tasks.par_iter().map(run).filter(Run::is_solved).count()
    }

    /// A portfolio's schedule for a task, and its run. One that goes by features pays for them.
    pub(crate) fn run_of(&self, portfolio: &Portfolio, task: usize) -> (Schedule, Run) {
        let schedule = portfolio.choose(self.task(task));
        let spent = self.features.seconds.get(task).filter(|_| portfolio.scope() == Scope::Task);
        let run = self.simulate(&schedule, task, portfolio.target, spent.map_or(0.0, |it| *it));
        (schedule, run)
    }

    /// The run of a schedule of this table's planners, which starts after some seconds are `spent`.
    pub(crate) fn simulate(
        &self,
        schedule: &Schedule,
        task: usize,
        target: Target,
        spent: f64,
    ) -> Run {
        schedule.simulate_after(spent, target, |name| {
            *self.results.run(task, self.results.planner(name).expect("it was learned from them"))
        })
    }
}
