//! The tasks of a set that comes from a generator.
//!
//! They get seeds that tuning never saw. A seed is passed over only if its task is no task: it
//! repeats another, needs no plan or is proven to have none. How hard it is plays no part.

use std::collections::{BTreeMap, BTreeSet};

use bdl_formats::set::Solvable;
use bdl_runs::Outcome;
use bdl_spec::Parameters;
use itertools::Itertools;

use super::{
    choose::{Choice, Offer, choose, explain},
    draw::{Refusal, draw, fresh_seeds},
    member::Member,
    session::Session,
    subject::Subject,
};
use crate::{Error, Result, domain::CheckedTask};

/// How often the set is chosen or drawn anew before we give up on the generator.
const MOST_TRIES: usize = 50;

/// What a satisficing planner made of a task, by the task's fingerprint.
type Proofs = BTreeMap<[u8; 32], (Outcome, Option<f64>)>;

/// Chooses among the offers and makes the tasks, in the order of [`Choice::steps`].
pub(super) fn make(
    session: &mut Session<'_>,
    mut offers: Vec<Offer<Parameters>>,
) -> Result<(Choice<Parameters>, Vec<Member>)> {
    let (spec, mut wishes) = (session.domain.spec(), session.wishes());
    let mut proofs = Proofs::new();
    let mut last_refusal: Option<Refusal> = None;
    for _ in 0..MOST_TRIES {
        let choice = choose(&offers, &wishes).map_err(|unmet| {
            let error = explain(unmet, spec, &wishes);
            let with_cause = |cause| Error::input(format_args!("{error}\nnote: {cause}"));
            last_refusal.as_ref().map_or_else(|| error.clone(), with_cause)
        })?;
        let (parameters, refusal) = match draw_all(session, &choice, &proofs)? {
            Ok(drawn) => match prove(session, &choice, drawn, &mut proofs)? {
                Some(members) => return Ok((choice, members)),
                None => continue,
            },
            Err(refused) => refused,
        };
        let uses = choice.steps().iter().filter(|(_, step)| step.task == parameters).count();
        for Offer { steps, .. } in &mut offers {
            match refusal {
                // The generator has little randomness, or ignores its seed.
                Refusal::Exhausted(_) if uses > 1 => wishes.may_repeat = false,
                Refusal::Exhausted(_) => steps.retain(|step| step.task != parameters),
                Refusal::Failed(_) | Refusal::TooLarge(_) => {
                    let below = steps.iter().take_while(|it| !is_at_least(&it.task, &parameters));
                    steps.truncate(below.count());
                }
            }
        }
        last_refusal = Some(refusal);
    }
    let cause = last_refusal.map_or("too many have no plan".into(), |it| it.to_string());
    Err(Error::input(format_args!("cannot make the tasks for {}: {cause}", spec.name())))
}

type Drawn = Vec<(u64, CheckedTask)>;

/// A task for each step, or the first parameters that give none.
fn draw_all(
    session: &Session<'_>,
    choice: &Choice<Parameters>,
    proofs: &Proofs,
) -> Result<Result<Drawn, (Parameters, Refusal)>> {
    let unsolvable = proofs.iter().filter(|(_, (outcome, _))| *outcome == Outcome::Unsolvable);
    let mut unwelcome: BTreeSet<_> = unsolvable.map(|(fingerprint, _)| *fingerprint).collect();
    let mut drawn = Vec::new();
    for (_, step) in choice.steps() {
        if session.build.settings.stop.is_requested() {
            return Err(Error::Interrupted);
        }
        let origin = (session.build.options.seed, session.domain.spec().describe(&step.task));
        let is_welcome = |task: &CheckedTask| !unwelcome.contains(&task.fingerprint);
        match draw(session.domain, &step.task, fresh_seeds(&origin), is_welcome)? {
            Ok((seed, task)) => {
                unwelcome.insert(task.fingerprint);
                drawn.push((seed, task));
            }
            Err(refusal) => return Ok(Err((step.task.clone(), refusal))),
        }
    }
    Ok(Ok(drawn))
}

/// Tries to solve the tasks that lack a witness. Returns `None` if one of them has no plan.
fn prove(
    session: &mut Session<'_>,
    choice: &Choice<Parameters>,
    drawn: Drawn,
    proofs: &mut Proofs,
) -> Result<Option<Vec<Member>>> {
    let is_open =
        |task: &CheckedTask| task.witness_cost.is_none() && !proofs.contains_key(&task.fingerprint);
    let open = drawn.iter().filter(|(_, task)| is_open(task)).collect_vec();
    let subjects = open.iter().map(|(seed, task)| Subject::ready(task, *seed)).collect_vec();
    let results = session.try_to_solve(&subjects)?;
    proofs.extend(open.iter().map(|(_, task)| task.fingerprint).zip(results));

    let spec = session.domain.spec();
    let members = choice.steps().into_iter().zip(drawn).map(|((_, step), (seed, task))| {
        let (solvable, upper_bound) = match proofs.get(&task.fingerprint) {
            None => (Solvable::Witness, task.witness_cost),
            Some((Outcome::Solved, cost)) => (Solvable::Planner, *cost),
            Some((Outcome::Unsolvable, _)) => return None,
            Some(_) => (Solvable::Unknown, None),
        };
        let parameters = spec.to_json(&step.task);
        Some(Member { task, parameters, seed, pool_file: None, solvable, upper_bound })
    });
    Ok(members.collect())
}

/// Whether no parameter is smaller than in `floor`, and those without an order are the same.
fn is_at_least(parameters: &Parameters, floor: &Parameters) -> bool {
    parameters.iter().zip(floor.iter()).all(|(value, floor)| {
        value.to_f64().zip(floor.to_f64()).map_or(value == floor, |(value, floor)| value >= floor)
    })
}
