//! The library's errors and values as Python's.

use std::path::Path;

use bdl::Error;
use pyo3::{
    exceptions::{PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyValueError},
    prelude::*,
};

pub(crate) fn raise(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Input(message) => PyValueError::new_err(message),
        Error::Machine(message) => PyOSError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        other @ (Error::Internal(_) | Error::Detached) => {
            PyRuntimeError::new_err(other.to_string())
        }
    }
}

/// Raises what Python raises for a file that is not there, such as `FileNotFoundError`.
pub(crate) fn require_file(py: Python<'_>, path: &Path) -> PyResult<()> {
    py.import("os")?.call_method1("stat", (path,)).map(drop)
}

pub(crate) fn to_python<'py>(
    py: Python<'py>,
    json: serde_json::Result<String>,
) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?
        .call_method1("loads", (json.map_err(|error| raise(Error::internal(error)))?,))
}

/// The argument `time_limit`, if it can be one.
pub(crate) fn time_limit(seconds: Option<f64>) -> PyResult<Option<f64>> {
    match seconds {
        Some(seconds) if seconds.is_nan() || seconds <= 0.0 => {
            Err(PyValueError::new_err("`time_limit` must be above 0"))
        }
        _ => Ok(seconds),
    }
}
