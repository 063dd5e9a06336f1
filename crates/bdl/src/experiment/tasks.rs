//! The tasks of an experiment, with what is known about them beforehand.

use std::{collections::HashMap, io::ErrorKind, path::Path};

use bdl_exec::{Digest, TaskContent};
use bdl_formats::{
    set::{self, NamedValues, Set, Solvable},
    suite::SuiteTask,
};

use super::Settings;
use crate::{Result, planning::find_tasks};

/// A task under the name that results give it.
#[derive(Clone, Debug)]
pub struct NamedTask {
    /// Its domain's name.
    pub domain: String,
    /// Its name within the domain.
    pub problem: String,
    /// Its files, or why its generator gave none.
    pub content: Result<TaskContent, String>,
    /// Its size by its spec. Without one, results give its number of objects.
    pub size: Option<f64>,
    /// What its generator was given.
    pub parameters: Option<Box<NamedValues>>,
    /// The cost of a plan that is known.
    pub upper_bound: Option<f64>,
    /// Whether it is known to have a plan.
    pub solvable: bool,
    /// The seconds that its set expects of the baseline and of the state of the art.
    pub forecast_seconds: Option<[f64; 2]>,
    /// Its place in a sweep. Such a task has no files yet, so the experiment writes them.
    pub sweep: Option<Box<SweepPoint>>,
}

/// One task's place in a sweep.
#[derive(Clone, Debug)]
pub struct SweepPoint {
    /// The parameter that varies.
    pub parameter: String,
    /// Its value here.
    pub value: serde_json::Value,
    /// The generator's seed.
    pub seed: u64,
}

impl NamedTask {
    /// A task of which nothing else is known.
    pub fn new(domain: String, problem: String, content: Result<TaskContent, String>) -> Self {
        Self {
            domain,
            problem,
            content,
            size: None,
            parameters: None,
            upper_bound: None,
            solvable: false,
            forecast_seconds: None,
            sweep: None,
        }
    }

    /// `domain:problem`, as a suite selects it.
    pub fn name(&self) -> String {
        format!("{}:{}", self.domain, self.problem)
    }
}

/// The tasks that [`find_tasks`] finds, as [`named_tasks`] gives them.
pub fn suite_tasks(selections: &[impl AsRef<str>], settings: &Settings) -> Result<Vec<NamedTask>> {
    named_tasks(&find_tasks(selections, None, &*settings.notify)?)
}

/// Reads tasks, with what a `set.json` beside them says.
pub fn named_tasks(found: &[SuiteTask]) -> Result<Vec<NamedTask>> {
    let mut tasks = Vec::with_capacity(found.len());
    for neighbours in found.chunk_by(|a, b| a.problem_file.parent() == b.problem_file.parent()) {
        let mut described = read_set(&neighbours[0].problem_file.with_file_name(set::FILE_NAME))?;
        for SuiteTask { domain, problem, domain_file, problem_file } in neighbours {
            let content = TaskContent::from_files(domain_file, problem_file)?.in_domain(domain);
            let task = NamedTask::new(domain.clone(), problem.clone(), Ok(content));
            tasks.push(match described.remove(problem.rsplit('/').next().unwrap_or(problem)) {
                // What the set says of a task no longer holds once someone has edited that.
                Some(entry)
                    if entry.sha256 == Digest::of_file(problem_file)?.to_string()
                        && entry.domain_sha256 == Digest::of_file(domain_file)?.to_string() =>
                {
                    NamedTask {
                        size: Some(entry.size),
                        parameters: Some(Box::new(entry.parameters)),
                        upper_bound: entry.upper_bound,
                        forecast_seconds: Some([
                            entry.baseline.seconds,
                            entry.state_of_the_art.seconds,
                        ]),
                        solvable: entry.solvable != Solvable::Unknown,
                        ..task
                    }
                }
                _ => task,
            });
        }
    }
    Ok(tasks)
}

fn read_set(path: &Path) -> Result<HashMap<String, set::TaskEntry>> {
    match Set::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(HashMap::new()),
        set => Ok(set?.tasks.into_iter().map(|task| (task.file.clone(), task)).collect()),
    }
}
