//! The first runs of a build, and what to say of a planner that fails them.

use bdl_design::{Calibration, FailingPlanner, StartUp, StartUpTask};
use bdl_runs::Outcome;

use super::{
    recorder::Attempt,
    run_task::RunTask,
    session::{Account, Session},
};
use crate::{Error, Result, domain::TaskText};

/// Finds out which planners work on the domain, and how long they take to start.
pub(super) fn measure<'a>(
    session: &mut Session<'a>,
    smallest: &RunTask<'a>,
) -> Result<Calibration> {
    let mut start_up = StartUp::new(&session.setup.brief);
    let runs = session.serve(&mut start_up, Account::Budget, |task| match task {
        StartUpTask::Tiny => RunTask::of(TaskText::tiny().content(), 0, 0.0),
        StartUpTask::Smallest => smallest.clone(),
    })?;
    start_up.finish().or_else(|FailingPlanner(planner)| {
        // A planner that has been mended must be tried again, not replayed.
        session.recorder.journal().restart()?;
        let last = runs.iter().rfind(|it| it.probe.planner == planner);
        Err(failure(&last.expect("each planner has run").attempt))
    })
}

fn failure(Attempt { planner, outcome, cause, .. }: &Attempt) -> Error {
    let cause = cause.as_ref().map(|cause| format!("\n{cause}")).unwrap_or_default();
    let help = match outcome {
        Outcome::Unsupported => "\nhelp: name other planners with --baseline and --planner",
        Outcome::GaveUp => "\nhelp: a planner must write its plan to `{plan}`",
        _ if outcome.hit_a_limit() => "\nhelp: raise --time-limit, --budget or --memory-limit",
        _ => "",
    };
    Error::input(format_args!(
        "the planner `{planner}` fails on the smallest task: {outcome}{cause}{help}"
    ))
}
