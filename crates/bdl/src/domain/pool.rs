//! The existing tasks that a spec's `tasks` statement names.

use std::path::{Path, PathBuf};

use bdl_formats::suite;
use bdl_runs::natural_order;
use bdl_source::{Diagnostic, Source};
use bdl_spec::Pool;
use glob::{MatchOptions, Pattern};
use itertools::Itertools;
use regex::Regex;

use super::{CheckedTask, Domain, Supply, TaskText};
use crate::{Error, Result};

/// One task of a pool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PoolTask {
    /// The problem as the spec names it: from the spec's folder, unless the pattern is absolute.
    pub file: PathBuf,
    /// The absolute path of the problem.
    pub problem_file: PathBuf,
    /// The absolute path of its domain.
    pub domain_file: PathBuf,
    /// What the groups of the `by` pattern match in the file's name, or else all that it matches.
    pub group: Option<String>,
}

impl Domain {
    /// The tasks of the spec's pool in natural order, of which there is at least one. A domain
    /// with a generator has none.
    pub fn pool(&self) -> Result<Vec<PoolTask>> {
        let Supply::Pool(pool) = &self.supply else { return Ok(Vec::new()) };
        Ok(list(pool, &self.folder).map_err(|error| error.locate(self.spec.source()))?)
    }
}

impl PoolTask {
    /// Reads and type-checks the task.
    pub fn read(&self) -> Result<CheckedTask> {
        let (domain, problem) =
            (Source::read(&self.domain_file)?, Source::read(&self.problem_file)?);
        let task = TaskText { domain: domain.text, problem: problem.text, witness: None };
        task.check([&domain.name, &problem.name]).map_err(Error::Input)
    }
}

fn list(pool: &Pool, folder: &Path) -> Result<Vec<PoolTask>, Diagnostic> {
    let error = |message: String| Diagnostic::new(pool.span.clone(), message);
    let group_by = pool.group_by.as_deref().map(Regex::new).transpose().map_err(|cause| {
        let cause = cause.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        error(format!("`by` needs a regular expression: {cause}"))
    })?;
    let pattern = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(&pool.glob);
    // Editors and macOS leave hidden files such as `._p01.pddl`.
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let matches = glob::glob_with(&pattern.to_string_lossy(), options)
        .map_err(|cause| error(format!("this is no file pattern: {}", cause.msg)))?;

    let (mut tasks, domain_files) = (Vec::new(), suite::DomainFiles::default());
    for path in matches {
        let problem_file = path.map_err(|cause| error(cause.to_string()))?;
        let name = problem_file.file_name().unwrap_or_default().to_string_lossy();
        if !problem_file.is_file() || suite::is_domain_file(&problem_file) {
            continue;
        }
        let file = problem_file.strip_prefix(folder).unwrap_or(&problem_file).to_owned();
        let domain_file = domain_files.of(&problem_file).ok_or_else(|| {
            error(format!("no domain file for `{}`", file.display()))
                .hint("put `domain.pddl` beside or above it")
        })?;
        for file in [&domain_file, &problem_file] {
            Source::check_size(file).map_err(|cause| error(cause.to_string()))?;
        }
        let group = group_by.as_ref().map(|pattern| {
            group(pattern, &name)
                .ok_or_else(|| error(format!("the `by` pattern does not match `{name}`")))
        });
        let group = group.transpose()?;
        tasks.push(PoolTask { file, problem_file, domain_file, group });
    }
    if tasks.is_empty() {
        return Err(error(format!("no task matches `{}`", pool.glob))
            .hint(format!("the pattern starts in `{}`", folder.display()))
            .hint("a domain file is no task"));
    }
    tasks.sort_by(|a, b| natural_order(&a.file.to_string_lossy(), &b.file.to_string_lossy()));
    Ok(tasks)
}

fn group(pattern: &Regex, name: &str) -> Option<String> {
    let captures = pattern.captures(name)?;
    let whole_match = usize::from(captures.len() > 1);
    Some(captures.iter().skip(whole_match).flatten().map(|part| part.as_str()).join(" "))
}
