//! The one error type of all workflows, sorted by who can put it right.

use std::{
    fmt::Display,
    io::{self, ErrorKind},
};

use bdl_source::SourceError;

/// The result of a workflow.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a workflow did not finish.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user gave or set up is wrong: a file, a flag, a planner, a folder.
    #[error("{0}")]
    Input(String),
    /// The machine failed: a full disk, a lost file server, no memory. The same input may work later,
    /// so this says nothing about a generator, a planner or a task.
    #[error("{0}")]
    Machine(String),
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

    /// An [`Error::Machine`].
    pub fn machine(message: impl Display) -> Self {
        Self::Machine(message.to_string())
    }

    /// An [`Error::Internal`].
    pub fn internal(message: impl Display) -> Self {
        Self::Internal(message.to_string())
    }
}

/// Files are opened through `fs_err`, so the message names the path.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // A path that leads to the wrong place, or a file with the wrong content.
            ErrorKind::NotFound
            | ErrorKind::PermissionDenied
            | ErrorKind::ReadOnlyFilesystem
            | ErrorKind::AlreadyExists
            | ErrorKind::IsADirectory
            | ErrorKind::NotADirectory
            | ErrorKind::DirectoryNotEmpty
            | ErrorKind::InvalidFilename
            | ErrorKind::InvalidInput
            | ErrorKind::InvalidData => Self::input(error),
            ErrorKind::Interrupted => Self::Interrupted,
            _ => Self::machine(error),
        }
    }
}

impl From<bdl_store::Error> for Error {
    fn from(error: bdl_store::Error) -> Self {
        match error {
            bdl_store::Error::Io(error) => error.into(),
            bdl_store::Error::Database { .. } => Self::machine(error),
            bdl_store::Error::Newer { .. } => Self::input(error),
        }
    }
}

impl From<bdl_exec::Error> for Error {
    fn from(error: bdl_exec::Error) -> Self {
        match error {
            bdl_exec::Error::Io(error) => error.into(),
            bdl_exec::Error::Store(error) => error.into(),
            bdl_exec::Error::Interrupted => Self::Interrupted,
            bdl_exec::Error::Planner(error) => error.into(),
            bdl_exec::Error::Setup(_) | bdl_exec::Error::Pddl(_) => Self::input(error),
        }
    }
}

impl From<bdl_planners::Error> for Error {
    fn from(error: bdl_planners::Error) -> Self {
        match error {
            bdl_planners::Error::Io(error) => error.into(),
            bdl_planners::Error::Store(error) => error.into(),
            bdl_planners::Error::Setup(_) | bdl_planners::Error::Config(_) => Self::input(error),
        }
    }
}

impl From<bdl_observe::Stopped> for Error {
    fn from(_: bdl_observe::Stopped) -> Self {
        Self::Interrupted
    }
}

impl From<bdl_portfolio::Error> for Error {
    fn from(error: bdl_portfolio::Error) -> Self {
        match error {
            bdl_portfolio::Error::Input(message) => Self::Input(message),
            bdl_portfolio::Error::Stopped(stopped) => stopped.into(),
        }
    }
}

impl From<SourceError> for Error {
    fn from(error: SourceError) -> Self {
        Self::input(error)
    }
}
