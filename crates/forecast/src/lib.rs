//! Forecasts of a planner's time and memory on single tasks, from the runs made so far.
//!
//! Times are modelled as [levels](Levels): logarithms. For each planner there are four models.
//!
//! | Model | Learns from | Gives |
//! |---|---|---|
//! | [`Runtime`] | Short runs | The median level of any task, and how far seeds scatter |
//! | Frontier | Runs of up to the full limit | The error of that model where it extrapolates |
//! | Memory | Every run | The level at which a run reaches the memory limit |
//! | Failures | Every run | The chance that a task cannot be generated or crashes the planner |
//!
//! The priors that benchmarks vary are in [`Priors`]. This crate does no I/O, and knows
//! nothing of budgets or sets.

mod axes;
mod basis;
mod by_size;
mod ending;
mod extrapolation;
mod failure;
mod forecaster;
mod frontier;
mod levels;
mod memory;
mod planner;
mod priors;
mod probing;
mod record;
mod runtime;

pub use axes::Axes;
pub use basis::Features;
pub use by_size::estimates_by_size;
pub use ending::Ending;
pub use forecaster::{Forecaster, TaskForecast};
pub use levels::Levels;
pub use planner::{PlannerModel, Purpose};
pub use priors::Priors;
pub use probing::{FrontierProbe, Inquiry};
pub use record::Record;
pub use runtime::{Prediction, Runtime};
