//! Why a store cannot be used.

use std::{io, path::PathBuf};

/// The version of everything in a store's folder.
pub(crate) const FORMAT: i32 = 1;

/// The result of using a store.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a store cannot be used. What it held before is still there.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A later version of the program has written it.
    #[error(
        "the store `{folder}` has format {format}, and this bdl reads up to {FORMAT}\nhelp: update \
         bdl, or choose another folder with --store"
    )]
    Newer {
        /// The store.
        folder: PathBuf,
        /// Its version.
        format: i32,
    },
    /// The database cannot be read or written, perhaps because the disk is full.
    #[error("cannot use the store `{folder}`: {cause}")]
    Database {
        /// The store.
        folder: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// One of its other files cannot be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
}
