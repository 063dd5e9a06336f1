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
mod execute;
mod job;
mod judge;
mod local;
mod machine;
mod member;
mod run;
mod runner;
mod signs;

use std::{io, sync::Arc};

pub use bdl_planners::Planner;
pub use bdl_process::{Accounting, Limit, Limits, MemoryKind, Stop};
pub use bdl_store::{Digest, Journal};
pub use cache::Cache;
pub use job::{Job, TaskContent};
pub use machine::{Place, default_jobs};
pub use member::{End, Member, Spare, Stage, Standing};
pub use run::{Plan, Run, Site, TaskFacts};
pub use runner::{Context, Finished, Next, Runner, Ticket};

/// Receives messages for the user.
pub type Notify = Arc<dyn Fn(&str) + Send + Sync>;

/// The result of setting up or making runs.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why runs cannot be made. A planner that fails is no error, but a run with an outcome.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A task or a cluster is not as the user said.
    #[error("{0}")]
    Setup(String),
    /// A planner cannot be used.
    #[error(transparent)]
    Planner(#[from] bdl_planners::Error),
    /// A task cannot be read.
    #[error(transparent)]
    Pddl(#[from] bdl_source::SourceError),
    /// The store cannot be used.
    #[error(transparent)]
    Store(#[from] bdl_store::Error),
    /// A file or a program cannot be used.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A stop was requested.
    #[error("interrupted")]
    Interrupted,
}
