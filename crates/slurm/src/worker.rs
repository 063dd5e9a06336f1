//! An array task: it makes the runs of one bundle, and publishes each.

use std::{
    panic,
    path::Path,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use bdl_exec::{Error, Result, backend::execute};
use bdl_process::{Stop, Supervisor};

use crate::spool::{BundleId, Spool};

/// The subcommand with which a worker is asked to call [`work`]. The arguments follow in order.
pub const WORK: &str = "array-task";

/// When Slurm ends a job, the planner may get its signal before we do, and would seem to have
/// crashed or finished. So a result is held back until our own signal would have arrived.
const HOLD_BACK: Duration = Duration::from_millis(500);

/// Makes the runs of one task of one of an attempt's arrays. It never opens the store's database.
pub fn work(
    store: &Path,
    attempt: &str,
    array: u64,
    index: usize,
    worker: &Path,
    stop: &Stop,
) -> Result<()> {
    let spool = Spool::of(store, attempt);
    let orders = spool.read_bundle(BundleId { array, index })?;
    let mut supervisor = Supervisor::start(worker)?;
    let (results, to_publish) = mpsc::channel::<(Instant, _, _)>();
    thread::scope(|scope| {
        let publisher = scope.spawn(move || {
            for (ended, order, record) in to_publish {
                if stop.wait(HOLD_BACK.saturating_sub(ended.elapsed())) {
                    return Err(Error::Interrupted);
                }
                spool.publish(order, &record)?;
            }
            Ok(())
        });
        let made = (move || {
            for order in orders {
                let record = execute(&order, attempt, &mut supervisor, stop)?;
                if results.send((Instant::now(), order.id, record)).is_err() {
                    break;
                }
            }
            Ok(())
        })();
        publisher.join().unwrap_or_else(|panic| panic::resume_unwind(panic)).and(made)
    })
}
