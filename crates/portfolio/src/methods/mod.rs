//! The ways to learn a portfolio. Each is one file, and one entry in [`METHODS`].

mod asap;
mod bus;
mod forest;
mod greedy;
mod ibacop;
mod ibacop2;
mod lasso;
mod mlp;
mod neighbours;
mod optimal;
mod pbp;
mod recipe;
mod selector;
mod single_best;
mod stone_soup;
mod tree;
mod uniform;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use self::recipe::{Recipe, Setting};
pub(crate) use self::{
    bus::Bus,
    ibacop2::Confident,
    neighbours::Neighbours,
    optimal::{best_allotment, best_schedule},
    selector::Pick,
};
use crate::{
    Dataset, Error, Gap, Goal, Portfolio, Schedule, Scope,
    portfolio::Policy,
    training::{Training, Weights},
};

/// All methods.
pub static METHODS: &[&Method] = &[
    &single_best::METHOD,
    &uniform::METHOD,
    &stone_soup::METHOD,
    &greedy::METHOD,
    &ibacop::METHOD,
    &optimal::METHOD,
    &pbp::METHOD,
    &asap::METHOD,
    &bus::METHOD,
    &ibacop2::METHOD,
    &lasso::METHOD,
    &tree::METHOD,
    &forest::METHOD,
    &mlp::METHOD,
    &neighbours::METHOD,
];

/// A way to learn a portfolio.
#[derive(Debug)]
pub struct Method {
    /// As it is typed.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// What may follow its name.
    pub settings: &'static [Setting],
    learner: Learner,
}

#[derive(Clone, Copy, Debug)]
enum Learner {
    /// Fits one schedule to the tasks that it is given, which by custom are of this scope.
    Schedule(Scope, fn(&Training<'_>, &Recipe) -> Fitted),
    /// Learns to make a schedule from a task's features.
    Policy(fn(&Training<'_>, &Recipe) -> Policy),
}

/// A schedule, and what is known of its distance from the best.
pub(crate) struct Fitted {
    pub(crate) schedule: Schedule<usize>,
    pub(crate) gap: Option<Gap>,
}

impl From<Schedule<usize>> for Fitted {
    fn from(schedule: Schedule<usize>) -> Self {
        Self { schedule, gap: None }
    }
}

impl Method {
    /// What it makes a schedule for, unless the goal says otherwise.
    pub fn scope(&self) -> Scope {
        match self.learner {
            Learner::Schedule(scope, _) => scope,
            Learner::Policy(_) => Scope::Task,
        }
    }
}

impl Recipe {
    /// The default method. Cross-validation chose it; the manual has the figures.
    pub fn default_for(data: &Dataset, goal: &Goal) -> Self {
        let by_task = match goal.scope {
            Some(scope) => scope == Scope::Task,
            None => !data.features().names.is_empty(),
        };
        Self::new(if by_task { &neighbours::METHOD } else { &greedy::METHOD })
    }

    /// Learns a portfolio from some tasks, and from nothing else in `data`.
    pub fn learn(&self, data: &Dataset, tasks: &[usize], goal: &Goal) -> Result<Portfolio, Error> {
        self.learn_for(data, tasks, goal, &|_| true)
    }

    /// Saves the work of making schedules for domains that will not be asked about.
    pub(crate) fn learn_for(
        &self,
        data: &Dataset,
        tasks: &[usize],
        goal: &Goal,
        is_wanted: &(dyn Fn(&str) -> bool + Sync),
    ) -> Result<Portfolio, Error> {
        let scope = self.scope(data, goal)?;
        if tasks.is_empty() {
            return Err(Error("no task is left to train on".into()));
        }
        let training = Training::new(data, tasks, goal, scope == Scope::Task);
        let planners = data.planners();
        let (general, policy) = match self.method.learner {
            Learner::Policy(learn) => {
                (greedy::schedule(&training, Weights::Domains).into(), learn(&training, self))
            }
            Learner::Schedule(_, fit) if scope == Scope::All => {
                (fit(&training, self), Policy::Fixed)
            }
            Learner::Schedule(_, fit) => {
                let domains: Vec<_> =
                    training.domains().filter(|tasks| is_wanted(tasks[0].domain)).collect();
                // Tasks that no planner solves say nothing about which is better.
                let fits: BTreeMap<_, _> = (domains.into_par_iter())
                    .filter(|tasks| tasks.iter().any(|task| task.is_solved()))
                    .map(|tasks| (tasks[0].domain, fit(&training.on(tasks.to_vec()), self)))
                    .collect();
                let add =
                    |a: Gap, b: Gap| Gap { score: a.score + b.score, bound: a.bound + b.bound };
                let gap = fits.values().filter_map(|fit| fit.gap).reduce(add);
                let named =
                    fits.iter().map(|(&name, fit)| (name.into(), fit.schedule.named(planners)));
                (Fitted { gap, ..fit(&training, self) }, Policy::ByDomain(named.collect()))
            }
        };
        let schedule = general.schedule.named(planners);
        Ok(Portfolio {
            gap: general.gap,
            planners: if scope == Scope::Task { planners.to_vec() } else { Vec::new() },
            trained_on: training
                .domains()
                .map(|tasks| (tasks[0].domain.into(), tasks.len()))
                .collect(),
            features: training.features,
            policy,
            ..Portfolio::fixed(self.to_string(), goal.target, training.limit, schedule)
        })
    }

    /// The scope in which this method would learn for a goal, if it can.
    pub fn scope(&self, data: &Dataset, goal: &Goal) -> Result<Scope, Error> {
        let (name, usual) = (self.method.name, self.method.scope());
        match goal.scope.unwrap_or(usual) {
            scope if (scope == Scope::Task) != (usual == Scope::Task) => {
                let fitting = if usual == Scope::Task { "`task`" } else { "`all` or `domain`" };
                Err(Error(format!("the scope of `{name}` is {fitting}, not `{scope}`")))
            }
            Scope::Task if data.features().names.is_empty() => Err(Error(format!(
                "`{name}` chooses by a task's features, and there are none\n\
                 help: give a table of them with --features, or the task files with --benchmarks"
            ))),
            scope => Ok(scope),
        }
    }
}
