//! Single tasks and datasets from generators.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use bdl::{
    dataset::{Draws, Split},
    domain::{Domain, Registry},
    exec::Stop,
};
use pyo3::{
    exceptions::PyValueError,
    prelude::*,
    types::{PyDict, PyFloat},
};

use crate::{
    convert::{raise, require_file, to_python},
    task::PyTask,
};

/// The names of the built-in domains.
#[pyfunction]
pub(crate) fn domains() -> Vec<&'static str> {
    Registry::built_in().specs().map(|spec| spec.name()).collect()
}

/// One task of a built-in domain or of a `.bdl` file, with a value for each of its parameters.
#[pyfunction]
#[pyo3(signature = (domain, /, *, seed = 1, **parameters))]
pub(crate) fn generate(
    py: Python<'_>,
    domain: PathBuf,
    seed: u64,
    parameters: Option<&Bound<'_, PyDict>>,
) -> PyResult<PyTask> {
    // To find a domain takes longer than to generate a small task. A file may change, so it is not kept.
    static BUILT_IN: LazyLock<Mutex<HashMap<PathBuf, Arc<Domain>>>> = LazyLock::new(Mutex::default);
    let built_in = || BUILT_IN.lock().unwrap_or_else(PoisonError::into_inner);
    let known = built_in().get(&domain).cloned();
    let found = match known {
        Some(known) => known,
        None => {
            let found = Arc::new(find(py, &domain)?);
            if Path::new(found.name()) == domain {
                built_in().insert(domain, found.clone());
            }
            found
        }
    };
    // Python writes small numbers as `1e-05`, which a spec does not.
    let text = |value: Bound<'_, PyAny>| match value.cast::<PyFloat>() {
        Ok(number) if number.value().fract() != 0.0 => number.value().to_string(),
        _ => value.to_string(),
    };
    let pairs =
        parameters.into_iter().flatten().map(|(name, value)| (name.to_string(), text(value)));
    let parameters = found.spec().from_pairs(pairs).map_err(raise)?;
    py.detach(|| found.generate_usable(&parameters, seed)).map(PyTask::unread).map_err(raise)
}

/// Tasks of which no two are equal up to renaming, as dictionaries. A split is written as for the
/// command, such as `"train:1000:n=3..7"`, and the splits come mixed.
#[pyfunction]
#[pyo3(signature = (domain, /, *splits, seed = 0, obfuscate = false))]
pub(crate) fn dataset(
    py: Python<'_>,
    domain: PathBuf,
    splits: Vec<String>,
    seed: u64,
    obfuscate: bool,
) -> PyResult<Records> {
    let splits: Vec<Split> = splits
        .iter()
        .map(|split| split.parse())
        .collect::<Result<_, String>>()
        .map_err(PyValueError::new_err)?;
    if splits.is_empty() {
        return Err(PyValueError::new_err("name a split, such as \"train:1000:n=3..7\""));
    }
    let draws = Draws::new(find(py, &domain)?, &splits, seed).map_err(raise)?;
    Ok(Records { draws, obfuscation: obfuscate.then_some(seed) })
}

#[pyclass(module = "bdl")]
pub(crate) struct Records {
    draws: Draws,
    obfuscation: Option<u64>,
}

#[pymethods]
impl Records {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        loop {
            if let Some(mut record) = self.draws.pop() {
                self.obfuscation.map_or(Ok(()), |seed| record.obfuscate(seed)).map_err(raise)?;
                return to_python(py, serde_json::to_string(&record)).map(Some);
            } else if !py.detach(|| self.draws.advance()).map_err(raise)? {
                return Ok(None);
            }
            py.check_signals()?;
        }
    }
}

/// An outside generator is supervised by the command of this installation.
fn find(py: Python<'_>, domain: &Path) -> PyResult<Domain> {
    if domain.extension().is_some() {
        require_file(py, domain)?;
    }
    let found = Registry::built_in().find(&domain.to_string_lossy()).map_err(raise)?;
    let scripts: PathBuf =
        py.import("sysconfig")?.call_method1("get_path", ("scripts",))?.extract()?;
    let worker = scripts.join("bdl");
    Ok(if worker.is_file() { found.supervised(&worker, &Stop::default()) } else { found })
}
