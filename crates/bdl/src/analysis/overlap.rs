//! The tasks that folders have in common, up to renaming.

use std::{collections::HashMap, path::PathBuf};

use bdl_formats::{results::results_file, suite::SuiteTask};
use bdl_observe::{Observer, Tally};
use bdl_renaming::{Classes, Shape};
use bdl_report::{Cell, Document, Item, Table};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::read::split_label;
use crate::{
    Result,
    planning::{Task, find_tasks},
};

/// One folder of tasks.
#[derive(Clone, Debug, Serialize)]
pub struct Overlap {
    /// Its label, or else its path.
    pub name: String,
    /// How many it has.
    pub tasks: usize,
    /// How many of them differ up to renaming.
    pub distinct: usize,
    /// For each other folder, which of its tasks are there too.
    pub shared: Vec<Shared>,
}

/// The tasks of one folder that another has too.
#[derive(Clone, Debug, Serialize)]
pub struct Shared {
    /// The other's name.
    pub with: String,
    /// Each such task, and its first counterpart.
    pub pairs: Vec<[PathBuf; 2]>,
}

/// Whether all paths are folders without results, and so are meant as folders of tasks.
pub fn are_task_folders(paths: &[PathBuf]) -> bool {
    paths
        .iter()
        .map(|path| split_label(path).1)
        .all(|path| path.is_dir() && results_file(path).is_err())
}

/// Compares folders of tasks, each of which may be written `LABEL=PATH`.
pub fn overlap(paths: &[PathBuf], observer: &dyn Observer) -> Result<(Vec<Overlap>, Document)> {
    let mut classes = Classes::default();
    let mut folders = Vec::new();
    for (label, path) in paths.iter().map(|path| split_label(path)) {
        let tasks = find_tasks(&[path.to_string_lossy()], None, observer)?;
        let progress = Tally::new(observer, tasks.len(), "tasks");
        let shape = |files: &SuiteTask| {
            let task = Task::read(&files.domain_file, &files.problem_file)?;
            progress.add_one()?;
            Ok(Shape::new(&task.domain, &task.problem))
        };
        let shapes: Vec<Shape> = tasks.par_iter().map(shape).collect::<Result<_>>()?;
        let members = shapes
            .into_iter()
            .zip(tasks)
            .map(|(shape, files)| (classes.insert(shape).0, files.problem_file))
            .collect_vec();
        let firsts: HashMap<usize, PathBuf> = members.iter().rev().cloned().collect();
        folders.push((
            label.map_or_else(|| path.display().to_string(), str::to_owned),
            members,
            firsts,
        ));
    }

    let mut table = Table::new(
        ["Folder", "Tasks", "Distinct"]
            .map(String::from)
            .into_iter()
            .chain(folders.iter().map(|it| format!("Also in {}", it.0))),
    );
    let mut overlaps = Vec::new();
    for (at, (name, members, firsts)) in folders.iter().enumerate() {
        let shared = folders.iter().enumerate().map(|(other, (with, _, theirs))| {
            let pairs = members
                .iter()
                .filter_map(|(class, file)| Some([file.clone(), theirs.get(class)?.clone()]));
            (other != at).then(|| Shared { with: with.clone(), pairs: pairs.collect() })
        });
        let shared = shared.collect_vec();
        let counts = shared
            .iter()
            .map(|it| it.as_ref().map(|it| Cell::count(it.pairs.len())).unwrap_or_default());
        table.push(
            [Cell::label(name), Cell::count(members.len()), Cell::count(firsts.len())]
                .into_iter()
                .chain(counts),
        );
        overlaps.push(Overlap {
            name: name.clone(),
            tasks: members.len(),
            distinct: firsts.len(),
            shared: shared.into_iter().flatten().collect(),
        });
    }
    let note = "Two tasks count as one if they have the same domain, and renaming the objects of one gives the other. \
                --format json lists the pairs.";
    let items =
        vec![Item::new("Tasks in common", note, table.without_empty_columns()).named("overlap")];
    Ok((overlaps, Document { title: "Overlap".into(), items, ..Document::default() }))
}
