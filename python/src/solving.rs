//! Running an embedded planner on a thread of its own, so that limits and Ctrl-C are heeded at once.

use std::{
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use bdl::{
    Error,
    ground::Limits,
    planning::{Attempt, Task},
    runs::Outcome,
    search::Planner,
};
use pyo3::prelude::*;

use crate::convert::{raise, time_limit};

const LOOK_EVERY: Duration = Duration::from_millis(20);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;
/// The memory that a number of the grounder's takes, with all that is kept about it.
const BYTES_PER_ITEM: u64 = 16;

/// What came of running a planner. It is true if there is a plan.
#[pyclass(module = "bdl", frozen, get_all)]
#[derive(Default)]
pub(crate) struct Solution {
    solved: bool,
    /// `solved`, `unsolvable`, `gave-up`, `unsupported`, `out-of-time` or `out-of-memory`.
    outcome: String,
    plan: Option<String>,
    cost: Option<f64>,
    /// Whether the plan is known to be a cheapest one.
    optimal: bool,
    expansions: u64,
    /// Why the search did not start, if it did not.
    reason: Option<String>,
}

/// Those of a [`Solution`], from `outcome` on.
type Fields = (String, Option<String>, Option<f64>, bool, u64, Option<String>);

#[pymethods]
impl Solution {
    /// For `pickle`, so that solutions can come back from other processes.
    #[new]
    fn new(fields: Fields) -> Self {
        let (outcome, plan, cost, optimal, expansions, reason) = fields;
        Self { solved: plan.is_some(), outcome, plan, cost, optimal, expansions, reason }
    }

    fn __getnewargs__(&self) -> (Fields,) {
        let Self { outcome, plan, cost, optimal, expansions, reason, .. } = self;
        ((outcome.clone(), plan.clone(), *cost, *optimal, *expansions, reason.clone()),)
    }

    fn __bool__(&self) -> bool {
        self.solved
    }

    fn __repr__(&self) -> String {
        format!(
            "<Solution {}{}>",
            self.outcome,
            self.cost.map(|cost| format!(": cost {cost}")).unwrap_or_default()
        )
    }
}

pub(crate) fn solve(
    py: Python<'_>,
    task: Arc<Task>,
    planner: Option<&str>,
    seconds: Option<f64>,
    memory: u64,
) -> PyResult<Solution> {
    let planner: Planner = planner
        .unwrap_or(task.default_planner())
        .parse()
        .map_err(|error| raise(Error::input(error)))?;
    let deadline = time_limit(seconds)?
        .and_then(|seconds| Instant::now().checked_add(Duration::try_from_secs_f64(seconds).ok()?));
    let limits = Limits { deadline, size: usize::try_from(memory / BYTES_PER_ITEM).ok() };
    let (is_optimal, most_memory) =
        (planner.is_optimal(), bdl_process::own_memory().saturating_add(memory));

    // The search ends at its next step once nobody is waiting for it.
    let (sender, receiver) = mpsc::channel();
    let waiting = Arc::new(());
    let waiter = Arc::downgrade(&waiting);
    let search =
        move || sender.send(task.solve_while(&planner, limits, || waiter.strong_count() > 0));
    thread::Builder::new().stack_size(STACK_BYTES).spawn(search)?;
    let receiver = Mutex::new(receiver);
    let ended = |outcome: Outcome| Solution { outcome: outcome.to_string(), ..Solution::default() };
    let is_late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
    loop {
        match py.detach(|| {
            receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(LOOK_EVERY)
        }) {
            Ok(Attempt { cause: Some(bdl::ground::GroundError::Limit), .. }) => {
                return Ok(ended(if is_late() {
                    Outcome::OutOfTime
                } else {
                    Outcome::OutOfMemory
                }));
            }
            Ok(Attempt { outcome, plan, cause, statistics }) => {
                return Ok(Solution {
                    solved: plan.is_some(),
                    optimal: is_optimal && plan.is_some(),
                    cost: plan.as_ref().map(|plan| plan.cost),
                    plan: plan.map(|plan| plan.to_string()),
                    expansions: statistics.expansions,
                    reason: cause.map(|cause| cause.to_string()),
                    ..ended(outcome)
                });
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(raise(Error::internal(
                    "the planner has failed; this is a fault in bdl",
                )));
            }
            Err(RecvTimeoutError::Timeout) if is_late() => return Ok(ended(Outcome::OutOfTime)),
            Err(RecvTimeoutError::Timeout) if bdl_process::own_memory() > most_memory => {
                return Ok(ended(Outcome::OutOfMemory));
            }
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
        }
    }
}
