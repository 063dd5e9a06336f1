//! What an experiment says before and after its runs.

use std::time::Duration;

use bdl::{
    exec::{Accounting, MemoryKind},
    experiment::{Cost, Experiment, Failures, Settings, Summary},
    report::words::count,
    runs::Outcome,
};
use itertools::{Itertools, chain};

use super::units;
use crate::terminal;

/// Longer lists are cut. `properties` has all their entries.
const MOST_SHOWN: usize = 10;

pub(super) fn cost(cost: &Cost, experiment: &Experiment, settings: &Settings) -> String {
    let mut factors =
        vec![count(experiment.tasks.len(), "task"), count(experiment.planners.len(), "planner")];
    factors.extend(
        (experiment.repetitions > 1).then(|| count(experiment.repetitions as usize, "repetition")),
    );
    let size = format!("{} ({})", count(cost.runs, "run"), factors.join(", "));
    if cost.to_make == 0 {
        return format!("{size}, all in the store");
    }
    let kind = match settings.memory_kind {
        MemoryKind::Resident => "",
        MemoryKind::AddressSpace => " of address space",
    };
    let is_budgeted =
        cost.most_cpu_seconds < settings.time_limit.as_secs_f64() * cost.to_make as f64;
    let place = match cost.jobs {
        _ if is_budgeted => ", on those that say most".into(),
        Some(jobs) => {
            let rounds = cost.to_make.div_ceil(jobs.max(1)) as f64;
            format!(
                ", or {} with {}",
                seconds(rounds * settings.time_limit.as_secs_f64()),
                count(jobs, "job")
            )
        }
        None => " on Slurm".into(),
    };
    let notes = notes(cost, experiment).iter().map(|note| format!("\nnote: {note}")).join("");
    format!(
        "{size}, {} to make under {} and {}{kind}\nat most {} of CPU time{place}{notes}",
        cost.to_make,
        units::duration(settings.time_limit),
        units::memory(settings.memory_limit),
        seconds(cost.most_cpu_seconds),
    )
}

/// What to know before the runs are paid for.
fn notes(cost: &Cost, experiment: &Experiment) -> Vec<String> {
    let mut notes = Vec::new();
    if cost.doubtful > 0 {
        notes.push(format!(
            "this includes {} that the machine may have spoiled before\nhelp: --reuse with an \
             outcome keeps such runs",
            count(cost.doubtful, "run")
        ));
    }
    let opaque = experiment.planners.iter().filter(|planner| planner.opaque);
    let opaque = opaque.map(|planner| planner.family()).unique().join(", ");
    if cost.unconfirmed > 0 {
        notes.push(format!(
            "the store has {} of them, but {opaque} may have changed\nhelp: the command needs \
             --reuse or --rerun for that",
            cost.unconfirmed
        ));
    } else if !opaque.is_empty() {
        notes.push(format!(
            "we cannot see all that is called by {opaque}, so we take it to be unchanged until this \
             command has finished, and a later one will ask\n\
             help: with `files` in bdl.toml we can tell"
        ));
    }
    notes
}

/// A row for each planner, and a column for each outcome that occurred.
pub(super) fn table(summary: &Summary) -> String {
    let occurred = summary.planners.iter().flat_map(|planner| planner.outcomes.keys().copied());
    let outcomes = occurred.chain([Outcome::Solved]).sorted().dedup().collect_vec();
    let titles = outcomes.iter().map(Outcome::to_string);
    let header = chain!(["planner".into()], titles, ["CPU time".into()]).collect();
    let rows = summary.planners.iter().map(|planner| {
        let counts = outcomes.iter().map(|it| planner.outcomes.get(it).unwrap_or(&0).to_string());
        chain!([planner.name.clone()], counts, [seconds(planner.cpu_seconds)]).collect()
    });
    terminal::table(chain!([header], rows)) + "\n"
}

pub(super) fn remarks(
    summary: &Summary,
    experiment: &Experiment,
    settings: &Settings,
) -> Vec<String> {
    let mut remarks = shortened(summary.failures.iter().map(failure), "kinds of failure");
    let has_exited =
        |it: &&Failures| it.outcome == Outcome::Crashed && it.cause.starts_with("exited");
    if let Some(Failures { planner, .. }) = summary.failures.iter().find(has_exited) {
        remarks.push(format!(
            "help: if {planner} means something by its exit code, say so in bdl.toml, as in `exit-codes = {{ unsolvable = [1] }}`"
        ));
    }
    let doubtful =
        summary.doubtful.iter().map(|(outcome, runs)| format!("{runs} {outcome}")).join(", ");
    if !doubtful.is_empty() && !settings.detach {
        remarks.push(format!(
            "note: the machine may have spoiled some runs, which a later command makes again: {doubtful}"
        ));
    }
    let outcomes = summary.failures.iter().map(|it| &it.outcome).chain(summary.doubtful.keys());
    let outcomes = outcomes.filter(|it| it.was_run() && **it != Outcome::Solved).sorted().dedup();
    let flags = outcomes.map(|outcome| format!("--rerun {outcome}")).join(" ");
    if !flags.is_empty() {
        remarks.push(format!("help: `{flags}` makes just those runs again"));
    }
    let contradictions = summary.contradictions.iter();
    remarks.extend(shortened(
        contradictions.map(|it| format!("warning: {} on {} {}", it.planner, it.task, it.message)),
        "such contradictions",
    ));
    if summary.cpu_models.len() > 1 {
        remarks.push(format!(
            "warning: times come from different CPUs: {}\nhelp: set `constraint` under [slurm] in bdl.toml",
            summary.cpu_models.iter().join("; ")
        ));
    }
    // The least exact method that was used.
    remarks.extend(summary.accounting.last().map(|accounting| match accounting {
        Accounting::Cgroup => "CPU time was counted by a cgroup, which misses nothing".into(),
        Accounting::ProcessTree => {
            "CPU time was counted without a cgroup, which is exact unless a planner ignores SIGCHLD".into()
        }
    }));
    if let Some(spent) = summary.spent_seconds.filter(|_| summary.missing > 0 && !summary.detached)
    {
        remarks.push(format!(
            "the budget has spent {} and left out {}; `bdl report` estimates the coverage",
            seconds(spent),
            count(summary.missing, "run")
        ));
    } else if summary.missing > 0 && !summary.detached {
        remarks.push(format!(
            "{} missing; the same command tries again",
            count(summary.missing, "run")
        ));
    }
    if summary.missing < summary.runs || !settings.detach {
        remarks.push(format!("results are in {}", experiment.out.join("properties").display()));
    }
    remarks
}

fn failure(failures: &Failures) -> String {
    let Failures { planner, outcome, runs, task, cause, log } = failures;
    let (headline, details) = cause.split_once('\n').unwrap_or((cause, ""));
    let details = details.lines().map(|line| format!("\n  | {line}")).join("");
    let log = log.iter().map(|log| format!("\n  log: {}", log.display())).join("");
    format!(
        "warning: {planner}, {outcome} in {}, first on {task}: {headline}{details}{log}",
        count(*runs, "run")
    )
}

fn shortened(lines: impl ExactSizeIterator<Item = String>, what: &str) -> Vec<String> {
    let more = lines.len().checked_sub(MOST_SHOWN).filter(|&more| more > 0);
    lines.take(MOST_SHOWN).chain(more.map(|more| format!("and {more} more {what}"))).collect()
}

fn seconds(seconds: f64) -> String {
    units::duration(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}
