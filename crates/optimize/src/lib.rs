//! Which runs to buy, and which sequences are good.
//!
//! The [`Optimizer`] asks and is told: it hands out [`Probe`]s and takes back [`Observation`]s, in
//! any order and in batches. It starts no process and reads no clock, and the same seed and calls
//! give the same answers on any number of threads. So local workers, a cluster, recorded runs and a
//! simulator all drive the same code, and a build resumes by making its calls again.
//!
//! The default method models single tasks, with `bdl-forecast`, and searches for sequences on that
//! model, where a trial is free.

mod candidate;
mod guided;
mod ledger;
mod optimizer;
mod probe;
mod published;
mod settings;
mod space;
mod strategy;
mod tuning;

pub use bdl_forecast::Ending;
pub use candidate::Candidate;
pub use ledger::TUNING_SEEDS;
pub use optimizer::Optimizer;
pub use probe::{Observation, Probe};
pub use settings::{Goal, Method, Settings};
pub use space::NoSequence;
pub use tuning::Tuning;
