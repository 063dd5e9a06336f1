//! Matching tasks across files that spell their names differently.

use std::{borrow::Cow, collections::HashMap, path::Path};

use bdl_formats::results::{TaskName, read_task_column, split_task_name};
use bdl_runs::{Results, canonical};
use bdl_source::Source;
use itertools::Itertools;

use crate::Result;

/// Finds tasks by `domain:problem`, by a path, or by a problem's name, with or without `.pddl`.
pub(super) struct Index<'a> {
    /// The number and the domains of each task, by its problem.
    by_problem: HashMap<Name<'a>, Vec<(usize, Vec<Name<'a>>)>>,
}

/// A name in its canonical form.
type Name<'a> = Cow<'a, str>;

/// What a name stands for.
#[derive(Debug, PartialEq)]
pub(super) enum Found {
    One(usize),
    Nothing,
    Several,
}

impl<'a> Index<'a> {
    pub(super) fn of_results(results: &'a Results) -> Self {
        let domain =
            |domain: usize| Some(&*results.domains()[domain].name).filter(|_| has_domains(results));
        Self::new(results.tasks().iter().map(|task| (domain(task.domain), &*task.name)))
    }

    pub(super) fn new(tasks: impl Iterator<Item = (Option<&'a str>, &'a str)>) -> Self {
        let entry = |(number, (domain, problem))| {
            let (domains, problem) = parts(domain, problem);
            (problem, (number, domains))
        };
        Self { by_problem: tasks.enumerate().map(entry).into_group_map() }
    }

    pub(super) fn find(&self, name: &TaskName) -> Found {
        let (given, problem) = parts(name.domain.as_deref(), &name.problem);
        let Some(candidates) = self.by_problem.get(&*problem) else { return Found::Nothing };
        let same = |own: &[Name<'_>]| given.iter().all(|domain| own.contains(domain));
        let same_folder = |own: &[Name<'_>]| {
            own.iter()
                .cartesian_product(&given)
                .any(|(a, b)| a.rsplit('/').next() == b.rsplit('/').next())
        };
        // A problem that begins with its domain, such as `barman-p01`, needs no other.
        let self_evident = |own: &[Name<'_>]| {
            own.is_empty() || own.iter().chain(&given).any(|it| problem.starts_with(&**it))
        };
        for test in [&same as &dyn Fn(&[Name<'_>]) -> bool, &same_folder, &self_evident] {
            match candidates.iter().filter(|(_, own)| test(own)).at_most_one() {
                Ok(Some(&(number, _))) => return Found::One(number),
                Ok(None) => {}
                Err(_) => return Found::Several,
            }
        }
        Found::Nothing
    }
}

/// Whether the results name any domain, or were only given one by the reader.
pub(super) fn has_domains(results: &Results) -> bool {
    results.domains().iter().any(|domain| domain.name != split_task_name("").0)
}

/// All that a name says about the domain, and the bare problem.
fn parts<'a>(domain: Option<&'a str>, name: &'a str) -> (Vec<Name<'a>>, Name<'a>) {
    let (folder, problem) = split_task_name(name);
    let domains = domain.into_iter().chain((problem != name).then_some(folder));
    (domains.map(canonical).collect(), canonical(problem.strip_suffix(".pddl").unwrap_or(problem)))
}

pub(super) fn spell(name: &TaskName) -> String {
    name.domain.iter().chain([&name.problem]).join(":")
}

/// Reads a table of tasks, or a task on each line: one name, or a domain and a problem.
/// `#` begins a comment.
pub(super) fn read_list(path: &Path, index: &Index<'_>) -> Result<Vec<TaskName>> {
    let source = Source::read(path)?;
    if let Some(tasks) = read_task_column(&source)? {
        return Ok(tasks);
    }
    let lines =
        source.text.split(['\n', '\r']).map(|line| line.split(" #").next().unwrap_or(line).trim());
    let task = |line: &str| {
        let whole = TaskName { domain: None, problem: line.to_owned() };
        let words = line.split(|letter: char| letter.is_whitespace() || ",;|\"".contains(letter));
        match words.filter(|word| !word.is_empty()).collect_vec()[..] {
            [] => None,
            [problem] => Some(TaskName { domain: None, problem: problem.into() }),
            // A name may hold spaces and commas.
            [domain, problem] if index.find(&whole) == Found::Nothing => {
                Some(TaskName { domain: Some(domain.into()), problem: problem.into() })
            }
            _ => Some(whole),
        }
    };
    Ok(lines.filter(|line| !line.starts_with('#')).filter_map(task).collect())
}

#[test]
fn a_name_finds_its_task_however_it_is_spelled_and_never_another() {
    let tasks = [
        (Some("grid"), "p1.pddl"),
        (Some("tpp"), "p1.pddl"),
        (Some("tpp"), "p2.pddl"),
        (Some("barman"), "barman-opt11-p1.pddl"),
        (Some("pegsol"), "pegsol-08/p3.pddl"),
        (Some("d\u{e9}p\u{f4}t"), "e\u{301}te\u{301}.pddl"),
    ];
    let index = Index::new(tasks.into_iter());
    let find = |domain: Option<&str>, problem: &str| {
        index.find(&TaskName { domain: domain.map(String::from), problem: problem.into() })
    };
    for name in ["tpp:p1", "tpp/p1.pddl", "benchmarks/tpp/p1.pddl"] {
        assert_eq!(find(None, name), Found::One(1), "{name}");
    }
    assert_eq!((find(None, "p2"), find(None, "p1")), (Found::One(2), Found::Several));
    assert_eq!(find(Some("grid"), "p2"), Found::Nothing);
    assert_eq!(find(Some("barman-opt11"), "barman-opt11-p1"), Found::One(3));
    assert_eq!(find(Some("pegsol-08"), "p3"), Found::One(4));
    assert_eq!(find(Some("de\u{301}po\u{302}t"), "\u{e9}t\u{e9}"), Found::One(5));
}
