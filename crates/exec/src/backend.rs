//! What it takes to make runs on other machines, for a crate that speaks to a batch system.

use std::fmt::Debug;

use bdl_store::Digest;

use crate::{Cache, Context, Result, Run};
pub use crate::{execute::execute, job::Order};

/// Other machines on which runs can be made.
pub trait Remote: Debug + Send + Sync {
    /// Names their hardware. Runs are used again only where this is the same.
    fn kind(&self) -> &str;

    /// Takes over whatever the context's attempt has started there before.
    fn attach(&self, context: Context, cache: &Cache) -> Result<Box<dyn Backend>>;
}

/// Where orders are carried out and their runs saved.
pub trait Backend: Send {
    /// How many orders are worth keeping in flight.
    fn capacity(&self) -> usize;

    /// Queues an order, without blocking.
    fn start(&mut self, order: Order);

    /// Blocks until an order that was started has its run. `None` means detached.
    fn wait(&mut self) -> Result<Option<(Digest, Run)>>;
}
