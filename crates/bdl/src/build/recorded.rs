//! Runs that were made before this build, which the optimiser may learn from for free.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use bdl_design::{Brief, Observation, RecordedTask, Records};
use bdl_formats::{
    autoscale, results,
    set::{self, NamedValues, Set},
};
use bdl_observe::Observer;
use bdl_optimize::Ending;
use bdl_runs::{Outcome, Results};
use bdl_scaling::Role;
use bdl_spec::Spec;
use itertools::Itertools;

use crate::{Error, Result, experiment::Settings};

/// What the files of `--runs` hold, by the name of the domain.
#[derive(Default)]
pub(super) struct RecordedFiles {
    tasks: BTreeMap<String, Vec<Record>>,
    sequences: BTreeMap<String, Vec<autoscale::Sequence>>,
}

/// A [`RecordedTask`] whose parameters no spec has read yet.
struct Record {
    parameters: BTreeMap<String, String>,
    endings: Vec<(usize, Ending)>,
}

impl RecordedFiles {
    /// Reads Autoscale's databases, which know only roles, and sets and results, which name planners.
    pub(super) fn read(paths: &[PathBuf], brief: &Brief, settings: &Settings) -> Result<Self> {
        let (mut records, mut tables) = (Self::default(), Vec::new());
        for path in paths {
            if let Some(file) = set_file(path) {
                records.add_set(
                    &Set::read(&file).map_err(Error::input)?,
                    brief,
                    &*settings.notify,
                )?;
            } else if autoscale::is_database(path) {
                records.add_database(autoscale::read(path).map_err(Error::input)?, brief);
            } else {
                tables.push(path);
            }
        }
        if !tables.is_empty() {
            let time_limit = Some(settings.time_limit.as_secs_f64());
            let options = results::Options { time_limit, ..Default::default() };
            let table =
                results::read(&tables, &options, &*settings.notify).map_err(Error::input)?;
            records.add_table(&table, brief, &*settings.notify)?;
        }
        Ok(records)
    }

    /// Those that fit the spec's params. Finding none in files that were given is an error.
    pub(super) fn of(&self, spec: &Spec) -> Result<Records> {
        if self.tasks.is_empty() {
            return Ok(Records::default());
        }
        let records = self.tasks.get(spec.name()).ok_or_else(|| {
            let (name, known) = (spec.name(), self.tasks.keys().join(", "));
            Error::input(format_args!(
                "the recorded runs have none for {name}\nhelp: they have {known}"
            ))
        })?;
        let task = |Record { parameters, endings }: &Record| {
            // Autoscale also records values that only helped it to derive the params.
            let params = parameters.iter().filter(|(name, _)| spec.param_index(name).is_ok());
            spec.from_pairs(params)
                .map(|parameters| RecordedTask { parameters, endings: endings.clone() })
        };
        let (tasks, misfits): (Vec<_>, Vec<_>) = records.iter().map(task).partition_result();
        match misfits.first() {
            Some(misfit) if tasks.is_empty() => Err(Error::input(format_args!(
                "the recorded runs for {} do not fit its spec: {misfit}",
                spec.name()
            ))),
            _ => {
                // Those that Autoscale tried, as far as they lie within the spec's ranges.
                let sequences = self.sequences.get(spec.name()).into_iter().flatten();
                let sequences = sequences.filter_map(|sequence| sequence.configuration(spec));
                Ok(Records { tasks, sequences: sequences.unique().collect() })
            }
        }
    }

    /// A role's runs count as those of its first planner.
    fn add_database(&mut self, database: autoscale::Database, brief: &Brief) {
        let unsolved = Ending::Unsolved { limit: autoscale::TIME_LIMIT };
        for (domain, autoscale::Domain { runs: tasks, sequences }) in database {
            self.sequences.entry(domain.clone()).or_default().extend(sequences);
            let records = self.tasks.entry(domain).or_default();
            for (role, task) in
                Role::ALL.iter().flat_map(|&role| tasks[role].iter().map(move |it| (role, it)))
            {
                records.extend(task.seconds.iter().map(|seconds| {
                    let ending = seconds
                        .map_or(unsolved, |seconds| Ending::Solved { seconds, memory: None });
                    Record {
                        parameters: task.parameters.clone(),
                        endings: vec![(brief.roles[role][0], ending)],
                    }
                }));
            }
        }
    }

    /// Takes in a set's probes, and what `--verify` has measured.
    fn add_set(&mut self, set: &Set, brief: &Brief, observer: &dyn Observer) -> Result<()> {
        let names =
            [&set.request.baseline].into_iter().chain(&set.request.planners).unique().collect_vec();
        compare_names(&names, brief, observer)?;
        let position = |name: &String| brief.planners.iter().position(|it| it == name);
        let ending = |&set::Run { outcome, seconds, memory, .. }: &set::Run| {
            // With more memory the run would have gone on.
            let has_more =
                outcome == Outcome::OutOfMemory && brief.memory_limit > set.request.memory_limit;
            let outcome = if has_more { Outcome::OutOfTime } else { outcome };
            Observation { outcome, seconds, charge: 0.0, memory: Some(memory) }.ending()
        };
        let records = self.tasks.entry(set.domain.clone()).or_default();
        for set::Probe { parameters, run, .. } in &set.probes {
            let endings =
                Vec::from_iter(position(&run.planner).map(|planner| (planner, ending(run))));
            records.push(Record { parameters: as_text(parameters), endings });
        }
        for task in &set.tasks {
            let mut endings = BTreeMap::new();
            // The others of the role have run too, and have found no plan sooner.
            if let Some(run) = task
                .measured(Role::StateOfTheArt)
                .filter(|run| run.outcome == Outcome::Solved || run.outcome == Outcome::OutOfTime)
            {
                let slower = Ending::OutOfTime { seconds: run.seconds, memory: None };
                endings.extend(
                    set.request.planners.iter().filter_map(|name| Some((position(name)?, slower))),
                );
            }
            endings.extend(
                task.measured
                    .iter()
                    .rev()
                    .filter_map(|run| Some((position(&run.planner)?, ending(run)))),
            );
            records.push(Record {
                parameters: as_text(&task.parameters),
                endings: endings.into_iter().collect(),
            });
        }
        Ok(())
    }

    fn add_table(&mut self, table: &Results, brief: &Brief, observer: &dyn Observer) -> Result<()> {
        compare_names(&table.planners().iter().map(|it| &it.name).collect_vec(), brief, observer)?;
        let columns = brief.planners.iter().map(|name| table.planner(name)).collect_vec();
        for (index, task) in table.tasks().iter().enumerate() {
            let ending = |(planner, &column): (usize, &Option<usize>)| {
                let run = table.run(index, column?);
                let seconds =
                    if run.is_solved() { run.time } else { run.failed_after.or(run.time_limit) };
                let run = Observation {
                    outcome: run.outcome,
                    seconds: seconds?,
                    charge: 0.0,
                    memory: None,
                };
                Some((planner, run.ending())).filter(|&(_, ending)| ending != Ending::Failed)
            };
            let endings = columns.iter().enumerate().filter_map(ending).collect_vec();
            if !endings.is_empty() {
                let records =
                    self.tasks.entry(table.domains()[task.domain].name.clone()).or_default();
                records.push(Record { parameters: task.parameters.clone(), endings });
            }
        }
        Ok(())
    }
}

/// The `set.json` that a path is, or that it holds.
fn set_file(path: &Path) -> Option<PathBuf> {
    let inside = path.join(set::FILE_NAME);
    if inside.is_file() {
        Some(inside)
    } else {
        path.ends_with(set::FILE_NAME).then(|| path.into())
    }
}

/// Says which of the build's planners were not `recorded`. That none was is an error.
fn compare_names(recorded: &[&String], brief: &Brief, observer: &dyn Observer) -> Result<()> {
    let missing = brief.planners.iter().filter(|name| !recorded.contains(name)).collect_vec();
    if missing.len() == brief.planners.len() {
        return Err(Error::input(format_args!(
            "none of the build's planners is in the recorded runs\n\
             help: they have {}; give these their roles with --baseline and --planner",
            recorded.iter().join(", ")
        )));
    }
    missing.iter().for_each(|name| {
        observer.tell(format_args!("the recorded results have no planner `{name}`"))
    });
    Ok(())
}

fn as_text(parameters: &NamedValues) -> BTreeMap<String, String> {
    let text =
        |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    parameters.iter().map(|(name, value)| (name.clone(), text(value))).collect()
}
