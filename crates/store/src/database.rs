//! Opening the SQLite file, and waiting while another process has it locked.

use std::{
    fmt, io,
    path::{self, Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use bdl_observe::Observer;
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use crate::{Error, Result, error::FORMAT};

pub(crate) const DATABASE: &str = "runs.sqlite";

/// Keys are random, so their index holds no records: it stays small, and records lie in the order in
/// which they were made and are usually read.
const SCHEMA: &str = "
    CREATE TABLE runs (key BLOB, id INTEGER, attempt TEXT, record TEXT NOT NULL, UNIQUE (key, id));
    CREATE TABLE outputs (id INTEGER NOT NULL UNIQUE, plan TEXT, log BLOB NOT NULL);
    CREATE TABLE digests (path BLOB PRIMARY KEY, stamp TEXT NOT NULL, digest BLOB NOT NULL);
";

/// How long SQLite waits for a lock before we look whether the user has asked to stop.
const LOOK_UP: Duration = Duration::from_millis(250);

/// A connection to a store. Any number of processes and threads may each have one.
#[derive(Debug)]
pub struct Store {
    pub(crate) folder: PathBuf,
    database: Connection,
    client: Option<Client>,
}

/// A command that uses stores on behalf of a user. It waits for a locked store for as long as that
/// takes, and says so.
#[derive(Clone)]
pub struct Client {
    /// Receives messages for the user.
    pub notify: Arc<dyn Observer>,
    /// Whether the user has asked to stop.
    pub is_stopped: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl Client {
    /// Opens the store in a folder, and makes it if there is none.
    pub fn open(&self, folder: &Path) -> Result<Store> {
        Store::open_for(Some(self.clone()), folder)
    }

    /// Opens the store in a folder, if there is one.
    pub fn open_existing(&self, folder: &Path) -> Result<Option<Store>> {
        folder.join(DATABASE).exists().then(|| self.open(folder)).transpose()
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Client").finish_non_exhaustive()
    }
}

pub(crate) fn create_folder(folder: &Path) -> io::Result<()> {
    if !folder.exists() {
        fs_err::create_dir_all(folder)?;
        // The default store lies in the user's project, and can take gigabytes.
        fs_err::write(folder.join(".gitignore"), "*\n")?;
    }
    Ok(())
}

impl Store {
    /// As [`Client::open`], but a lock that lasts is an error.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_for(None, folder)
    }

    /// As [`Client::open_existing`], but a lock that lasts is an error.
    pub fn open_existing(folder: &Path) -> Result<Option<Self>> {
        folder.join(DATABASE).exists().then(|| Self::open(folder)).transpose()
    }

    /// The folder, as an absolute path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn open_for(client: Option<Client>, folder: &Path) -> Result<Self> {
        create_folder(folder)?;
        let folder = path::absolute(folder)?;
        let database = Connection::open(folder.join(DATABASE))
            .and_then(|database| database.busy_timeout(LOOK_UP).map(|()| database))
            .map_err(|error| failure(&folder, &error))?;
        let store = Self { folder, database, client };
        match store.query(set_up)? {
            format if format > FORMAT => Err(Error::Newer { folder: store.folder, format }),
            _ => Ok(store),
        }
    }

    /// Does some work on the database, and starts it again for as long as that is locked.
    pub(crate) fn query<T>(&self, work: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        /// Transactions take milliseconds, so the holder of such a lock is frozen or is not `bdl`.
        const UNUSUAL: Duration = Duration::from_millis(500);
        const WITHOUT_CLIENT: Duration = Duration::from_secs(30);
        let (started, mut has_told) = (Instant::now(), false);
        loop {
            let error = match work(&self.database) {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            let has_time = self.client.is_some() || started.elapsed() < WITHOUT_CLIENT;
            if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || !has_time {
                return Err(failure(&self.folder, &error));
            }
            if !has_told && started.elapsed() >= UNUSUAL {
                let file = self.folder.join(DATABASE);
                self.tell(&format!("waiting for another process to unlock `{}`", file.display()));
                has_told = true;
            }
            if self.client.as_ref().is_some_and(|client| (client.is_stopped)()) {
                // Workers that share this connection must not each wait in turn.
                let _ = self.database.busy_timeout(Duration::ZERO);
                return Err(io::Error::from(io::ErrorKind::Interrupted).into());
            }
        }
    }

    /// Makes all of a change or none of it.
    pub(crate) fn change(&self, work: impl Fn(&Connection) -> rusqlite::Result<()>) -> Result<()> {
        self.query(|database| {
            let change = Transaction::new_unchecked(database, TransactionBehavior::Immediate)?;
            work(&change)?;
            change.commit()
        })
    }

    pub(crate) fn tell(&self, message: &str) {
        self.client.iter().for_each(|client| client.notify.tell(message));
    }
}

/// Returns the format.
fn set_up(database: &Connection) -> rusqlite::Result<i32> {
    let format = || database.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0));
    // Keeping the journal's file spares each commit two changes to the folder.
    database.execute_batch("PRAGMA journal_mode = PERSIST; PRAGMA synchronous = NORMAL")?;
    if format()? == 0 {
        let creation = Transaction::new_unchecked(database, TransactionBehavior::Immediate)?;
        if format()? == 0 {
            creation.execute_batch(SCHEMA)?;
            creation.pragma_update(None, "user_version", FORMAT)?;
        }
        creation.commit()?;
    }
    format()
}

fn failure(folder: &Path, error: &rusqlite::Error) -> Error {
    let help = match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            "\nhelp: move its `runs.sqlite` away to start afresh; results in experiments' folders stay"
        }
        _ => "",
    };
    Error::Database { folder: folder.to_owned(), cause: format!("{error}{help}") }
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
