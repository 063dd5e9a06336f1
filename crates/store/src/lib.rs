//! The store: a folder that remembers every planner run, and the work that is under way.
//!
//! Runs are rows of one SQLite file. Home folders are often on NFS, so it uses a rollback journal
//! and ordinary locks, never shared memory. The store does not know what a run is: it keeps records
//! under keys, and its caller decides which of them may be used again.

mod atomic;
mod cleaning;
mod digest;
mod journal;
mod marks;
mod runs;

use std::{
    io,
    path::{self, Path, PathBuf},
    time::Duration,
};

pub use atomic::{DRAFT_PREFIX, write_atomically, write_unsynced};
pub use digest::{Digest, Stamp};
pub use journal::{Journal, Work};
pub use runs::{Output, Record, SET_ASIDE};
use rusqlite::{Connection, TransactionBehavior};

/// The version of everything in a store's folder.
const FORMAT: i32 = 1;
const DATABASE: &str = "runs.sqlite";

/// Keys are random, so their index holds no records: it stays small, and records lie in the order in
/// which they were made and are usually read.
const SCHEMA: &str = "
    CREATE TABLE runs (key BLOB, id INTEGER, attempt TEXT, record TEXT NOT NULL, UNIQUE (key, id));
    CREATE TABLE outputs (id INTEGER NOT NULL UNIQUE, plan TEXT, log BLOB NOT NULL);
    CREATE TABLE digests (path BLOB PRIMARY KEY, stamp TEXT NOT NULL, digest BLOB NOT NULL);
";

/// A connection to a store. Any number of processes and threads may each have one.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    database: Connection,
}

impl Store {
    /// Opens the store in a folder, and makes it if there is none.
    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.exists() {
            fs_err::create_dir_all(folder)?;
            // The default store lies in the user's project, and can take gigabytes.
            fs_err::write(folder.join(".gitignore"), "*\n")?;
        }
        let folder = path::absolute(folder)?;
        let (database, format) = connect(&folder.join(DATABASE)).map_err(failed_in(&folder))?;
        if format > FORMAT {
            return Err(Error::Newer { folder, format });
        }
        Ok(Self { folder, database })
    }

    /// Opens the store in a folder, if there is one.
    pub fn open_existing(folder: &Path) -> Result<Option<Self>> {
        folder.join(DATABASE).exists().then(|| Self::open(folder)).transpose()
    }

    /// The folder, as an absolute path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

fn connect(file: &Path) -> rusqlite::Result<(Connection, i32)> {
    /// Transactions take milliseconds, so this is only reached if their process is frozen.
    const PATIENCE: Duration = Duration::from_secs(600);
    let format = |database: &Connection| {
        database.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))
    };
    let mut database = Connection::open(file)?;
    database.busy_timeout(PATIENCE)?;
    // Keeping the journal's file spares each commit two changes to the folder.
    database.execute_batch("PRAGMA journal_mode = PERSIST; PRAGMA synchronous = NORMAL")?;
    if format(&database)? == 0 {
        let creation = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if format(&creation)? == 0 {
            creation.execute_batch(SCHEMA)?;
            creation.pragma_update(None, "user_version", FORMAT)?;
        }
        creation.commit()?;
    }
    let format = format(&database)?;
    Ok((database, format))
}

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

fn failed_in<E: ToString>(folder: &Path) -> impl Fn(E) -> Error {
    move |cause| Error::Database { folder: folder.to_owned(), cause: cause.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_store_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        assert!(Store::open_existing(folder.path()).unwrap().is_none());
        Store::open(folder.path())
            .unwrap()
            .database
            .pragma_update(None, "user_version", 2)
            .unwrap();
        assert!(matches!(Store::open(folder.path()), Err(Error::Newer { format: 2, .. })));
    }
}
