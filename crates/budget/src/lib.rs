//! An experiment on a budget: which runs say most about coverage, and what the others would give.
//!
//! A planner's *level* on a task is the logarithm of its time, in time limits, so it solves the task
//! if that is under 0. A censored regression learns the levels from what is known of the tasks'
//! difficulty. The [`Chooser`] buys the runs, and the limits, that take most variance out of the
//! planners' coverage per second. It starts no process and reads no clock, so live runs and
//! recorded ones drive the same code.

mod belief;
mod chooser;
mod difficulty;
mod outlook;
mod purchase;
#[cfg(test)]
mod tests;

pub use belief::Known;
pub use chooser::{Chooser, Contestant, Order};
pub use difficulty::{Difficulty, Hint, TaskHints};
