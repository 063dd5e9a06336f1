//! Scores and statistical tests over a table of results.
//!
//! Nothing here reads a file or knows what a task is. A time-out is a bound and never a time, which
//! [`Time`] puts into the types, and a missing run counts neither for a planner nor against it.
//! Repetitions share the weight of their task, since they are no evidence about other tasks.

mod assessment;
mod attribute;
pub mod classical;
mod comparison;
mod contrast;
mod coverage;
mod duel;
mod estimate;
mod outlook;
mod ratio;
pub mod scaling;
mod scores;
mod textbook;
mod time;

pub use assessment::{Assessment, Flaw, assess};
pub use attribute::{Aggregate, Attribute, Better, Figures, Over, Rules, Scale};
pub use comparison::{Comparison, Finding, Repetitions, Scaling};
pub use contrast::{Contrast, Contrasts};
pub use coverage::{Coverage, share_solved};
pub use duel::{Advantage, Duel, only_solved_by, paired_tasks};
pub use estimate::{Estimate, SIGNIFICANCE, Verdict, mean, quantile, sorted};
pub use outlook::{Lead, Outlook};
pub use ratio::Ratio;
pub use scores::Score;
pub use textbook::{Significance, Test, Tests};
pub use time::{Clock, Time};
