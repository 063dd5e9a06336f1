//! Why a planner cannot be used.

use std::io;

/// The result of looking for a planner.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a planner cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is not as the user said.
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
}
