//! Planner runs, on local workers or through a [backend].
//!
//! To this crate every planner is a command line. A [`Runner`] takes [`Job`]s and hands back validated
//! [`Run`]s, from the store where it can. Both kinds of worker make a run with the same code, so
//! results do not depend on the kind.
//!
//! A portfolio is a command line too. The worker that it calls runs each of its planners as a
//! [`Member`].

pub mod backend;
mod blame;
mod cache;
mod context;
mod error;
mod execute;
mod job;
mod judge;
mod local;
mod machine;
mod member;
mod place;
mod referee;
mod reuse;
mod run;
mod runner;
pub mod signs;

pub use bdl_planners::Planner;
pub use bdl_process::{Accounting, Limit, Limits, MemoryKind, Stop, raise_inherited_limits};
pub use bdl_store::{Digest, Journal};
pub use cache::{Cache, Lookup};
pub use context::{Context, Notify};
pub use error::{Error, Result};
pub use job::{Job, TaskContent};
pub use machine::default_jobs;
pub use member::{End, Member, Spare, Stage, Standing};
pub use place::Place;
pub use reuse::Reuse;
pub use run::{Plan, Run, Site, TaskFacts};
pub use runner::{Finished, Next, Runner, Ticket};
