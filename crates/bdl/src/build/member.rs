//! The finished tasks of a set: their files, and their entries in `set.json`.

use std::path::PathBuf;

use bdl_exec::Digest;
use bdl_formats::set::{self, Forecast, NamedValues, Set, Solvable, StoredSpec};
use bdl_scaling::Estimate;
use itertools::Itertools;

use super::{choose::Choice, folder::Content, session::Session, subject::Subject};
use crate::{Result, domain::CheckedTask};

/// Forecasts grow exponentially, and JSON has no infinity.
const LARGEST_FIGURE: f64 = 1e30;

/// A task that has its place in a set.
pub(super) struct Member {
    pub(super) task: CheckedTask,
    pub(super) parameters: NamedValues,
    pub(super) seed: u64,
    pub(super) pool_file: Option<PathBuf>,
    pub(super) solvable: Solvable,
    pub(super) upper_bound: Option<f64>,
}

/// The set that a build has made. The members are in the order of [`Choice::steps`].
pub(super) fn describe<K>(
    session: &mut Session<'_>,
    choice: &Choice<K>,
    members: Vec<Member>,
) -> Result<Content> {
    let mut measured = Vec::new();
    if session.build.options.verify {
        let subjects = members.iter().map(|it| Subject::ready(&it.task, it.seed)).collect_vec();
        measured = session.verify(&subjects)?;
    }
    measured.resize(members.len(), Vec::new());

    let steps = choice.steps().into_iter().zip(&members).zip(measured);
    let tasks = steps.map(|(((sequence, step), member), measured)| set::Task {
        parameters: member.parameters.clone(),
        seed: member.seed,
        pool_file: member.pool_file.clone(),
        size: member.task.size,
        sequence,
        estimated_seconds: rounded(step.estimates[choice.scaled_to].effort),
        baseline: forecast(&step.estimates.baseline),
        state_of_the_art: forecast(&step.estimates.state_of_the_art),
        solvable: member.solvable,
        upper_bound: member.upper_bound,
        measured,
        ..set::Task::default()
    });
    let sequences = choice.parts.iter().map(|part| set::Sequence {
        description: part.description.clone(),
        penalty: rounded(part.penalty),
    });
    let spec = session.domain.spec();
    let notes = choice.notes(spec, session.scale()).into_iter();
    let set = Set {
        format: set::FORMAT,
        domain: spec.name().to_owned(),
        request: session.build.request.clone(),
        spec: StoredSpec { text: spec.source().text.clone(), folder: None },
        scaled_to: choice.scaled_to,
        planner_seconds: (session.spent * 1e6).round() / 1e6,
        notes: notes.chain(session.notes.iter().cloned()).chain(session.mishaps()).collect(),
        sequences: sequences.collect(),
        tasks: tasks.collect(),
        probes: session.probes.clone(),
    };
    Ok(with_files(set, members.into_iter().map(|member| member.task).collect()))
}

/// Names the tasks' files as Lab expects them, and enters names and hashes in the set.
pub(super) fn with_files(mut set: Set, tasks: Vec<CheckedTask>) -> Content {
    let has_one_domain = tasks.iter().map(|it| &it.task.domain).all_equal();
    let digits = tasks.len().to_string().len().max(2);
    let mut files = Vec::new();
    for (number, (entry, checked)) in (1..).zip(set.tasks.iter_mut().zip(tasks)) {
        entry.file = format!("p{number:0digits$}.pddl");
        entry.domain_file =
            if has_one_domain { "domain.pddl".into() } else { format!("domain-{}", entry.file) };
        [entry.domain_sha256, entry.sha256] = hashes(&checked);
        files.push((entry.file.clone(), checked.task.problem));
        if number == 1 || !has_one_domain {
            files.push((entry.domain_file.clone(), checked.task.domain));
        }
    }
    Content { set, files }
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
        chance_solved: (estimate.chance_solved * 1e3).round() / 1e3,
    }
}

/// Four digits, which is more than a forecast can claim.
fn rounded(figure: f64) -> f64 {
    format!("{:.3e}", figure.min(LARGEST_FIGURE)).parse().expect("a number was just printed")
}
