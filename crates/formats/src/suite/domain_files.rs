//! Which domain file belongs to a problem. `docs/formats.md` has the rules, with examples.

use std::{
    collections::{HashMap, HashSet},
    io,
    path::{self, Component, Path, PathBuf},
    sync::{Arc, Mutex},
};

use itertools::Itertools;

use super::listing::{Listing, PddlFile, file_name};

/// Words with which file names say whether they are domains or problems, also as in `satprob`.
const ROLES: [&str; 7] = ["domain", "dom", "problem", "prob", "instance", "task", "pfile"];

/// Finds domain files, and looks at each folder only once.
#[derive(Default)]
pub struct DomainFiles {
    folders: Mutex<HashMap<PathBuf, Arc<Folder>>>,
}

/// A problem's domain file.
pub(super) struct Found {
    pub(super) file: PathBuf,
    /// How many folders lie between the problem and the one that stands for its domain.
    pub(super) depth: usize,
}

#[derive(Default)]
struct Folder {
    /// Those in it, and in its folder `domains`.
    domains: Vec<Candidate>,
    /// The [`key`] of each of its problems.
    keys: HashSet<Vec<String>>,
    /// The [`customary`] domain files of its problems.
    customary: HashSet<String>,
}

struct Candidate {
    file: PddlFile,
    name: String,
    key: Vec<String>,
}

impl DomainFiles {
    /// The domain file of a problem, if it has one and there is no doubt which.
    pub fn of(&self, problem: &Path) -> Option<PathBuf> {
        let beside = customary_file(problem);
        beside.or_else(|| Some(self.find(&PddlFile::read(problem.into()))?.file))
    }

    pub(super) fn find(&self, problem: &PddlFile) -> Option<Found> {
        if let Some(file) = customary_file(&problem.path) {
            return Some(Found { file, depth: 0 });
        }
        let path = absolute(&problem.path).ok()?;
        let folders = path.ancestors().skip(1).collect_vec();
        let (own, key) = (self.folder(folders[0]), key(&path));
        for (depth, folder) in folders.iter().enumerate() {
            let folder = self.folder(folder);
            let is_named = |it: &&Candidate| {
                it.file.domain.as_deref().zip(problem.domain.as_deref()).is_some_and(is_same_name)
            };
            let fitting = folder.domains.iter().filter(is_named).collect_vec();
            // A file that is made for one problem is no use to its neighbours.
            let (paired, shared): (Vec<_>, Vec<_>) = fitting.iter().partition(|it| {
                own.keys.contains(&it.key) && !it.key.is_empty()
                    || own.customary.contains(&it.name) && it.name != "domain.pddl"
            });
            let found = |it: &Candidate, depth| Found { file: it.file.path.clone(), depth };
            let only = |candidates: &[&Candidate], test: &dyn Fn(&Candidate) -> bool| {
                Some(found(candidates.iter().filter(|it| test(it)).exactly_one().ok()?, depth))
            };
            let chosen = only(&paired, &|it| it.key == key)
                .or_else(|| only(&paired, &|it| numbers(&it.key).eq(numbers(&key))))
                .or_else(|| {
                    namesake(&fitting, &folders[..depth]).map(|(it, depth)| found(it, depth))
                })
                .or_else(|| only(&shared, &|it| it.name == "domain.pddl"))
                .or_else(|| only(&shared, &|_| true));
            if !fitting.is_empty() {
                return chosen;
            }
        }
        None
    }

    fn folder(&self, path: &Path) -> Arc<Folder> {
        let mut folders = self.folders.lock().expect("reading a folder does not panic");
        Arc::clone(folders.entry(path.into()).or_insert_with(|| Folder::read(path).into()))
    }
}

impl Folder {
    /// A folder above the tasks need not be readable.
    fn read(path: &Path) -> Self {
        let [own, below] =
            [path, &path.join("domains")].map(|it| Listing::read(it).unwrap_or_default());
        let candidate =
            |file: PddlFile| Candidate { name: file_name(&file.path), key: key(&file.path), file };
        let problems = own.problems.iter().map(|problem| &problem.path).chain(&own.plain);
        Self {
            keys: problems.clone().map(|path| key(path)).collect(),
            customary: problems.flat_map(|path| customary(path)).collect(),
            domains: own.domains.into_iter().chain(below.domains).map(candidate).collect(),
        }
    }
}

/// Competition files mix up `-` and `_`.
fn is_same_name((a, b): (&str, &str)) -> bool {
    a.split(['-', '_']).eq(b.split(['-', '_']))
}

/// The names that Lab and Fast Downward try, in their order.
fn customary(problem: &Path) -> [String; 5] {
    let (name, stem) = (file_name(problem), stem(problem));
    let start: String = name.chars().take(3).collect();
    [
        "domain.pddl".to_owned(),
        format!("{stem}-domain.pddl"),
        format!("{start}-domain.pddl"),
        format!("domain_{name}"),
        format!("domain-{name}"),
    ]
}

fn customary_file(problem: &Path) -> Option<PathBuf> {
    customary(problem).into_iter().map(|name| problem.with_file_name(name)).find(|it| it.is_file())
}

/// The file that one of the folders is called after, as `blocks_test` is after `blocks.pddl`, and
/// which folder that is. The longest name wins.
fn namesake<'a>(files: &[&'a Candidate], folders: &[&Path]) -> Option<(&'a Candidate, usize)> {
    folders.iter().enumerate().find_map(|(depth, folder)| {
        let folder = file_name(folder);
        let is_namesake = |it: &&&Candidate| {
            let rest = folder.strip_prefix(&stem(&it.file.path));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['_', '-']))
        };
        Some((*files.iter().filter(is_namesake).max_by_key(|it| it.name.len())?, depth))
    })
}

/// The words and numbers of a file's name without those for its role, so that `satdom01` and
/// `satprob1`, or `d3` and `p3`, have the same.
fn key(file: &Path) -> Vec<String> {
    let stem = stem(file).to_lowercase();
    let runs =
        stem.chars().chunk_by(|character| (character.is_alphabetic(), character.is_numeric()));
    let part = |(kind, run): (_, String)| match kind {
        (true, _) if run == "d" || run == "p" => None,
        (true, _) => {
            Some(ROLES.iter().find_map(|role| run.strip_suffix(role)).unwrap_or(&run).into())
        }
        (_, true) => Some(format!("#{}", run.trim_start_matches('0'))),
        _ => None,
    };
    let parts = runs.into_iter().filter_map(|(kind, run)| part((kind, run.collect())));
    parts.filter(|part: &String| !part.is_empty()).collect()
}

fn numbers(key: &[String]) -> impl Iterator<Item = &String> {
    key.iter().filter(|part| part.starts_with('#'))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A link keeps its own name; only `..` needs looking up.
pub(super) fn absolute(path: &Path) -> io::Result<PathBuf> {
    let path = path::absolute(path)?;
    match path.ancestors().find(|it| it.components().next_back() == Some(Component::ParentDir)) {
        Some(up) => Ok(fs_err::canonicalize(up)?.join(path.strip_prefix(up).unwrap_or(&path))),
        None => Ok(path),
    }
}
