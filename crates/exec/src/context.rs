//! What all parts of a runner know about the command that they work for.

use std::{path::PathBuf, sync::Arc};

use bdl_observe::Observer;
use bdl_process::Stop;
use bdl_store::{Client, Store};

use crate::{Result, Reuse};

/// Receives messages for the user.
pub type Notify = Arc<dyn Observer>;

/// What a runner needs besides a place.
#[derive(Clone)]
pub struct Context {
    /// The folder of the store.
    pub store: PathBuf,
    /// That of the command's [journal](crate::Journal::attempt), which must stay locked.
    pub attempt: String,
    /// What the user has said about saved runs.
    pub reuse: Reuse,
    /// The `bdl` program, as an absolute path.
    pub worker: PathBuf,
    /// Ends the runs in flight.
    pub stop: Stop,
    /// Hears what the runner waits for, and what happens on Slurm.
    pub notify: Notify,
}

impl Context {
    /// A connection of one's own to the store.
    pub fn open_store(&self) -> Result<Store> {
        let stop = self.stop.clone();
        let is_stopped = Arc::new(move || stop.is_requested());
        Ok(Client { notify: Arc::clone(&self.notify), is_stopped }.open(&self.store)?)
    }
}
