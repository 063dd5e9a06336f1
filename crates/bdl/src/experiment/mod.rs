//! Running planners on suites of tasks.

pub use bdl_process::{SUPERVISE, supervise};
