//! An experiment on a budget: which runs say most about coverage, and what the others would give.
//!
//! Each domain's tasks are put in order of difficulty. A planner has a *frontier* in that order, where
//! its time passes the limit, and a *curve* by which it gets there. There are few enough of both to
//! weigh every pair against the runs so far, of which those that were cut off count as bounds. The
//! [`Chooser`] buys the runs, and the limits, that take most variance out of the planners' coverage per
//! second. It starts no process and reads no clock, so live runs and recorded ones drive the same code.

mod belief;
mod chooser;
mod curve;
mod difficulty;
mod outlook;
mod purchase;
#[cfg(test)]
mod tests;

pub use belief::Known;
pub use chooser::{Chooser, Contestant, Order};
pub use difficulty::{Difficulty, Hint, TaskHints};
