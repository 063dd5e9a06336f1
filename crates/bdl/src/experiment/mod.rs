//! Experiments: planners on tasks, with results in Lab's format.
//!
//! ```no_run
//! use bdl::experiment::{Experiment, Settings, suite_tasks};
//!
//! let settings = Settings::new("bdl");
//! let experiment = Experiment {
//!     title: "blind against LM-cut".into(),
//!     planners: settings.planners(&["blind", "fd:lmcut"])?,
//!     tasks: suite_tasks(&["bench"], &settings)?,
//!     repetitions: 1,
//!     out: "exp".into(),
//! };
//! let summary = experiment.run(&settings, &|_progress| {})?;
//! # Ok::<(), bdl::Error>(())
//! ```

mod answer;
mod attempt;
mod budget;
mod clean;
mod definition;
mod folder;
mod grid;
mod live;
mod names;
mod properties;
mod run;
mod settings;
mod spending;
mod status;
mod summary;
mod sweep;
mod swept;
mod tasks;
mod trial;

pub(crate) use answer::next_answer;
pub use bdl_process::{SUPERVISE, supervise};
pub use budget::Budget;
pub use clean::{Cleaned, Cleaning};
pub use definition::Experiment;
pub use run::{Cost, Prepared};
pub use settings::Settings;
pub use status::{Status, Unfinished, status};
pub use summary::{Contradiction, Failures, PlannerSummary, Summary};
pub use sweep::Sweep;
pub use tasks::{NamedTask, SweepPoint, named_tasks, suite_tasks};
