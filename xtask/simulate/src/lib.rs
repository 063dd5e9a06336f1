//! The designer of sets against simulated planners and recorded runs. No planner runs here.

#![expect(missing_docs, reason = "its public items are only what other benchmarks share")]

pub mod ablation;
pub mod budget;
pub mod builds;
mod figures;
pub mod fit;
pub mod frontier;
mod network;
pub mod released;
pub mod simulator;
pub mod smooth;
pub mod yardstick;

pub use figures::mean;
