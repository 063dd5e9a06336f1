//! Other encodings of a domain: learning them, writing tasks in them, and mapping plans back.
//!
//! Wherever a planner is named, `PLANNER+FILE` is that planner under the encoding in the file.
//!
//! ```no_run
//! use bdl::{experiment::Settings, formats::suite, reformulation::Training};
//!
//! let settings = Settings::new("/usr/local/bin/bdl");
//! let training = Training::new(settings.planner("bfws")?, suite::find(&["small"])?, "learned");
//! training.run(&settings, &|_progress| {})?;
//! let candidates = settings.planners(&["lazy-ff", "lazy-ff+learned/both.json"])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod encoding_file;
mod export;
mod findings;
mod teacher;
mod training;
mod wrapper;

pub(crate) use encoding_file::inspect;
pub use encoding_file::{EncodingFile, Restored};
pub use findings::{DomainFindings, Finding, Kind};
pub use training::Training;
pub use wrapper::Wrapper;
