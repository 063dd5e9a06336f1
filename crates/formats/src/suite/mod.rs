//! Finding the tasks in benchmark folders, however those are laid out.

mod domain_files;
mod listing;
mod named;
mod selection;
#[cfg(test)]
mod tests;

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

use bdl_runs::natural_order;
pub use domain_files::DomainFiles;
use domain_files::{Found, absolute};
use itertools::Itertools;
use listing::{Listing, PddlFile, file_name};
pub use named::members;

/// Files that lie near tasks and that a slip or a shell's `*` may select.
const NOT_PDDL: [&str; 4] = ["bdl", "html", "json", "sas"];

/// A folder with one of these is an experiment's, ours or Lab's, and its tasks are copies.
const EXPERIMENT_FILES: [&str; 2] = [".bdl-experiment", "static-experiment-properties"];

const DOMAIN_FILE_HELP: &str = "help: put `domain.pddl` beside or above the tasks, or give \
    --domain-file; a file above must define the domain that they name";

/// What some selections name.
#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// Each once, in natural order of domain and problem.
    pub tasks: Vec<SuiteTask>,
    /// The problems in its folders that have no domain file, which happens even among the IPC's.
    pub without_domain: Vec<PathBuf>,
    /// The compressed PDDL files in its folders.
    pub compressed: Vec<PathBuf>,
    /// The problems in its folders whose files have another ending than `.pddl`, as backups do.
    pub misnamed: Vec<PathBuf>,
    /// The files in its folders that hold both a domain and a problem.
    pub combined: Vec<PathBuf>,
    /// The problems below a file `properties`, which may be an experiment's copies.
    pub among_results: Vec<PathBuf>,
    /// The folders and tasks of its named suites that do not exist.
    pub absent: Vec<PathBuf>,
}

/// A task in a benchmark folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuiteTask {
    /// The name of its domain's folder, or the path to that from a selected folder further up.
    pub domain: String,
    /// The path to its file from the domain's folder, with the extension.
    pub problem: String,
    /// The PDDL domain.
    pub domain_file: PathBuf,
    /// The PDDL problem.
    pub problem_file: PathBuf,
}

/// Why a selection names no tasks, or no usable ones.
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    /// The selection names nothing. The second text is advice.
    #[error("cannot find `{0}`\nhelp: {1}")]
    NotFound(String, String),
    /// The folder holds no tasks.
    #[error(
        "no tasks in `{0}`\nhelp: tasks are the .pddl files that define a problem, at any depth"
    )]
    Empty(String),
    /// The file is something else.
    #[error(
        "`{0}` is no PDDL task\nhelp: name the folder that holds the tasks; `bdl build` makes one \
         from a spec"
    )]
    NoTask(PathBuf),
    /// The problem has no domain file, or several that fit it equally.
    #[error("no domain file for `{0}`\n{DOMAIN_FILE_HELP}")]
    NoDomainFile(PathBuf),
    /// What was given as the domain file of all tasks is none.
    #[error("`{0}` is no PDDL domain file")]
    NoDomain(PathBuf),
    /// Planners read only plain files.
    #[error("`{0}` is compressed\nhelp: unpack the tasks")]
    Compressed(PathBuf),
    /// Results could not tell these two apart.
    #[error(
        "`{0}` and `{1}` have the same domain and task name\nhelp: name a folder that holds both, \
         run them apart, or rename a folder"
    )]
    SameName(PathBuf, PathBuf),
    /// A folder cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The tasks that the selections name, as [`Suite::find`] finds them.
pub fn find(selections: &[impl AsRef<str>]) -> Result<Vec<SuiteTask>, SuiteError> {
    Ok(Suite::find(selections, None)?.tasks)
}

/// The domain file of one problem. For many, keep a [`DomainFiles`].
pub fn domain_file(problem: &Path) -> Option<PathBuf> {
    DomainFiles::default().of(problem)
}

/// Whether a file defines a domain. If its first words do not tell, its name does.
pub fn is_domain_file(file: &Path) -> bool {
    PddlFile::read(file.into()).is_domain
}

impl Suite {
    /// A selection is a folder with tasks at any depth, a task file, `FOLDER:TASK`, a glob of any
    /// of those, or the name of one of Lab's suites. What is not found from the working folder is
    /// looked for under `DOWNWARD_BENCHMARKS`. Each must give a task. A `domain_file` is that of all tasks.
    pub fn find(
        selections: &[impl AsRef<str>],
        domain_file: Option<&Path>,
    ) -> Result<Self, SuiteError> {
        if let Some(file) = domain_file {
            fs_err::metadata(file)?;
            if !file.is_file() || PddlFile::problem(file).is_some() {
                return Err(SuiteError::NoDomain(file.into()));
            }
        }
        let mut search = Search { given: domain_file, ..Search::default() };
        let mut domains = Vec::new();
        for typed in selections.iter().map(AsRef::as_ref) {
            let selected = selection::locate(typed)
                .map_err(|help| SuiteError::NotFound(typed.into(), help))?;
            search.suite.absent.extend(selected.absent);
            match &selected.paths[..] {
                // A shell's `*.pddl` names the domain files too.
                [path] if path.is_file() && is_domain_file(path) => domains.push(path.clone()),
                _ => search.add(typed, selected.paths)?,
            }
        }
        if let (Some(domain), []) = (domains.first(), &search.suite.tasks[..]) {
            return Err(SuiteError::NoTask(domain.clone()));
        }
        search.suite.in_order()
    }

    /// What to warn the user of: the files that were left out, for each reason.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        const MOST_SHOWN: usize = 10;
        let reasons = [
            (
                &self.without_domain,
                "tasks left out because they have no domain file",
                DOMAIN_FILE_HELP,
            ),
            (
                &self.absent,
                "parts of the suite left out because they do not exist",
                "help: update your checkout of downward-benchmarks",
            ),
            (&self.compressed, "files left out because they are compressed", "help: unpack them"),
            (
                &self.misnamed,
                "problems left out because their names do not end in .pddl",
                "help: rename them, or name each file",
            ),
            (
                &self.combined,
                "problems left out because they are in one file with a domain",
                "help: give each problem a file of its own",
            ),
            (
                &self.among_results,
                "tasks left out because a file `properties` marks their folder as an experiment's",
                "help: name that folder itself, or remove the file",
            ),
        ];
        reasons.into_iter().filter(|(files, ..)| !files.is_empty()).map(|(files, reason, help)| {
            let shown = files.iter().take(MOST_SHOWN).map(|path| path.display()).format("\n  ");
            let more = if files.len() > MOST_SHOWN { "\n  ..." } else { "" };
            format!("{reason}: {}\n  {shown}{more}\n{help}", files.len())
        })
    }

    fn in_order(mut self) -> Result<Self, SuiteError> {
        let Self { tasks, without_domain, compressed, misnamed, combined, among_results, absent } =
            &mut self;
        // A file that one selection leaves out may be named by another.
        let found: HashSet<_> = tasks.iter().map(|task| &task.problem_file).collect();
        for files in [without_domain, compressed, misnamed, combined, among_results, absent] {
            files.retain(|file| !found.contains(file));
            files.sort();
            files.dedup();
        }
        // Selections that overlap may have two names for one task.
        let mut seen = HashSet::new();
        tasks.retain(|task| absolute(&task.problem_file).map_or(true, |path| seen.insert(path)));
        tasks.sort_by(|a, b| {
            natural_order(&a.domain, &b.domain).then_with(|| natural_order(&a.problem, &b.problem))
        });
        let same_name =
            |a: &SuiteTask, b: &SuiteTask| a.domain == b.domain && a.problem == b.problem;
        for [a, b] in tasks.array_windows().filter(|[a, b]| same_name(a, b)) {
            if fs_err::canonicalize(&a.problem_file)? != fs_err::canonicalize(&b.problem_file)? {
                return Err(SuiteError::SameName(a.problem_file.clone(), b.problem_file.clone()));
            }
        }
        tasks.dedup_by(|a, b| same_name(a, b));
        Ok(self)
    }
}

#[derive(Default)]
struct Search<'a> {
    given: Option<&'a Path>,
    domain_files: DomainFiles,
    /// The real paths of the folders that are being searched, from the selected one down.
    open: Vec<PathBuf>,
    suite: Suite,
}

impl Search<'_> {
    fn add(&mut self, selection: &str, paths: Vec<PathBuf>) -> Result<(), SuiteError> {
        let Suite { tasks, without_domain, compressed, .. } = &self.suite;
        let before = [tasks.len(), without_domain.len(), compressed.len()];
        for path in paths {
            if path.is_dir() {
                self.add_folder(&path)?;
            } else if is_not_pddl(&path) {
                return Err(SuiteError::NoTask(path));
            } else {
                self.add_problem(PddlFile::read(path))?;
            }
        }
        let Suite { tasks, without_domain, compressed, .. } = &self.suite;
        match (without_domain[before[1]..].iter().min(), compressed[before[2]..].iter().min()) {
            _ if tasks.len() > before[0] => Ok(()),
            (Some(problem), _) => Err(SuiteError::NoDomainFile(problem.clone())),
            (_, Some(file)) => Err(SuiteError::Compressed(file.clone())),
            _ => Err(SuiteError::Empty(selection.to_owned())),
        }
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        let real = fs_err::canonicalize(folder)?;
        // A link that leads back up would go round for ever.
        if self.open.iter().any(|open| open.starts_with(&real)) {
            return Ok(());
        }
        self.open.push(real);
        let Listing { domains, problems, plain, compressed, others, folders } =
            Listing::read(folder)?;
        let is_problem = |file: &PathBuf| !is_not_pddl(file) && PddlFile::problem(file).is_some();
        self.suite.misnamed.extend(others.into_iter().filter(is_problem));
        let combined = domains.into_iter().filter(PddlFile::holds_problem);
        self.suite.combined.extend(combined.map(|file| file.path));
        self.suite.compressed.extend(compressed);
        let plain = plain.iter().filter_map(|file| PddlFile::problem(file));
        problems.into_iter().chain(plain).try_for_each(|problem| self.add_problem(problem))?;
        for inner in folders {
            if EXPERIMENT_FILES.iter().any(|name| inner.join(name).is_file()) {
                continue;
            }
            let before = self.suite.tasks.len();
            self.add_folder(&inner)?;
            if inner.join("properties").is_file() {
                let copies = self.suite.tasks.drain(before..);
                self.suite.among_results.extend(copies.map(|task| task.problem_file));
            }
        }
        self.open.pop();
        Ok(())
    }

    fn add_problem(&mut self, problem: PddlFile) -> io::Result<()> {
        let path = absolute(&problem.path)?;
        let found = match self.given {
            Some(file) => {
                let folder = absolute(file)?.with_file_name("");
                let depth = path.ancestors().skip(1).position(|above| above == folder);
                Some(Found { file: file.into(), depth: depth.unwrap_or(0) })
            }
            None => self.domain_files.find(&problem),
        };
        let Some(Found { file: domain_file, depth }) = found else {
            self.suite.without_domain.push(problem.path);
            return Ok(());
        };
        let names = |skipped: usize, count: usize| {
            let names = path.ancestors().skip(skipped).take(count).map(file_name).collect_vec();
            names.iter().rev().join("/")
        };
        let below_selection = self.open.len().saturating_sub(1 + depth);
        self.suite.tasks.push(SuiteTask {
            domain: names(1 + depth, below_selection.max(1)),
            problem: names(0, 1 + depth),
            domain_file,
            problem_file: problem.path,
        });
        Ok(())
    }
}

fn is_not_pddl(file: &Path) -> bool {
    file.extension().is_some_and(|it| NOT_PDDL.iter().any(|other| it == *other))
}
