//! What the optimiser asks, and what it is told.

use bdl_forecast::Ending;
use bdl_scaling::Role;
use bdl_spec::Parameters;
use serde::{Deserialize, Serialize};

/// A request to generate one task and to run planners on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// Names the probe when it is answered. Probes are numbered from 0 as they are handed out.
    pub id: u64,
    /// Whose time is wanted.
    pub role: Role,
    /// The one planner to run, by its position in the panel. `None` asks for the fastest of all the
    /// role's planners.
    pub planner: Option<usize>,
    /// The task.
    pub parameters: Parameters,
    /// The generator's seed, below [`TUNING_SEEDS`](crate::TUNING_SEEDS).
    pub seed: u64,
    /// The time limit in seconds.
    pub limit: f64,
}

/// The answer to a [`Probe`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    /// The planner seconds to take from the budget, over all planners that ran.
    pub charge: f64,
    /// How the best of them did.
    pub ending: Ending,
}
