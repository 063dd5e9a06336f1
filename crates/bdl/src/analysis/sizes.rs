//! Where tasks' sizes come from. Never from their numbers or their runtimes.

use std::{collections::HashMap, path::Path};

use bdl_formats::{
    results::{Options, read_sizes},
    set::{self, Set},
    suite,
};
use bdl_observe::Observer;
use bdl_pddl::read_task;
use bdl_runs::{Results, canonical};
use bdl_source::Source;
use itertools::Itertools;
use rayon::prelude::*;

use crate::{Error, Result};

/// Takes sizes from a table with the columns `domain`, `problem` and `size`.
pub(super) fn from_table(
    table: &mut Results,
    file: &Path,
    options: &Options,
    observer: &dyn Observer,
) -> Result<()> {
    let sizes = read_sizes(file, options)?;
    let mut found = 0;
    for row in table.all_tasks() {
        let task = &table.tasks()[row];
        let name =
            [&table.domains()[task.domain].name, &task.name].map(|it| canonical(it).into_owned());
        if let Some(&size) = sizes.get(&name) {
            table.task_mut(row).size = Some(size);
            found += 1;
        }
    }
    check_found(table, found, file, observer)
}

/// Takes sizes and fingerprints from each domain's `set.json`, or else from its task files.
pub(super) fn from_benchmarks(
    table: &mut Results,
    root: &Path,
    observer: &dyn Observer,
) -> Result<()> {
    let mut found = 0;
    for domain in table.domains().to_vec() {
        let folder = if root.ends_with(&domain.name) && !root.join(&domain.name).is_dir() {
            root.to_owned()
        } else {
            root.join(&domain.name)
        };
        let recorded = read_set(&folder.join(set::FILE_NAME))?;
        let measure = |task: &bdl_runs::TaskRow| match recorded.get(&task.name) {
            Some(known) => Ok(Some(known.clone())),
            None => count_objects(&folder, &task.name),
        };
        let measures: Vec<_> =
            table.tasks()[domain.tasks.clone()].par_iter().map(measure).collect();
        for (row, measure) in domain.tasks.zip(measures) {
            if let Some((size, fingerprint)) = measure? {
                let task = table.task_mut(row);
                (task.size, task.fingerprint) = (Some(size), Some(fingerprint));
                found += 1;
            }
        }
    }
    check_found(table, found, root, observer)
}

/// Makes the value that a sweep varied the size, in each domain that is one sweep over a number.
pub(super) fn from_sweeps(table: &mut Results) {
    for domain in table.domains().to_vec() {
        let tasks = &table.tasks()[domain.tasks.clone()];
        let number =
            |task: &bdl_runs::TaskRow| task.sweep()?.1.parse().ok().filter(|n: &f64| n.is_finite());
        if tasks.iter().map(|task| &task.swept).all_equal()
            && let Some(values) = tasks.iter().map(number).collect::<Option<Vec<_>>>()
        {
            domain
                .tasks
                .zip(values)
                .for_each(|(row, value)| table.task_mut(row).size = Some(value));
        }
    }
}

/// The size and fingerprint of each task file that a set records.
fn read_set(file: &Path) -> Result<HashMap<String, (f64, String)>> {
    if !file.is_file() {
        return Ok(HashMap::new());
    }
    let tasks = Set::read(file)?.tasks.into_iter();
    Ok(tasks.map(|task| (task.file, (task.size, task.sha256 + &task.domain_sha256))).collect())
}

fn count_objects(folder: &Path, name: &str) -> Result<Option<(f64, String)>> {
    let mut files = [folder.join(name), folder.join(format!("{name}.pddl"))].into_iter();
    let Some(file) = files.find(|file| file.is_file()) else { return Ok(None) };
    let Some(domain_file) = suite::domain_file(&file) else { return Ok(None) };
    let (domain, problem) = read_task(&Source::read(domain_file)?, &Source::read(file)?)?;
    let fingerprint = problem.fingerprint(&domain).map(|byte| format!("{byte:02x}")).concat();
    Ok(Some((problem.objects.len() as f64, fingerprint)))
}

fn check_found(
    table: &Results,
    found: usize,
    source: &Path,
    observer: &dyn Observer,
) -> Result<()> {
    let (source, all) = (source.display(), table.tasks().len());
    if found == 0 {
        let (domain, task) = (&table.domains()[0].name, &table.tasks()[0].name);
        return Err(Error::input(format_args!(
            "{source} has none of the tasks, such as `{task}` of `{domain}`"
        )));
    }
    if found < all {
        observer.warn(format_args!("{source} has only {found} of the {all} tasks"));
    }
    Ok(())
}
