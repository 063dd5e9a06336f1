//! The finished tasks of a set: their files, and their entries in `set.json`.

use std::path::PathBuf;

use bdl_design::{Calibration, Choice, Verification};
use bdl_exec::Digest;
use bdl_formats::set::{self, Forecast, NamedValues, Set, Solvable, StoredSpec};
use bdl_scaling::{Estimate, Role};
use itertools::Itertools;

use super::{
    folder::Content,
    run_task::RunTask,
    session::{Account, Session},
};
use crate::{Result, domain::CheckedTask};

/// Forecasts grow exponentially, and JSON has no infinity.
const LARGEST_FIGURE: f64 = 1e30;

/// A task that has its place in a set.
pub(super) struct FinishedTask {
    pub(super) task: CheckedTask,
    pub(super) parameters: NamedValues,
    pub(super) seed: u64,
    pub(super) pool_file: Option<PathBuf>,
    pub(super) solvable: Solvable,
    pub(super) upper_bound: Option<f64>,
}

/// The set that a build has made. The tasks are in the order of [`Choice::steps`].
pub(super) fn describe(
    session: &mut Session<'_>,
    calibration: &Calibration,
    choice: &Choice,
    finished: Vec<FinishedTask>,
) -> Result<Content> {
    session.observer.explain(format_args!("The set:\n  {}", choice.reasons.join("\n  ")));
    let mut measured = vec![Vec::new(); finished.len()];
    if session.setup.options.verify {
        let tasks = finished.iter().map(|it| RunTask::ready(&it.task, it.seed)).collect_vec();
        let (mut verification, results) =
            (Verification::new(choice, calibration), tasks.len() * Role::ALL.len());
        let runs = session
            .serve(&mut verification, Account::Verification(results), |&at| tasks[at].clone())?;
        for run in runs.iter().filter(|run| run.is_decisive).sorted_by_key(|run| run.probe.role) {
            measured[run.probe.task].push(run.attempt.record(run.probe.role));
        }
        session.notes.extend(verification.refutation().map(|refutation| {
            refutation + " A new build that is given this set with `--runs` learns from them."
        }));
    }

    let steps = choice.steps().into_iter().zip(&finished).zip(measured);
    let tasks = steps.map(|(((sequence, step), made), measured)| set::TaskEntry {
        parameters: made.parameters.clone(),
        seed: made.seed,
        pool_file: made.pool_file.clone(),
        size: made.task.size,
        sequence,
        estimated_seconds: rounded(step.estimates[choice.scaled_to].effort),
        baseline: forecast(&step.estimates.baseline),
        state_of_the_art: forecast(&step.estimates.state_of_the_art),
        fastest: step.fastest.map(|planner| session.setup.brief.planners[planner].clone()),
        solvable: made.solvable,
        upper_bound: made.upper_bound,
        measured,
        ..set::TaskEntry::default()
    });
    let sequences = choice.parts.iter().map(|part| set::Sequence {
        description: part.description.clone(),
        penalty: rounded(part.penalty),
    });
    let spec = session.domain.spec();
    let notes = choice.notes(spec, calibration.scale).into_iter().chain(doubtful_pddl(&finished));
    let set = Set {
        format: set::FORMAT,
        domain: spec.name().to_owned(),
        request: session.setup.request.clone(),
        spec: StoredSpec { text: spec.source().text.clone(), folder: None },
        scaled_to: choice.scaled_to,
        planner_seconds: session.spent,
        generator_failures: session.recorder.calls().failures(session.domain),
        notes: notes.chain(session.notes.iter().cloned()).chain(session.mishaps()).collect(),
        sequences: sequences.collect(),
        tasks: tasks.collect(),
        probes: session.probes.clone(),
    };
    Ok(with_files(set, finished.into_iter().map(|made| made.task).collect()))
}

/// A note on tasks that we read, but other planners may not.
fn doubtful_pddl(finished: &[FinishedTask]) -> Option<String> {
    let warnings = finished.iter().filter_map(|made| made.task.warnings.first()).collect_vec();
    let headline = warnings.first()?.lines().next()?.trim_start_matches("warning: ");
    Some(format!(
        "Other planners, such as Fast Downward, may refuse {} of the tasks. In the first, \
         {headline}. `bdl check` shows the place.",
        warnings.len()
    ))
}

/// Names the tasks' files as Lab expects them, and enters names and hashes in the set.
pub(super) fn with_files(mut set: Set, tasks: Vec<CheckedTask>) -> Content {
    let has_one_domain = tasks.iter().map(|it| &it.task.domain).all_equal();
    let digits = tasks.len().to_string().len().max(2);
    let (mut files, mut witnesses) = (Vec::new(), Vec::new());
    for (number, (entry, checked)) in (1..).zip(set.tasks.iter_mut().zip(tasks)) {
        entry.file = format!("p{number:0digits$}.pddl");
        entry.domain_file =
            if has_one_domain { "domain.pddl".into() } else { format!("domain-{}", entry.file) };
        [entry.domain_sha256, entry.sha256] = hashes(&checked);
        files.push((entry.file.clone(), checked.task.problem));
        witnesses.extend(checked.task.witness.map(|it| (format!("p{number:0digits$}.plan"), it)));
        if number == 1 || !has_one_domain {
            files.push((entry.domain_file.clone(), checked.task.domain));
        }
    }
    Content { set, files, witnesses }
}

/// The hashes of a task's domain and problem.
pub(super) fn hashes(checked: &CheckedTask) -> [String; 2] {
    [&checked.task.domain, &checked.task.problem].map(|it| Digest::of_bytes(it.as_bytes()).into())
}

fn forecast(estimate: &Estimate) -> Forecast {
    let (low, high) = estimate.seconds.interval();
    Forecast {
        seconds: rounded(estimate.seconds.median),
        interval: (rounded(low), rounded(high)),
        memory: estimate.memory.map(|memory| rounded(memory.median)),
        chance_solved: format!("{:.3}", estimate.chance_solved)
            .parse()
            .expect("a number was just printed"),
    }
}

/// Four digits, which is more than a forecast can claim.
fn rounded(figure: f64) -> f64 {
    format!("{:.3e}", figure.min(LARGEST_FIGURE)).parse().expect("a number was just printed")
}
