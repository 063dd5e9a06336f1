//! A set made again from its `set.json`, with no planner run.

use std::{collections::BTreeSet, path::PathBuf};

use bdl_exec::Digest;
use bdl_formats::set::{self, Set, Solvable};
use bdl_report::words::count;
use bdl_source::Source;
use bdl_spec::{Origin, Spec};

use super::{
    describe::{hashes, with_files},
    draw::{draw, fresh_seeds},
    folder::Folder,
    trust,
};
use crate::{
    Error, Result,
    domain::{CheckedTask, Domain, Registry, TaskText, calls::Calls},
    experiment::Settings,
};

/// A request to make a set again.
#[derive(Clone, Debug)]
pub struct Regeneration {
    /// The `set.json`, or its folder.
    pub from: PathBuf,
    /// The folder that gets the set's folder.
    pub out: PathBuf,
    /// Without one, the tasks are the same byte for byte. With one, they have the same parameters
    /// and new seeds, so the forecasts hold for them as they did for the originals.
    pub seed: Option<u64>,
    /// Where the files that the spec names are now, if the set has moved without them.
    pub spec_folder: Option<PathBuf>,
    /// Whether to run the stored spec's command even if the store did not build the set.
    pub trust: bool,
    /// Whether to write each task's witness plan beside it.
    pub witnesses: bool,
}

impl Regeneration {
    /// Writes the set, and returns its folder.
    pub fn run(&self, domains: &Registry, settings: &Settings) -> Result<PathBuf> {
        let file = if self.from.is_dir() { &self.from.join(set::FILE_NAME) } else { &self.from };
        let mut set = Set::read(file)?;
        let spec = Source::new(format!("the spec in {}", file.display()), &set.spec.text);
        let stored = || file.with_file_name(".").join(set.spec.folder.clone().unwrap_or_default());
        let home = self.spec_folder.clone().unwrap_or_else(stored);
        if !self.trust {
            trust::check(&Spec::parse(&spec)?, &home, file, settings)?;
        }
        let has_moved = |error| match error {
            Error::Input(_) if set.spec.folder.is_some() && self.spec_folder.is_none() => {
                Error::input(format_args!(
                    "{error}\nhelp: if the spec's files are no longer in `{}`, name their folder with --spec-folder",
                    home.display()
                ))
            }
            _ => error,
        };
        let domain = domains.restore(spec, &home).map_err(has_moved)?;
        let domain = domain.supervised(&settings.worker, &settings.stop);
        let folder = Folder::claim(&self.out, &domain, settings)?.with_witnesses(self.witnesses)?;
        // Also a copy needs them: if the generator has changed, the forecasts do not hold for it.
        let originals = originals(&domain, &set).map_err(has_moved)?;

        let tasks = match self.seed {
            None => originals,
            Some(_) if matches!(domain.spec().origin(), Origin::Pool(_)) => {
                return Err(no_new_tasks(&domain, "its tasks come from a pool"));
            }
            Some(_) if domain.spec().is_deterministic() => {
                return Err(no_new_tasks(&domain, "its generator has no randomness"));
            }
            Some(seed) => copies(&domain, &mut set, &originals, seed)?,
        };
        let unproven = set.tasks.iter().filter(|it| it.solvable == Solvable::Unknown).count();
        if self.seed.is_some() && unproven > 0 {
            settings.notify.note(format!(
                "no plan is known for {} of the copy\nhelp: `bdl run {} --planner lama` looks for plans",
                count(unproven, "task"),
                folder.path().display()
            ));
        }
        folder.write(with_files(set, tasks))?;
        Ok(folder.path())
    }
}

fn originals(domain: &Domain, set: &Set) -> Result<Vec<CheckedTask>> {
    let pool = domain.pool()?;
    let original = |entry: &set::TaskEntry| {
        let task = match &entry.pool_file {
            None => {
                let parameters = domain.spec().from_json(&entry.parameters)?;
                as_first_stored(domain.generate_checked(&parameters, entry.seed)?, domain, entry)
            }
            Some(file) => {
                let gone = || Error::input(format_args!("`{}` is not in the pool", file.display()));
                pool.iter().find(|task| task.file == *file).ok_or_else(gone)?.read()?
            }
        };
        if hashes(&task) != [entry.domain_sha256.as_str(), entry.sha256.as_str()] {
            return Err(Error::input(format_args!(
                "`{}` no longer comes out as it did\nhelp: the source of {}'s tasks has changed \
                 since the set was built, or is not reproducible; `bdl check` tells the latter",
                entry.file,
                domain.name()
            )));
        }
        Ok(task)
    };
    set.tasks.iter().map(original).collect()
}

/// Version 0.1 left the spec's folder in what a generator printed, where we now write `.`.
fn as_first_stored(mut task: CheckedTask, domain: &Domain, entry: &set::TaskEntry) -> CheckedTask {
    let Ok(folder) = domain.folder().canonicalize() else { return task };
    let TaskText { domain, problem, .. } = &mut task.task;
    for (text, hash) in [(domain, &entry.domain_sha256), (problem, &entry.sha256)] {
        if Digest::of_bytes(text.as_bytes()).to_string() != *hash {
            *text = text.replace("./", &format!("{}/", folder.display()));
        }
    }
    task
}

fn copies(
    domain: &Domain,
    set: &mut Set,
    originals: &[CheckedTask],
    seed: u64,
) -> Result<Vec<CheckedTask>> {
    let spec = domain.spec();
    let seen: BTreeSet<_> = originals.iter().map(|task| task.fingerprint).collect();
    let (mut tasks, mut taken) = (Vec::new(), BTreeSet::new());
    let mut unchanged = 0;
    let calls = &mut Calls::new(domain.allowance_for_hangs(set.request.budget), Vec::new());
    for entry in &mut set.tasks {
        let parameters = spec.from_json(&entry.parameters)?;
        let origin = (seed, entry.seed);
        let seeds = || fresh_seeds(&origin);
        let is_free = |task: &CheckedTask| !taken.contains(&task.fingerprint);
        let is_unseen = |task: &CheckedTask| is_free(task) && !seen.contains(&task.fingerprint);
        // The smallest parameters may allow only one task.
        let (new_seed, task) = match draw(domain, calls, &parameters, seeds(), is_unseen)? {
            Ok(drawn) => drawn,
            Err(_) => {
                unchanged += 1;
                draw(domain, calls, &parameters, seeds(), is_free)?.map_err(Error::input)?
            }
        };
        taken.insert(task.fingerprint);
        (entry.seed, entry.size, entry.upper_bound) = (new_seed, task.size, task.witness_cost);
        entry.solvable = match task.witness_cost {
            Some(_) => Solvable::Witness,
            None if spec.origin().is_solvable() => Solvable::Spec,
            None => Solvable::Unknown,
        };
        entry.measured.clear();
        tasks.push(task);
    }
    if unchanged == tasks.len() {
        return Err(no_new_tasks(domain, "its generator ignores the seed"));
    }
    set.notes.push(match unchanged {
        0 => format!("This is a copy on new seeds, made with seed {seed}."),
        _ => format!(
            "This is a copy on new seeds, made with seed {seed}. {unchanged} of its tasks are as \
             in the original, since their parameters allow no other."
        ),
    });
    Ok(tasks)
}

fn no_new_tasks(domain: &Domain, why: &str) -> Error {
    Error::input(format_args!(
        "new seeds give no new tasks for {}: {why}\nhelp: leave out --seed to get the same set",
        domain.name()
    ))
}
