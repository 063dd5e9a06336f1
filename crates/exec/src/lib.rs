//! Planner runs, on local workers or through a [backend].
//!
//! To this crate every planner is a command line. A [`Catalog`] turns what the user typed into a
//! [`Planner`]; a [`Runner`] takes [`Job`]s and hands back validated [`Run`]s, from the store where
//! it can. Both kinds of worker make a run with the same code, so results do not depend on the kind.
//!
//! A portfolio is a command line too. The worker that it calls reads an [`Assignment`], and runs each
//! of its planners as a [`Member`].

mod assignment;
pub mod backend;
mod cache;
mod config;
mod execute;
mod job;
mod judge;
mod local;
mod machine;
mod member;
mod planner;
mod run;
mod runner;

use std::{io, sync::Arc};

pub use assignment::Assignment;
pub use bdl_process::{Accounting, Limit, Limits, MemoryKind, Stop};
pub use bdl_store::{Digest, Journal};
pub use cache::Cache;
pub use config::Config;
pub use job::{Job, Task};
pub use machine::{Place, default_jobs};
pub use member::{End, Member, Spare, Stage, Standing};
pub use planner::{
    Availability, Catalog, Combination, Embedded, Encoding, Factors, Planner, PortfolioFile,
    Provenance, Space, Worker, downward_arguments,
};
pub use run::{Plan, Run, Site, TaskFacts};
pub use runner::{Context, Finished, Next, Runner, Ticket};

/// Receives messages for the user.
pub type Notify = Arc<dyn Fn(&str) + Send + Sync>;

/// The result of setting up or making runs.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why runs cannot be made. A planner that fails is no error, but a run with an outcome.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A planner, a task or a cluster is not as the user said.
    #[error("{0}")]
    Setup(String),
    /// `bdl.toml` is wrong.
    #[error(transparent)]
    Config(#[from] bdl_source::SourceError),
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
