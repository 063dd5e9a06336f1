//! Runs that were made before this build, which the optimiser may learn from for free.

use std::{collections::BTreeMap, path::PathBuf};

use bdl_design::{Observation, RecordedRun, Records};
use bdl_formats::{autoscale, results};
use bdl_observe::Observer;
use bdl_optimize::Ending;
use bdl_runs::{Results, Run};
use bdl_scaling::{PerRole, Role};
use bdl_spec::Spec;
use itertools::Itertools;

use crate::{Error, Result, experiment::Settings};

/// What the files of `--runs` hold, by the name of the domain.
#[derive(Default)]
pub(super) struct RecordedFiles {
    runs: BTreeMap<String, Vec<Record>>,
    sequences: BTreeMap<String, Vec<autoscale::Sequence>>,
}

struct Record {
    role: Role,
    parameters: BTreeMap<String, String>,
    ending: Ending,
}

impl RecordedFiles {
    /// Reads Autoscale's databases, which know the roles, and results, which name the `planners`.
    pub(super) fn read(
        paths: &[PathBuf],
        planners: PerRole<&[String]>,
        settings: &Settings,
    ) -> Result<Self> {
        let mut records = Self::default();
        let (databases, tables): (Vec<_>, Vec<_>) =
            paths.iter().partition(|it| autoscale::is_database(it));
        for path in databases {
            records.add_database(autoscale::read(path).map_err(Error::input)?);
        }
        if !tables.is_empty() {
            let time_limit = Some(settings.time_limit.as_secs_f64());
            let options = results::Options { time_limit, ..Default::default() };
            let table =
                results::read(&tables, &options, &*settings.notify).map_err(Error::input)?;
            records.add_table(&table, planners, &*settings.notify)?;
        }
        Ok(records)
    }

    /// Those that fit the spec's params. Finding none in files that were given is an error.
    pub(super) fn of(&self, spec: &Spec) -> Result<Records> {
        if self.runs.is_empty() {
            return Ok(Records::default());
        }
        let records = self.runs.get(spec.name()).ok_or_else(|| {
            let (name, known) = (spec.name(), self.runs.keys().join(", "));
            Error::input(format_args!(
                "the recorded runs have none for {name}\nhelp: they have {known}"
            ))
        })?;
        let run = |&Record { role, ref parameters, ending }: &Record| {
            // Autoscale also records values that only helped it to derive the params.
            let params = parameters.iter().filter(|(name, _)| spec.param_index(name).is_ok());
            spec.from_pairs(params).map(|parameters| RecordedRun { role, parameters, ending })
        };
        let (runs, misfits): (Vec<_>, Vec<_>) = records.iter().map(run).partition_result();
        match misfits.first() {
            Some(misfit) if runs.is_empty() => Err(Error::input(format_args!(
                "the recorded runs for {} do not fit its spec: {misfit}",
                spec.name()
            ))),
            _ => {
                // Those that Autoscale tried, as far as they lie within the spec's ranges.
                let sequences = self.sequences.get(spec.name()).into_iter().flatten();
                let sequences = sequences.filter_map(|sequence| sequence.configuration(spec));
                Ok(Records { runs, sequences: sequences.unique().collect() })
            }
        }
    }

    fn add_database(&mut self, database: autoscale::Database) {
        let unsolved = Ending::Unsolved { limit: autoscale::TIME_LIMIT };
        for (domain, autoscale::Domain { runs: tasks, sequences }) in database {
            self.sequences.entry(domain.clone()).or_default().extend(sequences);
            let records = self.runs.entry(domain).or_default();
            for (role, task) in
                Role::ALL.iter().flat_map(|&role| tasks[role].iter().map(move |it| (role, it)))
            {
                records.extend(
                    task.seconds.iter().map(|seconds| Record {
                        role,
                        parameters: task.parameters.clone(),
                        ending: seconds
                            .map_or(unsolved, |seconds| Ending::Solved { seconds, memory: None }),
                    }),
                );
            }
        }
    }

    fn add_table(
        &mut self,
        table: &Results,
        planners: PerRole<&[String]>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let columns = PerRole::from_fn(|role| {
            planners[role].iter().filter_map(|it| table.planner(it)).collect_vec()
        });
        let missing = Role::ALL
            .iter()
            .flat_map(|&role| planners[role])
            .filter(|it| table.planner(it).is_none());
        if Role::ALL.iter().all(|&role| columns[role].is_empty()) {
            let names = table.planners().iter().map(|planner| &planner.name).join(", ");
            return Err(Error::input(format_args!(
                "none of the build's planners is in the recorded runs\n\
                 help: they have {names}; give these their roles with --baseline and --planner"
            )));
        }
        missing.for_each(|name| {
            observer.tell(format_args!("the recorded results have no planner `{name}`"))
        });
        for ((index, task), role) in table.tasks().iter().enumerate().cartesian_product(Role::ALL) {
            let runs = columns[role].iter().map(|&planner| table.run(index, planner));
            if let Some(ending) = best(runs) {
                let records =
                    self.runs.entry(table.domains()[task.domain].name.clone()).or_default();
                records.push(Record { role, parameters: task.parameters.clone(), ending });
            }
        }
        Ok(())
    }
}

/// The fastest plan, or else the longest run that says something of the task.
fn best<'a>(runs: impl Iterator<Item = &'a Run>) -> Option<Ending> {
    let observe = |run: &Run| {
        let seconds = if run.is_solved() { run.time } else { run.failed_after.or(run.time_limit) };
        Some(Observation { outcome: run.outcome, seconds: seconds?, charge: 0.0, memory: None })
    };
    let telling = runs.filter_map(observe).filter(|it| it.ending() != Ending::Failed).collect_vec();
    Some(telling[Observation::decisive(telling.iter().copied())?].ending())
}
