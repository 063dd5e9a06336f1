//! The store: a folder that remembers every planner run, and the work that is under way.
//!
//! Runs are rows of one SQLite file. Home folders are often on NFS, so it uses a rollback journal
//! and ordinary locks, never shared memory. The store does not know what a run is: it keeps records
//! under keys, and its caller decides which of them may be used again.

mod atomic;
mod builds;
mod cleaning;
mod database;
mod digest;
mod error;
mod journal;
mod marks;
mod runs;

pub use atomic::{DRAFT_PREFIX, write_atomically, write_unsynced};
pub use builds::Build;
pub use database::{Client, Store};
pub use digest::{Digest, Stamp};
pub use error::{Error, Result};
pub use journal::{Journal, Rerun, Work};
pub use runs::{Output, Record, SET_ASIDE, Saved};
