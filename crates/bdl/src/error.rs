//! The one error type of all workflows, sorted by who can put it right.

use std::{fmt::Display, io};

use bdl_source::SourceError;

/// The result of a workflow.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a workflow did not finish.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave or set up is wrong: a file, a flag, a planner, a folder.
    #[error("{0}")]
    Input(String),
    /// A failure on our side.
    #[error("{0}")]
    Internal(String),
    /// The user asked to stop. Finished runs are in the store.
    #[error("interrupted; the same command resumes")]
    Interrupted,
    /// The user asked not to wait for runs that are now queued on Slurm.
    #[error("runs are queued; the same command goes on once they have ended")]
    Detached,
}

impl Error {
    /// An [`Error::Input`]. Begin in lower case, and put advice on a `help: ` line.
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// An [`Error::Internal`].
    pub fn internal(message: impl Display) -> Self {
        Self::Internal(message.to_string())
    }
}

/// Files are opened through `fs_err`, so the message names the path.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::input(error)
    }
}

impl From<SourceError> for Error {
    fn from(error: SourceError) -> Self {
        Self::input(error)
    }
}
