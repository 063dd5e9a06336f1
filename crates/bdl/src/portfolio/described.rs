//! The one task that a portfolio is asked about.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    time::Duration,
};

use bdl_features::Group;
use bdl_formats::results::{Options, TaskName, read_features, scenario_file, split_task_name};
use bdl_observe::Observer;
use bdl_portfolio::{Portfolio, Schedule, Scope, TaskFeatures};
use itertools::Itertools;

use super::names::{Found, Index};
use crate::{Error, Result, planning};

pub(super) const SCENARIO_FEATURES: &str = "feature_values.arff";
/// For each group that grounds the task, in training and in use alike. `bdl features` has the same.
pub(super) const FEATURE_TIME_LIMIT: Duration = Duration::from_secs(10);

/// What a portfolio needs to know about a task.
#[derive(Clone, Debug)]
pub struct DescribedTask {
    domain: String,
    features: Vec<Option<f64>>,
}

impl DescribedTask {
    /// A task by its files, by its name in a `table` of features, or by its domain if that is enough.
    pub fn find(portfolio: &Portfolio, words: &[String], table: Option<&Path>) -> Result<Self> {
        let by_features = portfolio.scope() == Scope::Task;
        match (words, table) {
            ([name], Some(table)) if by_features => Self::from_table(portfolio, name, table),
            (_, Some(_)) if by_features => {
                Err(Error::input("with --features, give the task's name in that table"))
            }
            ([name], _) if !by_features && !Path::new(name).exists() => {
                let (domain, problem) = split_task_name(name);
                let domain =
                    if problem == name || portfolio.knows_domain(name) { name } else { domain };
                Ok(Self { domain: domain.to_owned(), features: Vec::new() })
            }
            _ => match &planning::find_tasks(words, None, &|_| {})?[..] {
                [files, others @ ..]
                    if others.iter().all(|other| !by_features && other.domain == files.domain) =>
                {
                    let task = planning::Task::read(&files.domain_file, &files.problem_file)?;
                    Self::of_task(portfolio, &task, &files.domain)
                }
                tasks => {
                    Err(Error::input(format_args!("expected one task, found {}", tasks.len())))
                }
            },
        }
    }

    /// A task that has been read from a folder of this name.
    pub fn of_task(portfolio: &Portfolio, task: &planning::Task, folder: &str) -> Result<Self> {
        let is_used = |group: &Group| {
            group.names().iter().any(|name| portfolio.feature_names().contains(&**name))
        };
        let groups = Group::ALL.into_iter().filter(is_used).collect_vec();
        let names = groups.iter().flat_map(|group| group.names()).collect_vec();
        let values =
            bdl_features::extract(&task.domain, &task.problem, &groups, FEATURE_TIME_LIMIT);
        let features = select(portfolio, &names, &values).map_err(|name| {
            Error::input(format_args!(
                "the portfolio needs the feature `{name}`, which cannot be computed from PDDL\n\
                 help: name the task in a table, and give that with --features"
            ))
        })?;
        let by_name = !portfolio.knows_domain(folder) && portfolio.knows_domain(&task.domain.name);
        Ok(Self { domain: if by_name { &task.domain.name } else { folder }.to_owned(), features })
    }

    fn from_table(portfolio: &Portfolio, name: &str, path: &Path) -> Result<Self> {
        let table = read_features(&feature_file(path), &Options::default())?;
        let index =
            Index::new(table.rows.iter().map(|(name, _)| (name.domain.as_deref(), &*name.problem)));
        let path = path.display();
        let row = match index.find(&TaskName { domain: None, problem: name.to_owned() }) {
            Found::One(row) => row,
            Found::Nothing => {
                return Err(Error::input(format_args!("{path} has no task `{name}`")));
            }
            Found::Several => {
                return Err(Error::input(format_args!(
                    "{path} has several tasks `{name}`\nhelp: write DOMAIN:PROBLEM"
                )));
            }
        };
        let features = select(portfolio, &table.columns, &table.rows[row].1)
            .map_err(|name| Error::input(format_args!("{path} has no column `{name}`")))?;
        Ok(Self { domain: split_task_name(name).0.to_owned(), features })
    }

    /// As a portfolio takes it.
    pub fn task(&self) -> TaskFeatures<'_> {
        TaskFeatures { domain: &self.domain, features: &self.features }
    }
}

/// The schedule for a task that has been read, perhaps from a folder of this name.
pub(super) fn choose(
    portfolio: &Portfolio,
    task: &planning::Task,
    folder: Option<&str>,
    observer: &dyn Observer,
) -> Result<Schedule> {
    let described = DescribedTask::of_task(portfolio, task, folder.unwrap_or(&task.domain.name))?;
    let domain = &described.domain;
    if portfolio.scope() == Scope::Domain && !portfolio.knows_domain(domain) {
        observer.note(format_args!(
            "the training had no domain `{domain}`, so the general schedule runs"
        ));
    }
    if observer.is_verbose() {
        observer.explain(portfolio.explain(described.task()).reason);
    }
    Ok(portfolio.choose(described.task()))
}

/// The file itself, or the features of the scenario that it stands for.
pub(super) fn feature_file(path: &Path) -> PathBuf {
    scenario_file(path, SCENARIO_FEATURES).unwrap_or_else(|| path.to_owned())
}

/// The portfolio's features in its own order, or else the first that is not there.
fn select<'a>(
    portfolio: &'a Portfolio,
    names: &[String],
    values: &[Option<f64>],
) -> Result<Vec<Option<f64>>, &'a str> {
    let by_name: HashMap<&str, _> = names.iter().map(String::as_str).zip(values).collect();
    portfolio
        .feature_names()
        .map(|name| by_name.get(name).map(|value| **value).ok_or(name))
        .collect()
}
