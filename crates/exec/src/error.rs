//! Why runs cannot be made.

use std::io;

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
