//! The time scale, the smoothness penalty and difficulty estimates.
//!
//! This is the vocabulary that the forecasts, the optimiser and the designer share. The thresholds and the penalty
//! are those of Torralba, Seipp and Sievers, "Automatic Instance Generation for Classical Planning"
//! (ICAPS 2021). Times are CPU seconds and include the planner's start-up.

mod estimate;
mod panel;
mod penalty;
mod role;
mod scale;

pub use estimate::{Estimate, Forecast, INTERVAL_DEVIATIONS};
pub use panel::Panel;
pub use penalty::{
    MISSING_PENALTY, MOST_SOLVED, TIMES_JUDGED, USUAL_TASKS, penalty, ratio_penalty,
};
pub use role::{PerRole, Role};
pub use scale::{OUT_OF_REACH, TimeScale};
