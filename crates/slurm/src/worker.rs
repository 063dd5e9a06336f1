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

use crate::{
    grant::least_time,
    spool::{BundleId, Spool},
};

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
    let (started, spool, id) =
        (Instant::now(), &Spool::of(store, attempt), BundleId { array, index });
    let orders = spool.read_bundle(id)?;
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
            for (position, order) in orders.into_iter().enumerate() {
                // A partition may allow less than the bundle needs if all its runs time out.
                let needed = started.elapsed() + least_time(&order.job.limits);
                if position > 0 && spool.job_time(array).is_some_and(|time| time < needed) {
                    return Ok(spool.leave_early(id)?);
                }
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
