//! Outcomes of planner runs, and the table of results.
//!
//! Every kind of results file is read into one [`Results`], and every report, test and portfolio is
//! made from it. The table is dense, since nearly all of them look at whole rows or columns.

mod builder;
mod contradiction;
mod details;
mod forecast;
mod name;
mod order;
mod outcome;
mod provenance;
mod results;

pub use builder::{Builder, TableError};
pub use contradiction::{Contradiction, is_cheaper};
pub use details::{Details, Version};
pub use forecast::{Draws, Forecast};
pub use name::canonical;
pub use order::natural_order;
pub use outcome::Outcome;
pub use provenance::Provenance;
pub use results::{Domain, MeasureNames, Planner, Results, Run, TaskRow};
