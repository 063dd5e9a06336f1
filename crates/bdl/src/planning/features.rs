//! The features of many tasks, computed in parallel.

use std::time::Duration;

use bdl_features::Group;
use bdl_formats::suite::SuiteTask;
use bdl_observe::{Observer, Tally};
use bdl_report::{Cell, Table};
use rayon::prelude::*;

use super::Task;
use crate::{Error, Result};

/// A row for each task and a column for each feature.
#[derive(Clone, Debug)]
pub struct FeatureTable {
    /// Each column's group and name.
    pub columns: Vec<(Group, String)>,
    /// The rows, in the order of the tasks.
    pub rows: Vec<FeatureRow>,
}

/// The features of one task.
#[derive(Clone, Debug)]
pub struct FeatureRow {
    /// The name of the task's folder.
    pub domain: String,
    /// The name of its file.
    pub problem: String,
    /// A value for each column, or `None` where it is missing.
    pub values: Vec<Option<f64>>,
    /// Why all values are missing, if the task could not be read.
    pub error: Option<Error>,
}

/// Computes features on `jobs` threads, or on all cores.
pub fn feature_table(
    tasks: &[SuiteTask],
    groups: &[Group],
    time_limit: Duration,
    jobs: Option<usize>,
    observer: &dyn Observer,
) -> Result<FeatureTable> {
    let names = |&group: &Group| group.names().into_iter().map(move |name| (group, name));
    let columns: Vec<_> = groups.iter().flat_map(names).collect();
    let progress = Tally::new(observer, tasks.len(), "tasks");
    let row = |files: &SuiteTask| {
        let task = Task::read(&files.domain_file, &files.problem_file).map_err(Error::from);
        let (values, error) =
            match task.and_then(|task| task.require_classical("features").map(|()| task)) {
                Ok(task) => {
                    (bdl_features::extract(&task.domain, &task.problem, groups, time_limit), None)
                }
                Err(error) => (vec![None; columns.len()], Some(error)),
            };
        progress.add_one()?;
        Ok(FeatureRow {
            domain: files.domain.clone(),
            problem: files.problem.clone(),
            values,
            error,
        })
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).build();
    let rows = pool
        .map_err(Error::internal)?
        .install(|| tasks.par_iter().with_max_len(1).map(row).collect::<Result<_>>())?;
    Ok(FeatureTable { columns, rows })
}

impl FeatureTable {
    /// The table with `domain` and `problem` columns in front. A missing value is an empty cell.
    pub fn to_csv(&self) -> String {
        let names = self.columns.iter().map(|(_, name)| name.as_str());
        let mut table = Table::new(["domain", "problem"].into_iter().chain(names));
        for FeatureRow { domain, problem, values, .. } in &self.rows {
            let cell = |value: &Option<f64>| value.map(|it| Cell::shown_as(it, String::new()));
            let cells = values.iter().map(|value| cell(value).unwrap_or_default());
            table.push([domain, problem].map(Cell::label).into_iter().chain(cells));
        }
        table.to_csv()
    }
}
