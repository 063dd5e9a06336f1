//! A method with its settings, as in `forest:label=time,backups=2`.

use std::{collections::BTreeMap, fmt, str::FromStr};

use itertools::Itertools;
use rayon::prelude::*;

use super::{Fitted, Learner, METHODS, Method, Settings, greedy, neighbours};
use crate::{
    Cedalion, Dataset, Error, Gap, Goal, Portfolio, Scope,
    policy::Policy,
    training::{Training, Weights},
};

/// A method, and a value for each of its settings.
#[derive(Clone, Debug)]
pub struct Recipe {
    method: &'static Method,
    settings: Settings,
}

impl Recipe {
    fn new(method: &'static Method) -> Self {
        Self { method, settings: Settings::new(method.settings) }
    }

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
            return Err(Error::Input("no task is left to train on".into()));
        }
        let training = Training::new(data, tasks, goal, scope == Scope::Task);
        let (planners, settings) = (data.planners(), &self.settings);
        let (general, policy) = match self.method.learner {
            Learner::Policy(learn) => {
                (greedy::schedule(&training, Weights::Domains).into(), learn(&training, settings))
            }
            Learner::Schedule(_, fit) if scope == Scope::All => {
                (fit(&training, settings), Policy::Fixed)
            }
            Learner::Schedule(_, fit) => {
                let domains: Vec<_> =
                    training.domains().filter(|tasks| is_wanted(tasks[0].domain)).collect();
                // Tasks that no planner solves say nothing about which is better.
                let fits: BTreeMap<_, _> = (domains.into_par_iter())
                    .filter(|tasks| tasks.iter().any(|task| task.is_solved()))
                    .map(|tasks| (tasks[0].domain, fit(&training.on(tasks.to_vec()), settings)))
                    .collect();
                let add =
                    |a: Gap, b: Gap| Gap { score: a.score + b.score, bound: a.bound + b.bound };
                let gap = fits.values().filter_map(|fit| fit.gap).reduce(add);
                let named =
                    fits.iter().map(|(&name, fit)| (name.into(), fit.schedule.named(planners)));
                (Fitted { gap, ..fit(&training, settings) }, Policy::ByDomain(named.collect()))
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
                Err(Error::Input(format!("the scope of `{name}` is {fitting}, not `{scope}`")))
            }
            Scope::Task if data.features().names.is_empty() => Err(Error::Input(format!(
                "`{name}` chooses by a task's features, and there are none\n\
                 help: give a table of them with --features, or the task files with --benchmarks"
            ))),
            scope => Ok(scope),
        }
    }
}

impl FromStr for Recipe {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let Some(method) = METHODS.iter().find(|method| method.name.eq_ignore_ascii_case(name))
        else {
            let names = METHODS.iter().map(|method| method.name).chain([Cedalion::NAME]);
            let help = match bdl_source::closest(name, names.clone()) {
                _ if name == Cedalion::NAME => {
                    return Err(Error::Input(format!(
                        "`{name}` makes runs of its own, so results cannot judge it\nhelp: train \
                         it, and give the portfolio to `bdl run` as a --planner"
                    )));
                }
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("the methods are {}", names.format(", ")),
            };
            return Err(Error::Input(format!("unknown method `{name}`\nhelp: {help}")));
        };
        let mut recipe = Self::new(method);
        settings
            .split_terminator(',')
            .try_for_each(|assignment| recipe.settings.set(method.name, assignment))?;
        Ok(recipe)
    }
}

/// With every setting, so that the text means the same after a default has changed.
impl fmt::Display for Recipe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.method.name, self.settings)
    }
}
