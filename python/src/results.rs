//! Results as records.

use std::{ffi::CString, path::PathBuf, sync::Mutex};

use bdl::{
    analysis::{ReadOptions, read},
    observe::Event,
};
use pyo3::{exceptions::PyUserWarning, prelude::*};
use serde_json::json;

use crate::convert::{self, raise, require_file, to_python};

/// A dictionary for each run in any files that `bdl report` reads. `pandas.DataFrame` takes the list.
#[pyfunction]
#[pyo3(signature = (*paths, time_limit = None))]
pub(crate) fn results(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    time_limit: Option<f64>,
) -> PyResult<Bound<'_, PyAny>> {
    paths
        .iter()
        .filter(|path| !path.to_string_lossy().contains('='))
        .try_for_each(|path| require_file(py, path))?;
    let mut options = ReadOptions::default();
    options.files.time_limit = convert::time_limit(time_limit)?;
    let messages = Mutex::new(Vec::new());
    let hear = |event| {
        if let (Event::Message { text, .. }, Ok(mut messages)) = (event, messages.lock()) {
            messages.push(text);
        }
    };
    let table = py.detach(|| read(&paths, &options, &hear)).map_err(raise)?;
    for message in messages.into_inner().unwrap_or_default() {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(message)?, 1)?;
    }
    let mut records = Vec::new();
    for (row, task) in table.tasks().iter().enumerate() {
        for (column, planner) in table.planners().iter().enumerate() {
            records.extend(table.repetitions(row, column).iter().enumerate().map(|(repetition, run)| {
                json!({
                    "domain": table.domains()[task.domain].name, "problem": task.name, "planner": planner.name, "repetition": repetition,
                    "outcome": run.outcome, "solved": run.outcome.was_run().then_some(run.is_solved()), "time": run.time, "cost": run.cost,
                    "expansions": run.expansions, "time_limit": run.time_limit, "size": task.size, "factors": planner.factors,
                }).to_string()
            }));
        }
    }
    to_python(py, Ok(format!("[{}]", records.join(","))))
}
