//! Scores and statistical tests over a table of results.
//!
//! Nothing here reads a file or knows what a task is. A time-out is a bound and never a time, which
//! [`Time`] puts into the types, and a missing run counts neither for a planner nor against it.

mod assessment;
pub mod classical;
mod comparison;
mod duel;
mod estimate;
mod ratio;
pub mod scaling;
mod scores;
mod textbook;
mod time;

pub use assessment::{Assessment, Flaw, assess};
pub use comparison::{Comparison, Finding, Scaling};
pub use duel::{Advantage, Coverage, Duel, paired_runs};
pub use estimate::{Estimate, SIGNIFICANCE, Verdict, mean, quantile, sorted};
pub use ratio::Ratio;
pub use scores::Score;
pub use textbook::{Significance, Test, Tests};
pub use time::{Clock, Time};
