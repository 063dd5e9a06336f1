//! A set that is chosen from existing tasks.

use bdl_design::{Calibration, Choice, PoolDesigner, PoolEntry};
use bdl_formats::set::{NamedValues, Solvable};
use bdl_runs::Outcome;
use bdl_scaling::Role;
use itertools::Itertools;

use super::{
    describe::FinishedTask,
    run_task::RunTask,
    session::{Account, Session},
    setup::Setup,
};
use crate::{
    Error, Result,
    domain::{Domain, PoolTask},
};

/// The different tasks of a pool, smallest first.
pub(super) struct Pool {
    entries: Vec<Entry>,
    notes: Vec<String>,
}

struct Entry {
    origin: PoolTask,
    facts: PoolEntry,
    task: RunTask<'static>,
}

/// How many of a pool's tasks may be run.
pub(super) fn most_measured(domain: &Domain, set_size: usize) -> Result<usize> {
    Ok(domain.pool()?.len().min(PoolDesigner::MEASURED_PER_PLACE * set_size))
}

impl Pool {
    pub(super) fn read(domain: &Domain, setup: &Setup) -> Result<Self> {
        if !setup.may_run_planners() {
            return Err(Error::input("a pool must be measured\nhelp: raise --budget"));
        }
        let mut read = Vec::new();
        for (rank, origin) in domain.pool()?.into_iter().enumerate() {
            let checked = origin.read()?;
            let bytes = checked.task.domain.len() + checked.task.problem.len();
            let task = RunTask::of_files(&origin, checked.size)?;
            let facts = PoolEntry { bytes, group: origin.group.clone(), rank };
            read.push((checked.fingerprint, Entry { origin, facts, task }));
        }
        let listed = read.len();
        let different = read.into_iter().unique_by(|(fingerprint, _)| *fingerprint);
        let mut entries = different.map(|(_, entry)| entry).collect_vec();
        entries.sort_by_key(|entry| entry.facts.bytes);

        let mut notes = Vec::new();
        if entries.len() < listed {
            notes.push(format!("{} of the pool's tasks repeat others.", listed - entries.len()));
        }
        let (all, most) = (entries.len(), most_measured(domain, setup.options.tasks)?);
        has_enough(domain, all, "different tasks", setup.options.tasks)?;
        if all > most {
            notes.push(format!(
                "{most} of the pool's {all} tasks were tried, evenly spread by size."
            ));
            let sample =
                entries.into_iter().enumerate().filter(|(index, _)| index * most % all < most);
            entries = sample.map(|(_, entry)| entry).collect();
        }
        Ok(Self { entries, notes })
    }

    pub(super) fn smallest(&self) -> RunTask<'static> {
        self.entries[0].task.clone()
    }

    /// Measures the tasks, and chooses among those that have a plan.
    pub(super) fn make(
        self,
        session: &mut Session<'_>,
        calibration: &Calibration,
    ) -> Result<(Choice, Vec<FinishedTask>)> {
        let Self { entries, notes } = self;
        let (domain, brief) = (session.domain, &session.setup.brief);
        session.notes.extend(notes);
        let facts = entries.iter().map(|entry| entry.facts.clone()).collect_vec();
        let mut designer = PoolDesigner::new(&facts, brief, calibration);
        let probes =
            session.serve(&mut designer, Account::Budget, |&at| entries[at].task.clone())?;
        session.book(&probes, |&at| (NamedValues::new(), Some(entries[at].origin.file.clone())));

        let mut known = vec![(Outcome::Missing, None); entries.len()];
        for run in probes.iter().filter(|it| it.is_decisive && it.probe.role == Role::StateOfTheArt)
        {
            known[run.probe.task] = (run.attempt.outcome, run.attempt.plan_cost);
        }
        let evidence = evidence(session, &entries, known)?;
        let usable = evidence.iter().positions(Option::is_some).collect_vec();
        has_enough(domain, usable.len(), "tasks that are known to be solvable", brief.tasks)?;
        let (choice, notes) = (designer.finish(domain.spec(), &usable))
            .map_err(|unmet| Error::input(unmet.explain(domain.spec(), brief)))?;
        session.notes.extend(notes);

        let finish = |at: usize| {
            let (solvable, upper_bound) = evidence[at].expect("only usable tasks are chosen");
            let (task, pool_file) =
                (entries[at].origin.read()?, Some(entries[at].origin.file.clone()));
            Ok(FinishedTask {
                task,
                parameters: NamedValues::new(),
                seed: 0,
                pool_file,
                solvable,
                upper_bound,
            })
        };
        let tasks =
            choice.steps().iter().map(|(_, step)| finish(step.task)).collect::<Result<_>>()?;
        Ok((choice, tasks))
    }
}

/// How we know that a task has a plan, and that plan's cost.
type Evidence = (Solvable, Option<f64>);

/// The evidence for each task that may be taken, given how its runs ended and their plans' costs.
fn evidence(
    session: &mut Session<'_>,
    entries: &[Entry],
    mut known: Vec<(Outcome, Option<f64>)>,
) -> Result<Vec<Option<Evidence>>> {
    let is_vouched_for = session.domain.spec().origin().is_solvable();
    if !is_vouched_for {
        let is_open =
            |(outcome, _): &(Outcome, _)| !matches!(outcome, Outcome::Solved | Outcome::Unsolvable);
        let open = known.iter().positions(is_open).collect_vec();
        let tasks = open.iter().map(|&index| entries[index].task.clone()).collect_vec();
        for (index, result) in open.into_iter().zip(session.try_to_solve(&tasks)?) {
            known[index] = result;
        }
    }
    let evidence = known.into_iter().map(|(outcome, cost)| match outcome {
        Outcome::Solved => Some((Solvable::Planner, cost)),
        Outcome::Unsolvable => None,
        _ => is_vouched_for.then_some((Solvable::Spec, None)),
    });
    let evidence = evidence.collect_vec();
    let left_out = evidence.iter().filter(|it| it.is_none()).count();
    if left_out > 0 {
        session.notes.push(format!(
            "{left_out} of the pool's tasks are not known to be solvable, and were left out."
        ));
    }
    Ok(evidence)
}

fn has_enough(domain: &Domain, count: usize, what: &str, wanted: usize) -> Result<()> {
    if count >= wanted {
        return Ok(());
    }
    Err(Error::input(format_args!(
        "the pool of {} has {count} {what}, and the set needs {wanted}\n\
         help: lower --tasks or add tasks; if you know that all have a plan, write `solvable` \
         after the pattern",
        domain.name()
    )))
}
