//! A learned map from tasks to schedules.

use std::collections::BTreeMap;

use bdl_runs::Provenance;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Schedule, Scope, Target,
    feature::{Feature, TaskFeatures, complete},
    policy::{Context, Policy},
};

/// What to run on a task. Its fields, and those of all that it holds, are the stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Portfolio {
    pub(crate) version: u32,
    /// The method that made it, with all its settings.
    pub method: String,
    /// What it is good at.
    #[serde(default)]
    pub target: Target,
    /// Whether it is for the optimal track, so that all its planners must be optimal.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optimal: bool,
    /// The seconds that each schedule takes.
    pub time_limit: f64,
    /// The schedule for a task about which the portfolio knows nothing better.
    pub schedule: Schedule,
    /// How far from the best its schedules may be on the training tasks, if the method can tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// Those that its model has numbers for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) planners: Vec<String>,
    /// Where the names of its members were given, as far as that is known. In a file, paths start
    /// beside it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub definitions: BTreeMap<String, Provenance>,
    /// The number of training tasks in each domain.
    #[serde(default)]
    pub(crate) trained_on: BTreeMap<String, usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) features: Vec<Feature>,
    #[serde(default)]
    pub(crate) policy: Policy,
}

/// What a schedule scores on the tasks that it was fitted to, and the most that any could.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gap {
    /// Tasks solved, or their quality.
    pub score: f64,
    /// Equal to `score` if the schedule is proven best.
    pub bound: f64,
}

impl Portfolio {
    /// It is raised whenever a program that knows only the one before would misread a file.
    pub(crate) const VERSION: u32 = 1;

    /// One schedule for all tasks.
    pub(crate) fn fixed(
        method: String,
        target: Target,
        time_limit: f64,
        schedule: Schedule,
    ) -> Self {
        Self {
            version: Self::VERSION,
            method,
            target,
            optimal: false,
            time_limit,
            schedule,
            gap: None,
            planners: Vec::new(),
            definitions: BTreeMap::new(),
            trained_on: BTreeMap::new(),
            features: Vec::new(),
            policy: Policy::Fixed,
        }
    }

    /// The schedule for a task.
    pub fn choose(&self, task: TaskFeatures<'_>) -> Schedule {
        let special = match &self.policy {
            Policy::ByDomain(schedules) => schedules.get(task.domain).cloned(),
            policy => (policy.chooser().zip(self.features_of(task)))
                .and_then(|(chooser, features)| chooser.schedule(self.context(), &features)),
        };
        special.unwrap_or_else(|| self.schedule.clone())
    }

    /// What each of its schedules is made for.
    pub fn scope(&self) -> Scope {
        match self.policy {
            Policy::Fixed => Scope::All,
            Policy::ByDomain(_) => Scope::Domain,
            _ => Scope::Task,
        }
    }

    /// The features that it goes by.
    pub fn feature_names(&self) -> impl Iterator<Item = &str> {
        self.features.iter().map(|feature| feature.name.as_str())
    }

    /// The planners that it may run on some task.
    pub fn members(&self) -> Vec<&String> {
        let is_open =
            matches!(self.policy, Policy::Confident(_) | Policy::Bus(_) | Policy::Neighbours(_));
        let slices = self.written_schedules().flat_map(|schedule| &schedule.slices);
        let any = self.planners.iter().filter(|_| is_open);
        slices.map(|slice| &slice.planner).chain(any).unique().collect()
    }

    /// Those that are not made up anew for each task, the general one first.
    pub(crate) fn written_schedules(&self) -> impl Iterator<Item = &Schedule> {
        let special: Vec<&Schedule> = match &self.policy {
            Policy::ByDomain(schedules) => schedules.values().collect(),
            Policy::Pick(pick) => pick.schedules.iter().collect(),
            _ => Vec::new(),
        };
        [&self.schedule].into_iter().chain(special)
    }

    /// Whether it was trained on tasks of a domain.
    pub fn knows_domain(&self, domain: &str) -> bool {
        self.trained_on.contains_key(domain)
    }

    pub(crate) fn context(&self) -> Context<'_> {
        let Self { target, time_limit, .. } = *self;
        Context { planners: &self.planners, features: self.features.len(), target, time_limit }
    }

    /// A value for every feature, unless the task has none at all.
    pub(crate) fn features_of(&self, task: TaskFeatures<'_>) -> Option<Vec<f64>> {
        let known =
            task.features.len() == self.features.len() && task.features.iter().any(Option::is_some);
        known.then(|| complete(&self.features, task.features))
    }
}
