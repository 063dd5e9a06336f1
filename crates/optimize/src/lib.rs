//! Which runs to buy, and which sequences are good.
//!
//! The [`Optimizer`] asks and is told: it hands out [`Probe`]s and takes back [`Observation`]s, in
//! any order and in batches. It starts no process and reads no clock, and the same seed and calls
//! give the same answers on any number of threads. So local workers, a cluster, recorded runs and a
//! simulator all drive the same code, and a build resumes by making its calls again.
//!
//! The default method models single tasks, with the [`Forecaster`], and searches for sequences on
//! that model, where a trial is free. `docs/concepts/designer.md` describes it.

mod candidate;
mod forecast;
mod guided;
mod information;
mod ledger;
mod optimizer;
mod probe;
mod published;
mod space;

pub use candidate::{Candidate, Task};
pub use forecast::Forecaster;
pub use ledger::TUNING_SEEDS;
pub use optimizer::{Goal, Method, Optimizer, Settings};
pub use probe::{Ending, Observation, Probe};
pub use space::NoSequence;

/// The one source of chance. Its stream is the same on every platform.
type Random = rand_chacha::ChaCha8Rng;
