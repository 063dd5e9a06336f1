//! From the files that the user names to tasks with runs, features and roles.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use bdl_features::Group;
use bdl_formats::{
    results::{TaskName, TaskTable, read_domains, read_features, scenario_file},
    suite,
};
use bdl_observe::Observer;
use bdl_portfolio::{Dataset, Features, Target};
use bdl_report::words::count;
use bdl_runs::{Builder, Results, canonical};
use bdl_spec::Track;
use itertools::Itertools;

use super::{
    definitions::{self, Definitions},
    described::{FEATURE_TIME_LIMIT, SCENARIO_FEATURES, feature_file},
    names::{Found, Index, has_domains, read_list, spell},
};
use crate::{
    Error, Result,
    analysis::{self, ReadOptions},
    planning::feature_table,
};

const SCENARIO_FEATURE_COSTS: &str = "feature_costs.arff";
const SCENARIO_FOLDS: &str = "cv.arff";

/// The files that a study is read from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Results of any kind.
    pub results: Vec<PathBuf>,
    /// How to read them. Its `benchmarks` are the task files, to compute features from.
    pub options: ReadOptions,
    /// A table of features, to use in place of those or of a scenario's own.
    pub features: Option<PathBuf>,
    /// The features to compute from task files.
    pub groups: Vec<Group>,
    /// A table with each task's domain. Tasks that it lacks are left out.
    pub task_map: Option<PathBuf>,
    /// Its column of domains, if not `family` or `domain`.
    pub domain_column: Option<String>,
    /// Lists of the tasks to train on. Without any, these are all that are not tested.
    pub train: Vec<PathBuf>,
    /// Lists of the tasks to keep for testing.
    pub test: Vec<PathBuf>,
    /// On the optimal track, planners that are known not to be optimal are left out.
    pub track: Option<Track>,
}

/// What portfolios are learned from and judged on.
#[derive(Clone, Debug)]
pub struct Study {
    /// The tasks of both roles.
    pub data: Dataset,
    /// The rows to train on.
    pub train: Vec<usize>,
    /// The rows that were listed for testing.
    pub test: Vec<usize>,
    /// The fold of each row, if the results are a scenario that has its own.
    pub scenario_folds: Option<Vec<usize>>,
    pub(super) track: Option<Track>,
    pub(super) definitions: Definitions,
}

impl Sources {
    /// All files that are read.
    pub fn paths(&self) -> Vec<PathBuf> {
        let scenario = [SCENARIO_FEATURES, SCENARIO_FEATURE_COSTS, SCENARIO_FOLDS]
            .map(|name| self.scenario_file(name));
        let single = [&self.features, &self.task_map, &self.options.files.costs]
            .into_iter()
            .chain(&scenario);
        [&self.results, &self.train, &self.test]
            .into_iter()
            .flatten()
            .chain(single.flatten())
            .cloned()
            .collect()
    }

    /// Reads and joins them. The observer is told of any task that is left out.
    pub fn read(&self, target: Target, observer: &dyn Observer) -> Result<Study> {
        // A schedule is for one limit, so the one that is given also shortens a longer one.
        let cut_off = self.options.cut_off.or(self.options.files.time_limit);
        let mut options = ReadOptions { benchmarks: None, cut_off, ..self.options.clone() };
        let definitions = self.definitions()?;
        if self.track == Some(Track::Optimal) {
            let others = definitions.iter().filter(|(_, it)| it.optimal == Some(false));
            let others = others.map(|(name, _)| name).collect_vec();
            if !others.is_empty() {
                observer
                    .note(format_args!("left out, as not optimal: {}", others.iter().join(", ")));
            }
            options.selection.excluded.extend(others.into_iter().cloned());
        }
        let all = analysis::read(&self.results, &options, observer)?;
        analysis::refuse_budgeted(&all, "train or judge a portfolio")?;
        let join = Join { results: &all, index: Index::of_results(&all), observer };

        let (train, test) = (join.lists(&self.train)?, join.lists(&self.test)?);
        if let Some(both) =
            all.all_tasks().find(|&task| train[task].is_some() && test[task].is_some())
        {
            let task = join.name(both);
            return Err(Error::input(format_args!(
                "`{task}` is listed for both training and testing"
            )));
        }
        let mut kept = all.all_tasks().collect_vec();
        kept.retain(|&task| self.train.is_empty() || train[task].is_some() || test[task].is_some());
        let domains = match &self.task_map {
            Some(path) => {
                let columns = self
                    .domain_column
                    .as_deref()
                    .map_or(vec!["family", "domain"], |name| vec![name]);
                let domains = join.by_task(path, read_domains(path, &columns, &options.files)?)?;
                join.keep(&mut kept, &format!("not in {}", path.display()), |task| {
                    domains[task].is_some()
                });
                domains
            }
            None => {
                let listed =
                    train.iter().zip(&test).map(|(a, b)| a.clone().or(b.clone()).flatten());
                listed.map(|domain| domain.filter(|_| !has_domains(&all))).collect()
            }
        };
        let is_complete = |task| all.row(task).iter().all(|run| run.outcome.was_run());
        join.keep(&mut kept, "not run by every planner", is_complete);
        if kept.is_empty() {
            return Err(Error::input(
                "no task is left\nhelp: choose the planners with --planner or --exclude",
            ));
        }

        let (results, origins) = regroup(&all, &kept, &domains)?;
        let features = self.features(&join, &origins)?;
        let (test, train) = results.all_tasks().partition(|&row| test[origins[row]].is_some());
        let folds =
            self.scenario_file(SCENARIO_FOLDS).map(|path| self.folds(&path, &join, &origins));
        let data = Dataset::new(results, features, target)?;
        let scenario_folds = folds.transpose()?.flatten();
        Ok(Study { data, train, test, scenario_folds, track: self.track, definitions })
    }

    /// By the names that the planners have after labels and plain renaming.
    fn definitions(&self) -> Result<Definitions> {
        let mut all = Definitions::new();
        for (label, path) in self.results.iter().map(|path| analysis::split_label(path)) {
            for (name, definition) in definitions::read(path)? {
                let name = label.map_or(name.clone(), |label| format!("{label}/{name}"));
                let renamed = self.options.selection.names.iter().find(|(old, _)| *old == name);
                all.insert(renamed.map_or(name, |(_, new)| new.clone()), definition);
            }
        }
        Ok(all)
    }

    fn scenario_file(&self, name: &str) -> Option<PathBuf> {
        self.results.iter().find_map(|results| scenario_file(results, name))
    }

    /// The features of some rows of the results.
    fn features(&self, join: &Join<'_>, tasks: &[usize]) -> Result<Features> {
        let read = |path: PathBuf| {
            Ok::<_, Error>((read_features(&feature_file(&path), &self.options.files)?, path))
        };
        let (TaskTable { columns, rows, remarks }, path) =
            match (&self.features, &self.options.benchmarks) {
                (Some(path), _) => read(path.clone())?,
                (None, Some(folder)) => {
                    (self.compute_features(folder, join, tasks)?, folder.clone())
                }
                (None, None) => match self.scenario_file(SCENARIO_FEATURES) {
                    Some(path) => read(path)?,
                    None => return Ok(Features::default()),
                },
            };
        if !remarks.is_empty() {
            join.observer
                .note(format_args!("columns of words are no features: {}", remarks.join(", ")));
        }
        let rows = join.by_task(&path, rows)?;
        let absent = tasks.iter().filter(|&&task| rows[task].is_none()).collect_vec();
        if let Some(&&first) = absent.first() {
            let (tasks, first, path) =
                (count(absent.len(), "task"), join.name(first), path.display());
            join.observer
                .warn(format_args!("{path} has no features for {tasks}, such as `{first}`"));
        }
        // Forests draw features by number, and must not depend on the order of a table's columns.
        let (names, order): (_, Vec<usize>) = columns.into_iter().zip(0..).sorted().unzip();
        let row =
            |&task: &usize| order.iter().map(|&column| rows[task].as_ref()?[column]).collect();
        let seconds = self.feature_seconds(&feature_file(&path), join, tasks)?;
        Ok(Features { names, rows: tasks.iter().map(row).collect(), seconds })
    }

    /// What a scenario's features cost. We use all of them, so all of its steps count. As in ASlib,
    /// a cost that is not known is none.
    fn feature_seconds(
        &self,
        features: &Path,
        join: &Join<'_>,
        tasks: &[usize],
    ) -> Result<Vec<f64>> {
        let path = features.with_file_name(SCENARIO_FEATURE_COSTS);
        if !features.ends_with(SCENARIO_FEATURES) || !path.is_file() {
            return Ok(Vec::new());
        }
        let rows = join.by_task(&path, read_features(&path, &self.options.files)?.rows)?;
        let total =
            |&task: &usize| rows[task].iter().flatten().flatten().map(|it| it.max(0.0)).sum();
        Ok(tasks.iter().map(total).collect())
    }

    fn compute_features(
        &self,
        folder: &Path,
        join: &Join<'_>,
        tasks: &[usize],
    ) -> Result<TaskTable> {
        let name = |domain: &str, problem: &str| TaskName {
            domain: Some(domain.into()),
            problem: problem.into(),
        };
        let wanted = tasks.iter().copied().sorted().collect_vec();
        let mut files = suite::find(&[folder.to_string_lossy()]).map_err(Error::input)?;
        files.retain(|file| {
            matches!(join.index.find(&name(&file.domain, &file.problem)), Found::One(task) if wanted.binary_search(&task).is_ok())
        });
        let table = feature_table(&files, &self.groups, FEATURE_TIME_LIMIT, None, &|_| {})?;
        if let Some(error) = table.rows.iter().find_map(|row| row.error.as_ref()) {
            join.observer.warn(format_args!("tasks that cannot be read have no features: {error}"));
        }
        let rows = table.rows.into_iter().filter(|row| row.error.is_none());
        Ok(TaskTable {
            remarks: Vec::new(),
            columns: table.columns.into_iter().map(|(_, name)| name).collect(),
            rows: rows.map(|row| (name(&row.domain, &row.problem), row.values)).collect(),
        })
    }

    /// The fold of each task, if all have one.
    fn folds(&self, path: &Path, join: &Join<'_>, tasks: &[usize]) -> Result<Option<Vec<usize>>> {
        let rows = join.by_task(path, read_features(path, &self.options.files)?.rows)?;
        let folds: Option<_> =
            tasks.iter().map(|&task| Some((*rows[task].as_ref()?.last()?)? as usize)).collect();
        if folds.is_none() {
            join.observer
                .warn(format_args!("{} is not used, as some tasks have no fold", path.display()));
        }
        Ok(folds)
    }
}

/// Attaches what other files say to the rows of the results.
struct Join<'a> {
    results: &'a Results,
    index: Index<'a>,
    observer: &'a dyn Observer,
}

impl Join<'_> {
    /// The entry of each row. A file may have entries for other tasks too, but not only those.
    fn by_task<T: PartialEq>(
        &self,
        path: &Path,
        entries: Vec<(TaskName, T)>,
    ) -> Result<Vec<Option<T>>> {
        let path = path.display();
        if entries.is_empty() {
            return Err(Error::input(format_args!("{path} names no task")));
        }
        let mut by_task = self.results.all_tasks().map(|_| None).collect_vec();
        for (name, entry) in entries {
            let complaint = match self.index.find(&name) {
                Found::One(task) if by_task[task].as_ref().is_none_or(|known| *known == entry) => {
                    by_task[task] = Some(entry);
                    continue;
                }
                Found::Nothing => continue,
                Found::One(_) => "has two entries that differ",
                Found::Several => "could be one of several tasks\nhelp: give its domain too",
            };
            return Err(Error::input(format_args!("in {path}, `{}` {complaint}", spell(&name))));
        }
        if by_task.iter().all(Option::is_none) {
            let example = self.name(0);
            return Err(Error::input(format_args!(
                "{path} has none of the results' tasks\nhelp: the results have names like `{example}`"
            )));
        }
        Ok(by_task)
    }

    /// For each row whether the lists have it, and then with which domain.
    fn lists(&self, paths: &[PathBuf]) -> Result<Vec<Option<Option<String>>>> {
        let mut listed = vec![None; self.results.tasks().len()];
        for path in paths {
            let names = read_list(path, &self.index)?;
            let unknown = names
                .iter()
                .filter(|name| self.index.find(name) == Found::Nothing)
                .map(spell)
                .collect_vec();
            let entries = names.into_iter().map(|name| (name.clone(), name.domain)).collect();
            let found = self.by_task(path, entries)?;
            listed
                .iter_mut()
                .zip(found)
                .for_each(|(listed, found)| *listed = listed.take().or(found));
            if let Some(first) = unknown.first() {
                let (lines, path) = (count(unknown.len(), "line"), path.display());
                self.observer.warn(format_args!(
                    "the results have no task for {lines} of {path}, such as `{first}`"
                ));
            }
        }
        Ok(listed)
    }

    fn keep(&self, tasks: &mut Vec<usize>, otherwise: &str, is_fine: impl Fn(usize) -> bool) {
        let dropped = tasks.extract_if(.., |task| !is_fine(*task)).collect_vec();
        if let Some(&first) = dropped.first() {
            let (tasks, first) = (count(dropped.len(), "task"), self.name(first));
            self.observer
                .note(format_args!("left out, as {otherwise}: {tasks}, such as `{first}`"));
        }
    }

    fn name(&self, task: usize) -> String {
        let task = &self.results.tasks()[task];
        let domain =
            has_domains(self.results).then(|| self.results.domains()[task.domain].name.clone());
        spell(&TaskName { domain, problem: task.name.clone() })
    }
}

/// A table of the `kept` rows, in new domains where these are given; and each row's old number.
fn regroup(
    all: &Results,
    kept: &[usize],
    domains: &[Option<String>],
) -> Result<(Results, Vec<usize>)> {
    let (mut table, mut origins) = (Builder::default(), HashMap::new());
    let key = |domain: &str, name: &str| [domain, name].map(|it| canonical(it).into_owned());
    let planners =
        all.planners().iter().map(|planner| table.planner(&planner.name).0).collect_vec();
    for &old in kept {
        let task = &all.tasks()[old];
        let folder = &all.domains()[task.domain].name;
        let domain = domains[old].as_ref().unwrap_or(folder);
        // Tasks of different folders often have the same name.
        let keeps_name = canonical(domain) == canonical(folder) || !has_domains(all);
        let name = if keeps_name { task.name.clone() } else { format!("{folder}/{}", task.name) };
        let row = table.task(domain, &name).0;
        planners
            .iter()
            .zip(all.row(old))
            .for_each(|(&planner, run)| table.add(row, planner, 0, *run));
        origins.insert(key(domain, &name), old);
    }
    let table = table.finish()?;
    let origin =
        |task: &bdl_runs::TaskRow| origins[&key(&table.domains()[task.domain].name, &task.name)];
    let origins = table.tasks().iter().map(origin).collect();
    Ok((table, origins))
}
