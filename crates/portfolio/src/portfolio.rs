//! A learned map from tasks to schedules.

use std::collections::BTreeMap;

use bdl_runs::Provenance;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Schedule, Scope, Target,
    file::FORMAT,
    methods::{Bus, Confident, Neighbours, Pick},
    models::Model,
    training::{Feature, complete},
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

/// What a portfolio may know about a task.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    /// The name of its domain, as in the results.
    pub domain: &'a str,
    /// In the order of [`Portfolio::feature_names`]. Empty if none is known.
    pub features: &'a [Option<f64>],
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

/// How a portfolio departs from its general schedule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Policy {
    #[default]
    Fixed,
    ByDomain(BTreeMap<String, Schedule>),
    Pick(Pick),
    Confident(Confident),
    Bus(Bus),
    Neighbours(Neighbours),
}

/// A policy that goes by a task's features.
pub(crate) trait Chooser {
    /// The task's schedule, unless the general one is the better bet.
    fn schedule(&self, portfolio: &Portfolio, features: &[f64]) -> Option<Schedule>;

    /// What it expects of the planners.
    fn ranking(&self, features: &[f64]) -> Ranking;

    /// The model that says most about its choices, if it has one that stands alone.
    fn model(&self) -> Option<&Model>;

    /// How much each feature matters, in any unit.
    fn importance(&self, features: usize) -> Vec<f64> {
        self.model().map_or_else(Vec::new, |model| model.importance(features))
    }

    /// Whether all its indices and lengths fit the portfolio, as they may not in an edited file.
    fn fits(&self, portfolio: &Portfolio) -> bool;
}

/// Planners and what is predicted for them, the best first.
pub(crate) struct Ranking {
    pub(crate) meaning: &'static str,
    pub(crate) planners: Vec<(usize, f64)>,
}

impl Portfolio {
    /// One schedule for all tasks.
    pub(crate) fn fixed(
        method: String,
        target: Target,
        time_limit: f64,
        schedule: Schedule,
    ) -> Self {
        Self {
            version: FORMAT.version,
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
    pub fn choose(&self, task: Task<'_>) -> Schedule {
        let special = match &self.policy {
            Policy::ByDomain(schedules) => schedules.get(task.domain).cloned(),
            policy => (policy.chooser().zip(self.features_of(task)))
                .and_then(|(chooser, features)| chooser.schedule(self, &features)),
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

    /// A value for every feature, unless the task has none at all.
    pub(crate) fn features_of(&self, task: Task<'_>) -> Option<Vec<f64>> {
        let known =
            task.features.len() == self.features.len() && task.features.iter().any(Option::is_some);
        known.then(|| complete(&self.features, task.features))
    }
}

impl Policy {
    pub(crate) fn chooser(&self) -> Option<&dyn Chooser> {
        match self {
            Self::Fixed | Self::ByDomain(_) => None,
            Self::Pick(chooser) => Some(chooser),
            Self::Confident(chooser) => Some(chooser),
            Self::Bus(chooser) => Some(chooser),
            Self::Neighbours(chooser) => Some(chooser),
        }
    }
}

impl Ranking {
    /// The highest value first. Among equals, the earlier planner leads.
    pub(crate) fn new(meaning: &'static str, values: impl IntoIterator<Item = f64>) -> Self {
        let mut planners: Vec<_> = values.into_iter().enumerate().collect();
        planners.sort_by(|a, b| b.1.total_cmp(&a.1));
        Self { meaning, planners }
    }
}
