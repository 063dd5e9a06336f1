//! Waiting for runs, for the searches that cannot go on without each answer.

use bdl_exec::{Finished, Next, Runner};
use bdl_runs::Outcome;

use crate::{Error, Result};

/// The next run that ends, or `None` once all are in. A lost or spoiled run is an error.
pub(crate) fn next_answer(runner: &mut Runner) -> Result<Option<Finished>> {
    match runner.wait()? {
        Next::Finished(finished) if finished.run.outcome == Outcome::Missing => {
            let cause = finished.run.cause.unwrap_or_default();
            Err(Error::machine(format_args!(
                "a run was lost: {cause}\nhelp: the same command tries again"
            )))
        }
        Next::Finished(finished) => Ok(Some(finished)),
        Next::Detached => Err(Error::Detached),
        Next::Idle => Ok(None),
    }
}
