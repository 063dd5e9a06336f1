//! The tasks that folders have in common, up to renaming.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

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
    /// Each such task, and its first counterpart. `None` if the folders have no domain in common,
    /// so that nothing can be said.
    pub pairs: Option<Vec<[PathBuf; 2]>>,
}

struct Folder {
    name: String,
    /// Each task's class and file.
    members: Vec<(usize, PathBuf)>,
    /// The first file of each class.
    firsts: HashMap<usize, PathBuf>,
    /// The digests of its domains.
    domains: HashSet<[u8; 32]>,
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
            Ok((Shape::new(&task.domain, &task.problem), task.domain.digest()))
        };
        let (shapes, domains): (Vec<Shape>, _) =
            tasks.par_iter().map(shape).collect::<Result<_>>()?;
        let members = shapes
            .into_iter()
            .zip(tasks)
            .map(|(shape, files)| (classes.insert(shape).0, files.problem_file))
            .collect_vec();
        let firsts = members.iter().rev().cloned().collect();
        let name = label.map_or_else(|| path.display().to_string(), str::to_owned);
        folders.push(Folder { name, members, firsts, domains });
    }
    for [one, other] in folders.iter().array_combinations() {
        if one.domains.is_disjoint(&other.domains) {
            observer.warn(format_args!(
                "`{}` and `{}` have no domain file in common, so their tasks were not compared\n\
                 help: if one is obfuscated, compare the datasets without --obfuscate",
                one.name, other.name
            ));
        }
    }

    let mut table = Table::new(
        ["Folder", "Tasks", "Distinct"]
            .map(String::from)
            .into_iter()
            .chain(folders.iter().map(|it| format!("Also in {}", it.name))),
    );
    let mut overlaps = Vec::new();
    for (at, Folder { name, members, firsts, domains }) in folders.iter().enumerate() {
        let shared = folders.iter().enumerate().map(|(position, other)| {
            let pairs = members
                .iter()
                .filter_map(|(class, file)| Some([file.clone(), other.firsts.get(class)?.clone()]));
            let is_comparable = !domains.is_disjoint(&other.domains);
            let pairs = is_comparable.then(|| pairs.collect());
            (position != at).then(|| Shared { with: other.name.clone(), pairs })
        });
        let shared = shared.collect_vec();
        let counts = shared.iter().map(|shared| match shared.as_ref().map(|it| &it.pairs) {
            Some(Some(pairs)) => Cell::count(pairs.len()),
            Some(None) => Cell::label("other domain"),
            None => Cell::default(),
        });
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
