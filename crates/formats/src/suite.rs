//! Benchmark folders, laid out as Lab expects: `<root>/<domain>/<task>.pddl`.

use std::{
    collections::HashSet,
    env, io,
    path::{Path, PathBuf},
};

use bdl_runs::natural_order;

/// The environment variable in which Lab's users keep the root of their benchmarks.
const LAB_ROOT: &str = "DOWNWARD_BENCHMARKS";

/// Files that lie near tasks and that a slip or a shell's `*` may select.
const NOT_PDDL: [&str; 4] = ["bdl", "html", "json", "sas"];

/// What some selections name.
#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// Each once, in natural order of domain and problem.
    pub tasks: Vec<SuiteTask>,
    /// The problems in its folders that have no domain file, which happens even among the IPC's.
    pub left_out: Vec<PathBuf>,
}

/// A task in a benchmark folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuiteTask {
    /// The name of its folder.
    pub domain: String,
    /// The name of its file, with the extension.
    pub problem: String,
    /// The PDDL domain.
    pub domain_file: PathBuf,
    /// The PDDL problem.
    pub problem_file: PathBuf,
}

/// Why a selection names no tasks, or no usable ones.
#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    /// The selection names nothing.
    #[error(
        "cannot find `{0}`\nhelp: name a folder of domains, one domain's folder, a task file, or \
         FOLDER:TASK"
    )]
    NotFound(String),
    /// The folder holds no tasks.
    #[error(
        "no tasks in `{0}`\nhelp: tasks are the .pddl files without `domain` in their names, in this \
         folder or in those directly below it"
    )]
    Empty(String),
    /// The file is something else.
    #[error(
        "`{0}` is no PDDL task\nhelp: name the folder that holds the tasks; `bdl build` makes one \
         from a spec"
    )]
    NoTask(PathBuf),
    /// None of the usual names of a domain file exists.
    #[error("no domain file for `{0}`\nhelp: put `domain.pddl` beside it")]
    NoDomainFile(PathBuf),
    /// Results could not tell these two apart.
    #[error(
        "`{0}` and `{1}` have the same domain and task name\nhelp: run them apart, or rename a folder"
    )]
    SameName(PathBuf, PathBuf),
    /// A folder cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The tasks that the selections name, as [`Suite::find`] finds them.
pub fn find(selections: &[impl AsRef<str>]) -> Result<Vec<SuiteTask>, SuiteError> {
    Ok(Suite::find(selections)?.tasks)
}

impl Suite {
    /// A selection is a folder of domains, one domain's folder, a task file, or `FOLDER:TASK`. What
    /// is not found from the working folder is looked for under `DOWNWARD_BENCHMARKS`. Each must
    /// give a task.
    pub fn find(selections: &[impl AsRef<str>]) -> Result<Self, SuiteError> {
        let locate = |selection: &str| {
            locate(selection).ok_or_else(|| SuiteError::NotFound(selection.into()))
        };
        let paths = selections.iter().map(|selection| locate(selection.as_ref()));
        let paths = paths.collect::<Result<Vec<_>, _>>()?;
        // A shell's `*.pddl` names the domain files too.
        let is_task = |path: &&PathBuf| path.is_file() && !file_name(path).contains("domain");
        let domain_files: HashSet<_> =
            paths.iter().filter(is_task).filter_map(|path| domain_file(path)).collect();

        let mut suite = Self::default();
        for path in paths.into_iter().filter(|path| !domain_files.contains(path)) {
            suite.add(path)?;
        }
        suite.left_out.sort();
        suite.left_out.dedup();
        let tasks = &mut suite.tasks;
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
        Ok(suite)
    }

    /// What to tell the user of the problems that were left out, if there are any.
    pub fn warning(&self) -> Option<String> {
        const MOST_SHOWN: usize = 10;
        let shown = self.left_out.iter().take(MOST_SHOWN);
        let shown: String = shown.map(|path| format!("\n  {}", path.display())).collect();
        let count = self.left_out.len();
        let more = if count > MOST_SHOWN { "\n  ..." } else { "" };
        (count > 0).then(|| {
            format!(
                "warning: tasks left out because they have no domain file: {count}{shown}{more}"
            )
        })
    }

    fn add(&mut self, path: PathBuf) -> Result<(), SuiteError> {
        let (tasks, left_out) = (self.tasks.len(), self.left_out.len());
        if path.is_dir() {
            for folder in self.add_folder(&path)? {
                self.add_folder(&folder)?;
            }
        } else if path.extension().is_some_and(|it| NOT_PDDL.iter().any(|other| it == *other)) {
            return Err(SuiteError::NoTask(path));
        } else {
            self.add_task(&domain_name(path.parent().unwrap_or(&path))?, path.clone());
        }
        match self.left_out[left_out..].iter().min() {
            _ if self.tasks.len() > tasks => Ok(()),
            Some(problem) => Err(SuiteError::NoDomainFile(problem.clone())),
            None => Err(SuiteError::Empty(path.display().to_string())),
        }
    }

    /// Adds a folder's own tasks, and returns the folders in it.
    fn add_folder(&mut self, folder: &Path) -> Result<Vec<PathBuf>, SuiteError> {
        let domain = domain_name(folder)?;
        let mut folders = Vec::new();
        for entry in fs_err::read_dir(folder)? {
            let path = entry?.path();
            let name = file_name(&path);
            // Editors and macOS leave hidden files such as `._p01.pddl`.
            if name.starts_with('.') {
                continue;
            }
            if name.ends_with(".pddl") && !name.contains("domain") {
                self.add_task(&domain, path);
            } else if path.is_dir() {
                folders.push(path);
            }
        }
        Ok(folders)
    }

    fn add_task(&mut self, domain: &str, problem_file: PathBuf) {
        let (domain, problem) = (domain.to_owned(), file_name(&problem_file));
        match domain_file(&problem_file) {
            Some(domain_file) => {
                self.tasks.push(SuiteTask { domain, problem, domain_file, problem_file });
            }
            None => self.left_out.push(problem_file),
        }
    }
}

/// The first of the five customary domain files that exists beside a problem.
pub fn domain_file(problem: &Path) -> Option<PathBuf> {
    let name = problem.file_name()?.to_string_lossy();
    let stem = problem.file_stem()?.to_string_lossy();
    let start: String = name.chars().take(3).collect();
    let names = [
        "domain.pddl".to_owned(),
        format!("{stem}-domain.pddl"),
        format!("{start}-domain.pddl"),
        format!("domain_{name}"),
        format!("domain-{name}"),
    ];
    names.into_iter().map(|name| problem.with_file_name(name)).find(|path| path.is_file())
}

fn locate(selection: &str) -> Option<PathBuf> {
    let mut spellings = vec![PathBuf::from(selection)];
    if let Some((folder, task)) = selection.rsplit_once(':') {
        spellings.extend([task, &format!("{task}.pddl")].map(|task| Path::new(folder).join(task)));
    }
    let lab_root = env::var_os(LAB_ROOT).filter(|_| !selection.is_empty()).map(PathBuf::from);
    let mut roots = [PathBuf::new()].into_iter().chain(lab_root);
    roots.find_map(|root| spellings.iter().map(|path| root.join(path)).find(|path| path.exists()))
}

/// A link keeps its own name; only the likes of `.` need looking up.
fn domain_name(folder: &Path) -> io::Result<String> {
    match folder.file_name() {
        Some(_) => Ok(file_name(folder)),
        None => Ok(file_name(&fs_err::canonicalize(Path::new(".").join(folder))?)),
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Finds tasks among empty files, and shows each as `domain:problem<domain file`.
    fn found(files: &str, selections: &[&str]) -> String {
        let root = tempfile::tempdir().unwrap();
        for file in files.split_whitespace().map(|file| root.path().join(file)) {
            fs_err::create_dir_all(file.parent().unwrap()).unwrap();
            fs_err::write(file, "").unwrap();
        }
        let root = format!("{}/", root.path().display());
        let show = |it: &SuiteTask| {
            format!("{}:{}<{} ", it.domain, it.problem, file_name(&it.domain_file))
        };
        match find(&selections.iter().map(|it| format!("{root}{it}")).collect::<Vec<_>>()) {
            Ok(tasks) => tasks.iter().map(show).collect::<String>().trim_end().replace(".pddl", ""),
            Err(error) => error.to_string().lines().next().unwrap().replace(&root, ""),
        }
    }

    #[test]
    fn all_five_kinds_of_domain_file_are_found() {
        let files = "a/domain.pddl a/p1.pddl a/p1-domain.pddl b/p1.pddl b/p1-domain.pddl \
            c/p01-x.pddl c/p01-domain.pddl d/p1.pddl d/domain_p1.pddl e/p1.pddl e/domain-p1.pddl";
        assert_eq!(
            found(files, &[""]),
            "a:p1<domain b:p1<p1-domain c:p01-x<p01-domain d:p1<domain_p1 e:p1<domain-p1"
        );
    }

    #[test]
    fn selections_name_each_task_once_in_natural_order() {
        let files = "a/domain.pddl a/p10.pddl a/p2.pddl a/._p2.pddl a/set.json b/domain.pddl \
            b/p1.pddl b/p2.pddl b/p3.pddl b/p4.pddl";
        assert_eq!(
            found(files, &["b:p2.pddl", "a", "a/p2.pddl", "b:p1", "b/../b/p4.pddl"]),
            "a:p2<domain a:p10<domain b:p1<domain b:p2<domain b:p4<domain"
        );
    }

    #[test]
    fn what_is_no_whole_task_does_not_spoil_the_rest() {
        let files = "a/domain_p1.pddl a/p1.pddl a/p2.pddl b/domain.pddl b/p1.pddl c/p1.pddl a.bdl";
        assert_eq!(found(files, &[""]), "a:p1<domain_p1 b:p1<domain");
        assert_eq!(found(files, &["b/domain.pddl", "b/p1.pddl"]), "b:p1<domain");
        assert_eq!(found(files, &["b", "a:p2"]), "no domain file for `a/p2.pddl`");
        assert_eq!(found(files, &["a.bdl"]), "`a.bdl` is no PDDL task");
    }

    #[test]
    fn unusable_selections_are_refused() {
        let files = "x/a/domain.pddl x/a/p.pddl y/a/domain.pddl y/a/p.pddl z/p.pddl w/domain.pddl";
        assert_eq!(found(files, &["x/a:q"]), "cannot find `x/a:q`");
        assert_eq!(found(files, &["w"]), "no tasks in `w`");
        assert_eq!(found(files, &["z"]), "no domain file for `z/p.pddl`");
        assert_eq!(
            found(files, &["x", "y"]),
            "`x/a/p.pddl` and `y/a/p.pddl` have the same domain and task name"
        );
    }
}
