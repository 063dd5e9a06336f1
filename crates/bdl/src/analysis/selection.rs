//! Filtering, renaming and grouping planners and domains.

use std::{collections::HashMap, sync::LazyLock};

use bdl_observe::Observer;
use bdl_runs::{Builder, Domain, Results, TaskRow, canonical};
use itertools::Itertools;
use regex::Regex;

use crate::{Error, Result};

/// More names than these in a message are no help.
const MOST_LISTED: usize = 20;

/// What to keep of a table, and under which names. A pattern is a name or a glob, and matches a
/// planner or domain by its old name or its new one.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The planners to keep, in this order. Empty for all.
    pub planners: Vec<String>,
    /// The domains to keep. Empty for all.
    pub domains: Vec<String>,
    /// Planners and domains to leave out.
    pub excluded: Vec<String>,
    /// A pattern, and the name for what it matches. Domains that get one name are joined, and
    /// planners that get one name count as repetitions.
    pub names: Vec<(String, String)>,
    /// Whether to join the IPC's yearly folders.
    pub ipc_domains: bool,
    /// Finds the domain in a task's name, as its first group.
    pub domain_from: Option<Regex>,
}

impl Selection {
    pub(super) fn apply(&self, mut table: Results, observer: &dyn Observer) -> Result<Results> {
        if let Some(pattern) = &self.domain_from {
            table = split_into_domains(&table, pattern)?;
        }
        let filters = [&self.planners, &self.domains, &self.excluded];
        if filters.iter().all(|patterns| patterns.is_empty())
            && self.names.is_empty()
            && !self.ipc_domains
        {
            return Ok(table);
        }

        let renamed = |old: &str, usual: &str| {
            let given = self.names.iter().find(|(pattern, _)| matches(pattern, &[old, usual]));
            [old, usual, given.map_or(usual, |(_, name)| name)].map(str::to_owned)
        };
        let folders = table.domains().iter().map(|domain| &*domain.name).collect_vec();
        let usual = |folder: &str| {
            if self.ipc_domains { ipc_domain(folder, &folders) } else { folder.to_owned() }
        };
        let domains = folders.iter().map(|folder| renamed(folder, &usual(folder))).collect_vec();
        let planners = table
            .planners()
            .iter()
            .map(|planner| renamed(&planner.name, &planner.name))
            .collect_vec();
        for pattern in self.excluded.iter().chain(self.names.iter().map(|(pattern, _)| pattern)) {
            if !planners.iter().chain(&domains).any(|names| matches(pattern, names)) {
                observer.warn(format_args!("no planner or domain matches `{pattern}`"));
            }
        }

        let columns = self.keep("planner", &self.planners, &planners)?;
        let new_domains: HashMap<usize, String> =
            self.keep("domain", &self.domains, &domains)?.into_iter().collect();
        let members = new_domains.values().counts();
        let mut selected = Builder::default();
        selected.add_table(&table, &columns, |domain, task| {
            let new = new_domains.get(&task.domain)?;
            // Tasks of different folders often have the same name.
            let name = if members[new] > 1 {
                format!("{}/{}", domain.name, task.name)
            } else {
                task.name.clone()
            };
            Some((new.clone(), name))
        });
        let selected = selected.finish()?;
        if selected.tasks().is_empty() {
            return Err(Error::input("the selection leaves no runs"));
        }
        Ok(selected)
    }

    /// The index and last name of each of `all` that is wanted and not excluded.
    fn keep(
        &self,
        kind: &str,
        wanted: &[String],
        all: &[[String; 3]],
    ) -> Result<Vec<(usize, String)>> {
        let mut kept = if wanted.is_empty() { (0..all.len()).collect() } else { Vec::new() };
        for pattern in wanted {
            let found = all.iter().positions(|names| matches(pattern, names)).collect_vec();
            if found.is_empty() {
                return Err(unknown(kind, pattern, all.iter().map(|[.., name]| &**name)));
            }
            kept.extend(found);
        }
        kept.retain(|&index| !self.excluded.iter().any(|pattern| matches(pattern, &all[index])));
        Ok(kept.into_iter().unique().map(|index| (index, all[index][2].clone())).collect())
    }
}

/// The error for a planner or domain that the results do not have.
pub(super) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known = known.unique().collect_vec();
    let help = match bdl_source::closest(name, known.iter().copied()) {
        Some(meant) if known.len() > MOST_LISTED => format!("did you mean `{meant}`?"),
        _ => there_are(&known),
    };
    Error::input(format_args!("the results have no {kind} `{name}`\nhelp: {help}"))
}

pub(super) fn there_are(names: &[&str]) -> String {
    let rest = if names.len() > MOST_LISTED { ", ..." } else { "" };
    format!("there are {}{rest}", names.iter().take(MOST_LISTED).join(", "))
}

/// Planners' names are full of brackets, so a pattern is first of all itself.
fn matches(pattern: &str, names: &[impl AsRef<str>]) -> bool {
    let pattern = &*canonical(pattern);
    let glob = glob::Pattern::new(pattern).ok().filter(|_| pattern.contains(['*', '?']));
    let matches =
        |name: &str| name == pattern || glob.as_ref().is_some_and(|glob| glob.matches(name));
    names.iter().any(|name| matches(&canonical(name.as_ref())))
}

/// The domain that a folder of downward-benchmarks belongs to. ADL and STRIPS forms stay apart.
fn ipc_domain(folder: &str, all: &[&str]) -> String {
    static YEARLY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"-(?:opt|sat|agl|mco)?\d\d(?:-strips|(-adl))$")
            .expect("the pattern is well formed")
    });
    match folder {
        "blocks" => "blocksworld".to_owned(),
        "depot" => "depots".to_owned(),
        "logistics00" | "logistics98" => "logistics".to_owned(),
        // The folder of 2006 has no suffix, but is in ADL.
        "openstacks" if all.iter().any(|other| other.starts_with("openstacks-")) => {
            "openstacks-adl".to_owned()
        }
        _ => YEARLY.replace(folder, "$1").into_owned(),
    }
}

fn split_into_domains(table: &Results, pattern: &Regex) -> Result<Results> {
    let place = |_: &Domain, task: &TaskRow| {
        let found = pattern.captures(&task.name)?;
        Some((found.get(1).or(found.get(0))?.as_str().to_owned(), task.name.clone()))
    };
    if let Some(task) = table.tasks().iter().find(|task| !pattern.is_match(&task.name)) {
        return Err(Error::input(format_args!("`{pattern}` finds no domain in `{}`", task.name)));
    }
    let columns = table.planners().iter().map(|planner| planner.name.clone()).enumerate();
    let mut split = Builder::default();
    split.add_table(table, &columns.collect_vec(), place);
    Ok(split.finish()?)
}

#[test]
fn yearly_folders_are_joined_and_other_forms_are_not() {
    let folders =
        ["openstacks-opt08-strips", "openstacks", "openstacks-strips", "pegsol-08-strips"];
    let domains = folders.map(|folder| ipc_domain(folder, &folders));
    assert_eq!(domains, ["openstacks", "openstacks-adl", "openstacks-strips", "pegsol"]);
    assert_eq!(ipc_domain("openstacks", &["openstacks"]), "openstacks");
}
