//! Choosing tasks from a checkout of aibasel/downward-benchmarks.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bdl::{
    formats::suite::{self, SuiteTask},
    pddl::{Condition, Effect},
    planning::Task,
};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

/// Each folder's tasks. Unlike a user's suite, the corpus may have some without a domain file.
pub(super) fn folders(corpus: &Path) -> Result<Vec<Vec<SuiteTask>>> {
    let task = |problem_file: PathBuf| {
        let name = |path: &Path| Some(path.file_name()?.to_str()?.to_owned());
        let is_task = |name: &String| name.ends_with(".pddl") && !name.contains("domain");
        Some(SuiteTask {
            domain: name(problem_file.parent()?)?,
            problem: name(&problem_file).filter(is_task)?,
            domain_file: suite::domain_file(&problem_file)?,
            problem_file,
        })
    };
    let mut folders = Vec::new();
    for folder in entries(&std::path::absolute(corpus)?)?.iter().filter(|path| path.is_dir()) {
        let tasks: Vec<_> = entries(folder)?.into_iter().filter_map(task).collect();
        folders.extend((!tasks.is_empty()).then_some(tasks));
    }
    ensure!(!folders.is_empty(), "no folders of tasks in {}", corpus.display());
    Ok(folders)
}

/// Takes a random task from each STRIPS folder in random order, round after round.
pub(super) fn strips_sample(corpus: &Path, count: usize, seed: u64) -> Result<Vec<SuiteTask>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut strips = Vec::new();
    for mut tasks in folders(corpus)? {
        if is_strips(&Task::read(&tasks[0].domain_file, &tasks[0].problem_file)?) {
            tasks.shuffle(&mut random);
            strips.push(tasks);
        }
    }
    strips.shuffle(&mut random);
    let rounds =
        (0..count).flat_map(|round| strips.iter().filter_map(move |tasks| tasks.get(round)));
    Ok(rounds.take(count).cloned().collect())
}

/// With negation, equality and costs.
fn is_strips(Task { domain, problem, .. }: &Task) -> bool {
    let is_literal = |condition: &Condition| {
        let inner = if let Condition::Not(inner) = condition { inner } else { condition };
        matches!(inner, Condition::Atom(_) | Condition::Equal(..))
    };
    let is_plain = |effect: &Effect| !matches!(effect, Effect::When(..) | Effect::Forall(..));
    domain.axioms.is_empty()
        && problem.goal.conjuncts().iter().all(is_literal)
        && domain.all_actions().all(|(_, action)| {
            action.precondition.conjuncts().iter().all(is_literal)
                && action.effects.iter().all(is_plain)
        })
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs_err::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
