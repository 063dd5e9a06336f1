//! Solving, validating and describing single tasks.

mod batch;
mod features;
mod solve;
mod suites;

use std::path::Path;

pub use batch::{CheckedLine, validate_lines};
use bdl_pddl::{Domain, Problem, ReadError, Verdict};
pub use bdl_process::Allocator;
use bdl_source::{Diagnostic, Source, SourceError};
pub use features::{FeatureRow, FeatureTable, feature_table};
pub use solve::{Attempt, Plan, limit_memory};
pub use suites::find_tasks;

use crate::{Error, Result};

/// A domain and a problem that have been read and checked.
#[derive(Clone, Debug)]
pub struct Task {
    /// The domain.
    pub domain: Domain,
    /// The problem.
    pub problem: Problem,
    /// What we accept in them, but other planners may not. Each is ready to print.
    pub warnings: Vec<String>,
}

/// Why there is no [`Task`].
#[derive(Clone, Debug, thiserror::Error)]
pub enum TaskError {
    /// The files may be good PDDL, but are neither classical nor numeric planning.
    #[error(transparent)]
    Unsupported(SourceError),
    /// A file is missing or wrong.
    #[error(transparent)]
    Other(#[from] Error),
}

impl From<TaskError> for Error {
    fn from(error: TaskError) -> Self {
        match error {
            TaskError::Unsupported(error) => error.into(),
            TaskError::Other(error) => error,
        }
    }
}

impl Task {
    /// Reads a task from its two files.
    pub fn read(domain_file: &Path, problem_file: &Path) -> Result<Self, TaskError> {
        Ok(Self::read_with_sources(domain_file, problem_file)?.0)
    }

    /// A pipe can be read only once, so this also returns the texts.
    pub(crate) fn read_with_sources(
        domain_file: &Path,
        problem_file: &Path,
    ) -> Result<(Self, [Source; 2]), TaskError> {
        let read = |file| Source::read(file).map_err(Error::from);
        let sources = [read(domain_file)?, read(problem_file)?];
        Ok((Self::parse(&sources[0], &sources[1])?, sources))
    }

    /// Reads a task from its two texts.
    pub fn parse(domain: &Source, problem: &Source) -> Result<Self, TaskError> {
        let mut warnings = Vec::new();
        let domain = parse(domain, Domain::parse, |it| &it.warnings, &mut warnings)?;
        let parser = |text: &str| Problem::parse(&domain, text);
        let problem = parse(problem, parser, |it| &it.warnings, &mut warnings)?;
        Ok(Self { domain, problem, warnings })
    }

    /// The embedded planner that does best without further knowledge.
    pub fn default_planner(&self) -> &'static str {
        if self.problem.is_numeric { "numeric" } else { "bfws" }
    }

    /// Refuses a numeric task, for which there are no such `things`.
    pub(crate) fn require_classical(&self, things: &str) -> Result<()> {
        if !self.problem.is_numeric {
            return Ok(());
        }
        Err(Error::input(format_args!(
            "{things} are for classical tasks only, and this task of `{}` is numeric",
            self.domain.name
        )))
    }

    /// Checks the plan in a file.
    pub fn validate(&self, plan_file: &Path) -> Result<Verdict> {
        Ok(bdl_pddl::validate(&self.domain, &self.problem, &Source::read(plan_file)?))
    }
}

fn parse<T>(
    source: &Source,
    parser: impl FnOnce(&str) -> Result<T, ReadError>,
    warnings_of: fn(&T) -> &[Diagnostic],
    warnings: &mut Vec<String>,
) -> Result<T, TaskError> {
    let parsed = parser(&source.text).map_err(|error| match error {
        ReadError::Unsupported(_) => TaskError::Unsupported(error.locate(source)),
        ReadError::Malformed(_) => TaskError::Other(error.locate(source).into()),
    })?;
    warnings.extend(warnings_of(&parsed).iter().map(|warning| warning.warning(source)));
    Ok(parsed)
}
