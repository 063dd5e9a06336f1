//! The Python module. It converts arguments and errors, and leaves all work to the library.

mod convert;
mod generating;
mod results;
mod solving;
mod task;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::{
        generating::{dataset, domains, generate},
        results::results,
        solving::Solution,
        task::{PyTask, Verdict},
    };
}
