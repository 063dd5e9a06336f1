//! What a designer is asked for, and the constants by which it works.

use std::sync::Arc;

use bdl_forecast::Priors;
use bdl_optimize::{Method, Tuning};
use bdl_scaling::{PerRole, Role, TimeScale};
use bdl_spec::{Spec, Track};
use serde::{Deserialize, Serialize};

use crate::objective::{Objective, Wishes};

/// The set that is wanted. Times are CPU seconds.
#[derive(Clone)]
pub struct Brief {
    /// The track, which a spec's restrictions may depend on.
    pub track: Track,
    /// How many tasks the set has, at least 2.
    pub tasks: usize,
    /// The time limit that the set is made for.
    pub time_limit: f64,
    /// The memory limit that it is made for, in bytes.
    pub memory_limit: u64,
    /// The planner time for all probes.
    pub budget: f64,
    /// Fixes every random choice.
    pub seed: u64,
    /// How to tune.
    pub method: Method,
    /// The names of the planners. Everything else gives a planner as its position in this list.
    pub planners: Vec<String>,
    /// Who plays each role. The baseline may belong to the state of the art too.
    pub roles: PerRole<Vec<usize>>,
    /// What makes a set good.
    pub objective: Arc<dyn Objective>,
    /// The defaults serve all builds. Benchmarks vary them to measure what each is worth.
    pub constants: Constants,
}

/// The constants of a build that were chosen by measurement.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Constants {
    /// How the budget is spent.
    pub policy: Policy,
    /// What the forecasts assume.
    pub priors: Priors,
    /// How the optimiser searches and buys runs.
    pub tuning: Tuning,
}

/// How a designer spends its budget.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    /// The share of the budget for tuning. The rest goes into long probes at the frontier.
    pub tuning_share: f64,
    /// Those come in so many rounds, and the set is drafted anew before each.
    pub rounds: usize,
}

impl Default for Policy {
    fn default() -> Self {
        Self { tuning_share: 0.2, rounds: 3 }
    }
}

impl Brief {
    /// The default budget, in time limits.
    pub const BUDGET_IN_LIMITS: f64 = 10.0;

    pub(crate) fn wishes(&self, spec: &Spec, scale: TimeScale) -> Wishes {
        Wishes {
            tasks: self.tasks,
            scale,
            role: Role::StateOfTheArt,
            quotas: spec.quotas().iter().map(|quota| quota.count).collect(),
            may_repeat: !spec.is_deterministic(),
            must_end_hard: true,
            is_draft: false,
        }
    }
}
