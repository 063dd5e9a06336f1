//! What an optimiser is asked to do.

use bdl_scaling::TimeScale;
use bdl_spec::Track;
use serde::{Deserialize, Serialize};

/// What an optimiser is to do.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The track, which a spec's restrictions may depend on.
    pub track: Track,
    /// The time limit, and all thresholds that follow from it.
    pub scale: TimeScale,
    /// The memory limit in bytes.
    pub memory_limit: u64,
    /// The number of tasks in a sequence, at least 1.
    pub length: usize,
    /// Fixes every random choice.
    pub seed: u64,
    /// The planner seconds that tuning may spend.
    pub budget: f64,
    /// How to tune.
    pub method: Method,
}

/// A way to tune.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Learn a model of single tasks from the most telling runs, and search on the model.
    #[default]
    Model,
    /// Autoscale's: run whole sequences that a black-box optimiser proposes.
    Published,
}

/// What probes are to find out about sequences that were chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Whether they are as smooth as they seem. Probes are short, as in tuning.
    Smoothness,
    /// Whether a planner that has lost on their small tasks wins on large ones. Tuning is over for good.
    Panel,
    /// Where they stop being solvable. Probes have up to the full time limit, and tuning is over for good.
    Frontier,
}
