//! Outcomes of planner runs, and the table of results.

mod outcome;

pub use outcome::Outcome;
