//! A set that comes from a generator.
//!
//! Its tasks get seeds that tuning never saw. They are drawn as the probes were, and a seed is passed
//! over if its task repeats another or is proven to have no plan. How a planner fares plays no part.

use std::collections::{BTreeMap, BTreeSet};

use bdl_design::{Calibration, Choice, Designer, Records, SeededTask, Shortlist, Step};
use bdl_exec::Digest;
use bdl_formats::set::Solvable;
use bdl_runs::Outcome;
use itertools::Itertools;

use super::{
    describe::FinishedTask,
    draw::{NoTask, SEEDS_TRIED, draw, fresh_seeds},
    run_task::RunTask,
    session::{Account, Session},
};
use crate::{Error, Result, domain::CheckedTask};

/// What a satisficing planner made of a task, by the task's fingerprint.
type Proofs = BTreeMap<Digest, (Outcome, Option<f64>)>;

type Drawn = Vec<(u64, CheckedTask)>;

/// Spends the budget, and makes the chosen tasks, in the order of [`Choice::steps`].
pub(super) fn make(
    session: &mut Session<'_>,
    calibration: &Calibration,
    records: Records,
) -> Result<(Choice, Vec<FinishedTask>)> {
    let (domain, spec, brief) = (session.domain, session.domain.spec(), &session.setup.brief);
    // The records may be of an earlier set, whose seeds this one must not have.
    let origin = (brief.seed, records.tasks.len());
    let mut designer = Designer::new(spec, brief, calibration, records).map_err(Error::input)?;
    let task = |task: &SeededTask| RunTask::Probe {
        domain,
        parameters: task.parameters.clone(),
        seed: task.seed,
    };
    let probes = session.serve(&mut designer, Account::Budget, task)?;
    session.book(&probes, |task| (spec.to_json(&task.parameters), None));
    let mut shortlist = designer.finish();

    let (mut proofs, mut last_failure) = (Proofs::new(), None);
    for _ in 0..SEEDS_TRIED {
        let choice = shortlist.choose().map_err(|unmet| {
            let note = last_failure.as_ref().map(|cause| format!("\nnote: {cause}"));
            Error::input(unmet.explain(spec, brief) + &note.unwrap_or_default())
        })?;
        match draw_all(session, origin, &shortlist, &choice, &proofs)? {
            Ok(drawn) => {
                if let Some(tasks) = prove(session, &shortlist, &choice, drawn, &mut proofs)? {
                    return Ok((choice, tasks));
                }
            }
            Err((step, failure)) => {
                session.observer.explain(format_args!("The set is chosen again: {failure}"));
                shortlist.refuse(&choice, step, failure.refusal());
                last_failure = Some(failure);
            }
        }
    }
    let cause = last_failure.map_or("too many have no plan".into(), |it| it.to_string());
    Err(Error::input(format_args!("cannot make the tasks for {}: {cause}", spec.name())))
}

/// A task for each step, or the first step that gives none.
fn draw_all<'a>(
    session: &mut Session<'_>,
    origin: (u64, usize),
    shortlist: &Shortlist,
    choice: &'a Choice,
    proofs: &Proofs,
) -> Result<Result<Drawn, (&'a Step, NoTask)>> {
    let unsolvable = proofs.iter().filter(|(_, (outcome, _))| *outcome == Outcome::Unsolvable);
    let mut unwelcome: BTreeSet<_> = unsolvable.map(|(fingerprint, _)| *fingerprint).collect();
    let (mut drawn, all) = (Vec::new(), session.setup.brief.tasks);
    for (done, (_, step)) in choice.steps().into_iter().enumerate() {
        if session.setup.settings.stop.is_requested() {
            return Err(Error::Interrupted);
        }
        session.observer.advance(
            done as f64,
            all as f64,
            format_args!("generating: {done} of {all} tasks"),
        )?;
        let parameters = shortlist.parameters(step);
        let origin = (origin, session.domain.spec().describe(parameters));
        let is_welcome = |task: &CheckedTask| !unwelcome.contains(&task.fingerprint.into());
        let (domain, seeds) = (session.domain, fresh_seeds(&origin));
        match session
            .recorder
            .generating(|calls| draw(domain, calls, parameters, seeds, is_welcome))?
        {
            Ok((seed, task)) => {
                unwelcome.insert(task.fingerprint.into());
                drawn.push((seed, task));
            }
            Err(failure) => return Ok(Err((step, failure))),
        }
    }
    Ok(Ok(drawn))
}

/// Tries to solve the tasks that lack a witness. Returns `None` if one of them has no plan.
fn prove(
    session: &mut Session<'_>,
    shortlist: &Shortlist,
    choice: &Choice,
    drawn: Drawn,
    proofs: &mut Proofs,
) -> Result<Option<Vec<FinishedTask>>> {
    let is_vouched_for = session.domain.spec().origin().is_solvable();
    let is_open = |task: &CheckedTask| {
        !is_vouched_for
            && task.witness_cost.is_none()
            && !proofs.contains_key(&task.fingerprint.into())
    };
    let open = drawn.iter().filter(|(_, task)| is_open(task)).collect_vec();
    let tasks = open.iter().map(|(seed, task)| RunTask::ready(task, *seed)).collect_vec();
    let results = session.try_to_solve(&tasks)?;
    proofs.extend(open.iter().map(|(_, task)| task.fingerprint.into()).zip(results));

    let spec = session.domain.spec();
    let finished = choice.steps().into_iter().zip(drawn).map(|((_, step), (seed, task))| {
        let (solvable, upper_bound) = match proofs.get(&task.fingerprint.into()) {
            None if task.witness_cost.is_none() => (Solvable::Spec, None),
            None => (Solvable::Witness, task.witness_cost),
            Some((Outcome::Solved, cost)) => (Solvable::Planner, *cost),
            Some((Outcome::Unsolvable, _)) => return None,
            Some(_) => (Solvable::Unknown, None),
        };
        let parameters = spec.to_json(shortlist.parameters(step));
        Some(FinishedTask { task, parameters, seed, pool_file: None, solvable, upper_bound })
    });
    Ok(finished.collect())
}
