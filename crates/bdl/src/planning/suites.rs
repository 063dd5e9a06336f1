//! Finding the tasks that the user names.

use std::path::Path;

use bdl_formats::suite::{Suite, SuiteTask, is_domain_file};
use bdl_observe::Observer;
use itertools::Itertools;

use crate::{Error, Result};

/// The tasks that [`Suite::find`] finds. A domain file and one more selection are taken as a planner
/// takes them. The observer hears of all that is left out.
pub fn find_tasks(
    selections: &[impl AsRef<str>],
    domain_file: Option<&Path>,
    observer: &dyn Observer,
) -> Result<Vec<SuiteTask>> {
    let first = selections.first().map(|first| Path::new(first.as_ref()));
    let suite = match first
        .filter(|file| selections.len() == 2 && file.is_file() && is_domain_file(file))
    {
        Some(file) => Suite::find(&selections[1..], domain_file.or(Some(file))),
        None => Suite::find(selections, domain_file),
    };
    let suite = suite.map_err(Error::input)?;
    suite.warnings().for_each(|warning| observer.warn(warning));
    let pairs = suite.tasks.iter().map(|task| (&task.domain, &task.domain_file));
    for (count, (domain, file)) in pairs.dedup_with_count() {
        let tasks = bdl_report::words::count(count, "task");
        observer
            .explain(format_args!("{domain}: {tasks} with the domain file `{}`", file.display()));
    }
    Ok(suite.tasks)
}
