//! Tasks and verdicts.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use bdl::{
    Error,
    domain::TaskText,
    pddl::{self, Flaw},
    planning::Task,
    source::Source,
};
use pyo3::{exceptions::PyTypeError, prelude::*};

use crate::{
    convert::{raise, require_file},
    solving::{self, Solution},
};

/// A PDDL domain and problem.
#[pyclass(module = "bdl", name = "Task", frozen)]
pub(crate) struct PyTask {
    text: TaskText,
    /// Many generated tasks are wanted only as text.
    read: OnceLock<Result<Arc<Task>, Error>>,
}

/// What the validator says of a plan. It is true if the plan is valid.
#[pyclass(module = "bdl", frozen, get_all)]
#[derive(Default)]
pub(crate) struct Verdict {
    valid: bool,
    /// `valid`, `invalid`, or `unchecked` for a text that is no plan.
    verdict: String,
    cost: Option<f64>,
    length: Option<usize>,
    /// The step that cannot be taken, counted from 1.
    step: Option<usize>,
    /// The precondition or the goal that does not hold.
    condition: Option<String>,
    reason: Option<String>,
}

/// Those of a [`Verdict`] that do not follow from others.
type Fields = (String, Option<f64>, Option<usize>, Option<usize>, Option<String>, Option<String>);

impl PyTask {
    pub(crate) fn unread(text: TaskText) -> Self {
        Self { text, read: OnceLock::new() }
    }

    fn task(&self) -> PyResult<&Arc<Task>> {
        let read = || {
            let [domain, problem] =
                [("domain", &self.text.domain), ("problem", &self.text.problem)]
                    .map(|(name, text)| Source::decode(name, text.as_bytes()));
            Ok(Arc::new(Task::parse(&domain, &problem)?))
        };
        self.read.get_or_init(read).as_ref().map_err(|error| raise(error.clone()))
    }
}

#[pymethods]
impl PyTask {
    #[new]
    #[pyo3(signature = (domain, problem, witness = None))]
    fn new(
        py: Python<'_>,
        domain: String,
        problem: String,
        witness: Option<String>,
    ) -> PyResult<Self> {
        let this = Self::unread(TaskText { domain, problem, witness });
        py.detach(|| this.task().map(drop))?;
        Ok(this)
    }

    /// The task in two files.
    #[staticmethod]
    fn read(py: Python<'_>, domain: PathBuf, problem: PathBuf) -> PyResult<Self> {
        let text =
            |file: PathBuf| require_file(py, &file).and_then(|()| Ok(Source::read(file)?.text));
        Self::new(py, text(domain)?, text(problem)?, None)
    }

    #[getter]
    fn domain(&self) -> &str {
        &self.text.domain
    }

    #[getter]
    fn problem(&self) -> &str {
        &self.text.problem
    }

    /// The plan that came with the task, which is seldom a cheapest one.
    #[getter]
    fn witness(&self) -> Option<&str> {
        self.text.witness.as_deref()
    }

    /// Checks a plan, given as one text or as a list of steps.
    fn validate(&self, py: Python<'_>, plan: &Bound<'_, PyAny>) -> PyResult<Verdict> {
        let plan: String = plan
            .extract()
            .or_else(|_| plan.extract().map(|steps: Vec<String>| steps.join("\n")))
            .map_err(|_| PyTypeError::new_err("a plan is a text, or a list of steps as texts"))?;
        let verdict = py.detach(|| {
            self.task().map(|task| {
                pddl::validate(
                    &task.domain,
                    &task.problem,
                    &Source::decode("plan", plan.as_bytes()),
                )
            })
        })?;
        let blank = Verdict::default();
        Ok(match verdict {
            pddl::Verdict::Valid { cost, length } => Verdict {
                valid: true,
                verdict: "valid".into(),
                cost: Some(cost),
                length: Some(length),
                ..blank
            },
            pddl::Verdict::Invalid(Flaw { step, reason, condition }) => Verdict {
                verdict: "invalid".into(),
                step,
                condition,
                reason: Some(reason),
                ..blank
            },
            pddl::Verdict::Unchecked(why) => {
                Verdict { verdict: "unchecked".into(), reason: Some(why.to_string()), ..blank }
            }
        })
    }

    /// Runs an embedded planner for at most `time_limit` seconds and `memory_limit` further MiB.
    #[pyo3(signature = (planner = None, *, time_limit = None, memory_limit = 3584))]
    fn solve(
        &self,
        py: Python<'_>,
        planner: Option<&str>,
        time_limit: Option<f64>,
        memory_limit: u64,
    ) -> PyResult<Solution> {
        solving::solve(
            py,
            py.detach(|| self.task().cloned())?,
            planner,
            time_limit,
            memory_limit.saturating_mul(1 << 20),
        )
    }

    fn __getnewargs__(&self) -> (&str, &str, Option<&str>) {
        (self.domain(), self.problem(), self.witness())
    }

    fn __repr__(&self) -> PyResult<String> {
        let Task { domain, problem, .. } = &**self.task()?;
        Ok(format!("<Task of {} with {} objects>", domain.name, problem.objects.len()))
    }
}

#[pymethods]
impl Verdict {
    /// For `pickle`, so that verdicts can come back from other processes.
    #[new]
    fn new(fields: Fields) -> Self {
        let (verdict, cost, length, step, condition, reason) = fields;
        Self { valid: verdict == "valid", verdict, cost, length, step, condition, reason }
    }

    fn __getnewargs__(&self) -> (Fields,) {
        let Self { verdict, cost, length, step, condition, reason, .. } = self;
        ((verdict.clone(), *cost, *length, *step, condition.clone(), reason.clone()),)
    }

    fn __bool__(&self) -> bool {
        self.valid
    }

    fn __repr__(&self) -> String {
        let details = self.cost.map(|cost| format!("cost {cost}")).or(self.reason.clone());
        format!("<Verdict {}: {}>", self.verdict, details.unwrap_or_default())
    }
}
