//! A set that is chosen from existing tasks.
//!
//! There are no seeds to keep apart, so the planners are measured on the very tasks that may be
//! chosen, and the set depends on them. The notes say so.

mod forecast;
mod measure;
mod offers;

use bdl_formats::set::{NamedValues, Solvable};
use bdl_runs::Outcome;
use bdl_select::Wishes;
use bdl_spec::Origin;
use itertools::Itertools;

use super::{
    Build,
    choose::{choose, explain},
    folder::Content,
    member::{Member, describe},
    recorder::Attempt,
    session::Session,
    subject::Subject,
};
use crate::{
    Error, Result,
    domain::{Domain, PoolTask},
};

/// Of a larger pool, this many tasks per place in the set are measured, evenly spread by size.
const MEASURED_PER_PLACE: usize = 8;

/// The different tasks of a pool, smallest first.
pub(super) struct Pool {
    entries: Vec<Entry>,
    notes: Vec<String>,
}

struct Entry {
    origin: PoolTask,
    /// Its place in the natural order of the names.
    rank: usize,
    bytes: usize,
    subject: Subject<'static>,
}

/// How many of a pool's tasks may be run.
pub(super) fn most_measured(domain: &Domain, set_size: usize) -> Result<usize> {
    Ok(domain.pool()?.len().min(MEASURED_PER_PLACE * set_size))
}

impl Pool {
    pub(super) fn read(domain: &Domain, build: &Build) -> Result<Self> {
        if !build.may_run_planners() {
            return Err(Error::input("a pool must be measured\nhelp: raise --budget"));
        }
        let mut read = Vec::new();
        for (rank, origin) in domain.pool()?.into_iter().enumerate() {
            let checked = origin.read()?;
            let bytes = checked.task.domain.len() + checked.task.problem.len();
            let subject = Subject::of_files(&origin, checked.size)?;
            read.push((checked.fingerprint, Entry { origin, rank, bytes, subject }));
        }
        let listed = read.len();
        let different = read.into_iter().unique_by(|(fingerprint, _)| *fingerprint);
        let mut entries = different.map(|(_, entry)| entry).collect_vec();
        entries.sort_by_key(|entry| entry.bytes);

        let mut notes = Vec::new();
        if entries.len() < listed {
            notes.push(format!("{} of the pool's tasks repeat others.", listed - entries.len()));
        }
        let (all, most) = (entries.len(), most_measured(domain, build.options.tasks)?);
        has_enough(domain, all, "different tasks", build.options.tasks)?;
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

    pub(super) fn smallest(&self) -> Subject<'static> {
        self.entries[0].subject.clone()
    }

    /// Measures the tasks, and chooses among those that have a plan.
    pub(super) fn make(self, session: &mut Session<'_>) -> Result<Content> {
        let Self { entries, notes } = self;
        let (domain, spec) = (session.domain, session.domain.spec());
        session.notes.extend(notes);
        let results = measure::with_growing_limits(session, &entries)?;
        let evidence = evidence(session, &entries, &results.state_of_the_art)?;
        let estimates = forecast::estimates(&entries, &results, session.scale());

        let usable = evidence.iter().positions(Option::is_some).collect_vec();
        let wishes = Wishes { may_repeat: false, must_end_hard: false, ..session.wishes() };
        has_enough(domain, usable.len(), "tasks that are known to be solvable", wishes.tasks)?;
        let offers =
            offers::Offers { entries: &entries, estimates: &estimates, usable, wishes: &wishes };
        let choice = match choose(&offers.by_name(), &wishes) {
            Ok(choice) => {
                let note = "Which stretch of each group was taken depends on the planners used.";
                session.notes.push(note.into());
                choice
            }
            Err(_) => {
                session.notes.push(
                    "The tasks were chosen and ordered by their measured difficulty, so this set \
                     depends on the planners used."
                        .into(),
                );
                choose(&offers.by_difficulty(), &wishes).map_err(|it| explain(it, spec, &wishes))?
            }
        };
        let steps = choice.steps();
        if steps.iter().all(|(_, step)| step.estimates[choice.scaled_to].chance_solved > 0.5) {
            session.notes.push("The pool has no usable task that is out of reach.".into());
        }
        let member = |index: usize| {
            let (solvable, upper_bound) = evidence[index].expect("only usable tasks are offered");
            let origin = &entries[index].origin;
            let (task, pool_file) = (origin.read()?, Some(origin.file.clone()));
            Ok(Member {
                task,
                parameters: NamedValues::new(),
                seed: 0,
                pool_file,
                solvable,
                upper_bound,
            })
        };
        let members = steps.iter().map(|(_, step)| member(step.task)).collect::<Result<_>>()?;
        describe(session, &choice, members)
    }
}

/// How we know that a task has a plan, and that plan's cost.
type Evidence = (Solvable, Option<f64>);

/// The evidence for each task that may be taken.
fn evidence(
    session: &mut Session<'_>,
    entries: &[Entry],
    results: &[Option<Attempt>],
) -> Result<Vec<Option<Evidence>>> {
    let is_vouched_for =
        matches!(session.domain.spec().origin(), Origin::Pool(pool) if pool.solvable);
    let known = results
        .iter()
        .map(|it| it.as_ref().map_or((Outcome::Missing, None), |it| (it.outcome, it.plan_cost)));
    let mut known = known.collect_vec();
    if !is_vouched_for {
        let is_open =
            |(outcome, _): &(Outcome, _)| !matches!(outcome, Outcome::Solved | Outcome::Unsolvable);
        let open = known.iter().positions(is_open).collect_vec();
        let subjects = open.iter().map(|&index| entries[index].subject.clone()).collect_vec();
        for (index, result) in open.into_iter().zip(session.try_to_solve(&subjects)?) {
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
