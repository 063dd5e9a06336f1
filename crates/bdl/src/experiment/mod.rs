//! Running planners on suites of tasks.

mod settings;

pub use bdl_process::{SUPERVISE, supervise};
pub use settings::Settings;
