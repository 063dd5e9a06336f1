//! The `[slurm]` table of `bdl.toml`.

use std::num::{NonZeroU32, NonZeroUsize};

use serde::Deserialize;

/// What the user asks of the cluster.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Settings {
    pub(crate) partition: Option<String>,
    pub(crate) account: Option<String>,
    pub(crate) qos: Option<String>,
    pub(crate) constraint: Option<String>,
    /// Further arguments for `sbatch`. They come last, so they override ours.
    pub(crate) options: Vec<String>,
    /// Shell lines that each array task runs first.
    pub(crate) setup: String,
    /// The most tasks in an array, if the cluster allows as many.
    pub(crate) max_array_size: NonZeroUsize,
    /// How many runs to keep queued when they are chosen as others finish.
    pub(crate) in_flight: NonZeroUsize,
    /// Runs share an array task until their time limits add up to this.
    pub(crate) bundle_seconds: u32,
    /// How often a run is submitted before it is given up as missing.
    pub(crate) attempts: NonZeroU32,
    /// Fixes the order of runs.
    pub(crate) seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            partition: None,
            account: None,
            qos: None,
            constraint: None,
            options: Vec::new(),
            setup: String::new(),
            max_array_size: const { NonZeroUsize::new(1000).unwrap() },
            in_flight: const { NonZeroUsize::new(64).unwrap() },
            bundle_seconds: 60,
            attempts: const { NonZeroU32::new(3).unwrap() },
            seed: 0,
        }
    }
}
