//! The first runs of a build: does each planner work here, and how long does it take to start?

use std::sync::Arc;

use bdl_exec::{Planner, TaskContent};
use bdl_formats::set::Request;
use bdl_runs::Outcome;
use bdl_scaling::{PerRole, Role, TimeScale};

use super::{
    recorder::{Attempt, Order, Recorder},
    subject::Subject,
};
use crate::{Error, Result};

const TINY_DOMAIN: &str = "(define (domain lamp) (:requirements :strips) (:predicates (off) (on))
  (:action switch :parameters () :precondition (off) :effect (and (on) (not (off)))))\n";
const TINY_PROBLEM: &str = "(define (problem dark) (:domain lamp) (:init (off)) (:goal (on)))\n";

/// A domain's smallest task may need real search, so its time counts as start-up only up to this
/// many times that of a task with one action.
const MOST_TINY_TASKS: f64 = 2.0;

/// What the first runs have shown.
pub(super) struct StartUp {
    pub(super) seconds: PerRole<f64>,
    /// Those that can handle the domain.
    pub(super) planners: PerRole<Vec<Arc<Planner>>>,
    pub(super) notes: Vec<String>,
    pub(super) charge: f64,
}

/// Runs each planner on a task with one action, and on the domain's smallest task.
pub(super) fn measure<'a>(
    recorder: &mut Recorder<'a>,
    planners: &PerRole<Vec<Arc<Planner>>>,
    smallest: &Subject<'a>,
    request: &Request,
) -> Result<StartUp> {
    let all: Vec<_> = Role::ALL
        .into_iter()
        .flat_map(|role| planners[role].iter().map(move |planner| (role, planner)))
        .collect();
    let mut run_all = |subject: &Subject<'a>, limit: &dyn Fn(usize) -> f64| {
        for (id, (index, &(_, planner))) in (0..).zip(all.iter().enumerate()) {
            let (planner, subject) = (planner.clone(), subject.clone());
            recorder.order(Order { id, planner, subject, limit: limit(index) });
        }
        let mut ended = Vec::new();
        while let Some(result) = recorder.next()? {
            ended.push(result);
        }
        ended.sort_by_key(|(id, _)| *id);
        Result::<Vec<Attempt>>::Ok(ended.into_iter().map(|(_, attempt)| attempt).collect())
    };
    let limit = request.time_limit.min(request.budget / (2 * all.len()) as f64);
    let task = TaskContent::from_text(TINY_DOMAIN, TINY_PROBLEM);
    let on_tiny = run_all(&Subject::of(task, 0, 0.0), &|_| limit)?;
    let cut_off = TimeScale::new(request.time_limit, PerRole::default()).cut_off();
    let patience = |index: usize| limit.min(cut_off + MOST_TINY_TASKS * on_tiny[index].seconds);
    let on_smallest = run_all(smallest, &patience)?;

    let mut start_up = StartUp {
        seconds: PerRole::from_fn(|_| f64::INFINITY),
        planners: PerRole::default(),
        notes: Vec::new(),
        charge: on_tiny.iter().chain(&on_smallest).map(|attempt| attempt.charge).sum(),
    };
    for (index, &(role, planner)) in all.iter().enumerate() {
        let (tiny, smallest) = (&on_tiny[index], &on_smallest[index]);
        let mut rivals = all.iter().zip(&on_smallest).filter(|((other, _), _)| *other == role);
        if smallest.outcome == Outcome::Unsupported && rivals.any(|(_, it)| it.is_solved()) {
            start_up.notes.push(format!("`{}` cannot handle this domain.", planner.name));
            continue;
        }
        // A planner that has been mended must be tried again, not replayed.
        let seconds = start_up_time(tiny, smallest).or_else(|error| {
            recorder.journal().restart()?;
            recorder.journal().finish()?;
            Err(error)
        })?;
        start_up.seconds[role] = start_up.seconds[role].min(seconds);
        start_up.planners[role].push(planner.clone());
    }
    Ok(start_up)
}

fn start_up_time(tiny: &Attempt, smallest: &Attempt) -> Result<f64> {
    let is_to_blame = !smallest.outcome.hit_a_limit()
        && !matches!(smallest.outcome, Outcome::Unsolvable | Outcome::GaveUp);
    match (tiny.is_solved(), smallest.is_solved()) {
        (true, true) => Ok(smallest.seconds.min(MOST_TINY_TASKS * tiny.seconds)),
        (false, true) => Ok(smallest.seconds),
        (true, false) if !is_to_blame => Ok(tiny.seconds),
        _ => {
            let Attempt { planner, outcome, cause, .. } = smallest;
            let cause = cause.as_ref().map(|cause| format!("\n{cause}")).unwrap_or_default();
            let help = match outcome {
                Outcome::Unsupported => "\nhelp: name other planners with --baseline and --planner",
                Outcome::GaveUp => "\nhelp: a planner must write its plan to `{plan}`",
                _ if outcome.hit_a_limit() => {
                    "\nhelp: raise --time-limit, --budget or --memory-limit"
                }
                _ => "",
            };
            Err(Error::input(format_args!(
                "the planner `{planner}` fails on the smallest task: {outcome}{cause}{help}"
            )))
        }
    }
}
