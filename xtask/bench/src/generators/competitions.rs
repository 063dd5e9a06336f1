//! Whether the generators of domains that Autoscale does not scale give tasks as large and as hard as
//! the competitions', and how long they take.

use std::path::Path;

use anyhow::{Context, Result};
use bdl::{
    domain::{Domain, Registry},
    spec::Parameters,
    stats::mean,
};
use cpu_time::ThreadTime;
use itertools::Itertools;

use super::{
    counterparts::{self, Counterpart, Released},
    expansions::{Expansions, Search},
    released::Reference,
    texts::{self, Texts, generate, parse, show, size, typical_facts},
};

const ARCHIVES: [&str; 2] = ["pddl/ipc-benchmarks.tar.xz", "pddl/ipc2023-classical.tar.xz"];

pub(super) fn run(reference: &Reference, mut search: Search, seeds: u64) -> Result<()> {
    let folder = reference.unpack(&ARCHIVES)?;
    println!("| domain | tasks | facts | ms | planner | {} |", Expansions::TITLES);
    println!("|---|--:|--:|--:|---|--:|--:|--:|--:|");
    for counterpart in counterparts::ALL.iter().filter(|it| reference.is_chosen(it.domain)) {
        let domain = Registry::built_in().find(counterpart.domain)?;
        let folders = counterpart.folders.iter();
        let folders = folders.map(|name| read(counterpart, &domain, &folder.path().join(name)));
        let folders: Vec<_> = folders.try_collect()?;

        let (mut facts, mut slowest) = (Vec::new(), 0.0);
        for (seed, (released, parameters)) in (0..).zip(folders.iter().flatten()) {
            let start = ThreadTime::now();
            let ours = generate(&domain, parameters, seed)?;
            slowest = f64::max(slowest, start.elapsed().as_secs_f64() * 1e3);
            facts.push(size(&parse(&ours)?.1)[1] as f64 / size(&parse(released)?.1)[1] as f64);
        }

        let mut tasks = Vec::new();
        for (released, parameters) in &folders[0] {
            tasks.push((typical_facts(&domain, parameters)?, released.clone(), parameters.clone()));
        }
        let expansions = search.compare(counterpart.planner, &domain, tasks, seeds, usize::MAX)?;
        let (name, planner) = (counterpart.domain, counterpart.planner);
        let (tasks, facts) = (facts.len(), show(mean(facts)));
        println!("| {name} | {tasks} | {facts} | {slowest:.1} | `{planner}` | {expansions} |");
    }
    Ok(())
}

/// The tasks of a folder that have a counterpart, with its parameters.
fn read(
    counterpart: &Counterpart,
    ours: &Domain,
    folder: &Path,
) -> Result<Vec<(Texts, Parameters)>> {
    let files: Vec<_> =
        fs_err::read_dir(folder)?.map_ok(|entry| entry.file_name()).try_collect()?;
    let names = files.iter().filter_map(|name| name.to_str()?.strip_suffix(".pddl"));
    let mut tasks = Vec::new();
    for file_name in names.filter(|name| !name.starts_with("domain")).sorted() {
        let texts = texts::read(folder, file_name)?;
        let (domain, problem) = &parse(&texts)?;
        if let Some(arguments) = (counterpart.arguments)(&Released { domain, problem, file_name }) {
            let pairs = arguments.split(' ').filter_map(|pair| pair.split_once('='));
            let parameters = ours.spec().from_pairs(pairs);
            tasks.push((texts, parameters.with_context(|| format!("{file_name}: {arguments}"))?));
        }
    }
    Ok(tasks)
}
