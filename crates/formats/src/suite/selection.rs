//! From what the user typed to files and folders: by a path, by a glob, or by a suite's name.

use std::{
    env,
    path::{Path, PathBuf},
};

use glob::{MatchOptions, Pattern};

use super::{listing::PddlFile, named};

/// The environment variable in which Lab's users keep the root of their benchmarks.
const LAB_ROOT: &str = "DOWNWARD_BENCHMARKS";

/// What one selection names.
#[derive(Default)]
pub(super) struct Selected {
    /// At least one.
    pub(super) paths: Vec<PathBuf>,
    /// The parts of a named suite that do not exist, as in a checkout from before the last IPC.
    pub(super) absent: Vec<PathBuf>,
}

/// The error is the advice to give.
pub(super) fn locate(selection: &str) -> Result<Selected, String> {
    let mut spellings = vec![PathBuf::from(selection)];
    let split = selection.rsplit_once(':');
    if let Some((folder, task)) = split {
        spellings.extend([task, &format!("{task}.pddl")].map(|task| Path::new(folder).join(task)));
    }
    let lab_root = env::var_os(LAB_ROOT).filter(|root| !root.is_empty() && !selection.is_empty());
    let lab_root = lab_root.map(PathBuf::from);
    let roots = || [Path::new("")].into_iter().chain(lab_root.as_deref());
    let places = || roots().flat_map(|root| spellings.iter().map(move |path| (root, path)));

    let literal = places().map(|(root, path)| root.join(path)).find(|path| path.exists());
    let by_glob = || places().map(|(root, glob)| matching(root, glob)).find(|it| !it.is_empty());
    if let Some(paths) = literal.map(|path| vec![path]).or_else(by_glob) {
        return Ok(Selected { paths, absent: Vec::new() });
    }

    let (root, name) = split
        .map_or((lab_root.as_deref(), selection), |(folder, name)| (Some(Path::new(folder)), name));
    match (named::members(name), root) {
        (Some(members), Some(root)) => {
            let members = members.iter().map(|member| root.join(member));
            let (paths, absent): (Vec<_>, Vec<_>) = members.partition(|path| path.exists());
            if paths.is_empty() {
                let (root, first) = (root.display(), absent[0].display());
                return Err(format!("`{root}` has no part of that suite, such as `{first}`"));
            }
            Ok(Selected { paths, absent })
        }
        (Some(_), None) => Err(format!(
            "set {LAB_ROOT} to a checkout of downward-benchmarks, or write FOLDER:{name}"
        )),
        (None, _) => Err(match named::closest(name) {
            Some(meant) => format!("did you mean the suite `{meant}`?"),
            None => "name a folder of domains, one domain's folder, a task file, or FOLDER:TASK"
                .to_owned(),
        }),
    }
}

/// The folders and problems that a glob matches. As in a shell, hidden ones need their dot.
fn matching(root: &Path, glob: &Path) -> Vec<PathBuf> {
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let pattern = Path::new(&Pattern::escape(&root.to_string_lossy())).join(glob);
    let found =
        glob::glob_with(&pattern.to_string_lossy(), options).into_iter().flatten().flatten();
    let is_task = |path: &PathBuf| match path.extension() {
        Some(extension) => {
            extension.eq_ignore_ascii_case("pddl") && !PddlFile::read(path.clone()).is_domain
        }
        None => PddlFile::problem(path).is_some(),
    };
    found.filter(|path| path.is_dir() || is_task(path)).collect()
}
