//! Runs that went wrong, by cause and one by one.

use std::{cmp::Reverse, collections::HashSet};

use bdl_runs::{Contradiction, Details, Outcome};
use itertools::Itertools;

use crate::{Cell, Item, Table, table::Link, view::View, words::count};

/// More rows than these are no overview.
const MOST_CAUSES: usize = 50;
const LONGEST_CAUSE: usize = 200;

struct Failure<'a> {
    task: usize,
    planner: usize,
    outcome: Outcome,
    details: &'a Details,
}

pub(super) fn by_cause(view: &View<'_>, contradictions: &[Contradiction]) -> Option<Item> {
    let failures = failures(view, contradictions);
    failures.first()?;
    let groups = failures.iter().into_group_map_by(|it| (it.outcome, it.kind(), it.planner));
    let groups = groups.into_iter().sorted_by_key(|(key, runs)| (Reverse(runs.len()), key.clone()));
    let mut note = format!(
        "The {} of all {} that have an error other than reaching a limit. Of causes that differ \
         only in long numbers, the first is shown.",
        count(failures.len(), "run"),
        view.results.all_runs().len()
    );
    if groups.len() > MOST_CAUSES {
        note += &format!(" Shown are the {MOST_CAUSES} most frequent of {} causes.", groups.len());
    }
    note += " --only failed-runs lists each with its log.";

    let mut table = Table::new(["Planner", "Outcome", "Runs", "Cause", "Tasks"]);
    for ((outcome, _, planner), runs) in groups.take(MOST_CAUSES) {
        let link = |it: &&Failure<'_>| Link {
            text: view.results.task_name(it.task),
            log: it.details.log.clone(),
        };
        table.push([
            view.heading(planner),
            Cell::label(outcome.to_string()),
            Cell::count(runs.len()),
            Cell::prose(runs[0].cause()),
            Cell::list(runs.iter().map(link).collect()),
        ]);
    }
    Some(Item::new("Errors", note, table.without_empty_columns()))
}

pub(super) fn one_by_one(view: &View<'_>, contradictions: &[Contradiction]) -> Option<Item> {
    let mut table = Table::new(["Planner", "Task", "Outcome", "Cause", "Last words", "Log"]);
    for failure @ Failure { task, planner, outcome, details } in &failures(view, contradictions) {
        let last = details.error.iter().flat_map(|error| error.lines().skip(1)).last();
        let log = details.log.as_ref().map(|log| log.display().to_string());
        table.push([
            view.heading(*planner),
            Cell::label(view.results.task_name(*task)),
            Cell::label(outcome.to_string()),
            Cell::prose(failure.cause()),
            Cell::prose(shortened(last.unwrap_or_default())),
            Cell::label(log.unwrap_or_default()).leading_to(details.log.as_deref()),
        ]);
    }
    table.rows.first()?;
    let note = "Each run that went wrong, with the last line of what is known about that.";
    Some(Item::new("Failed runs", note, table.without_empty_columns()))
}

/// A wrong claim is among a run's errors too, but has a table of its own.
fn failures<'a>(view: &View<'a>, contradictions: &[Contradiction]) -> Vec<Failure<'a>> {
    use Outcome::{Crashed, GeneratorFailed, InvalidPlan, UncheckedPlan, Unsupported};
    let results = view.results;
    let refuted: HashSet<_> =
        contradictions.iter().map(|it| (&*it.planner, it.task.clone())).collect();
    let mut failures = Vec::new();
    for (task, planner) in results.all_tasks().cartesian_product(view.planners()) {
        for run in results.cell(task, planner) {
            let (outcome, details) = (results.all_runs()[run].outcome, results.details(run));
            if matches!(
                outcome,
                Crashed | GeneratorFailed | InvalidPlan | UncheckedPlan | Unsupported
            ) || details.error.is_some()
                && !refuted.contains(&(view.name(planner), view.results.task_name(task)))
            {
                failures.push(Failure { task, planner, outcome, details });
            }
        }
    }
    failures
}

impl<'a> Failure<'a> {
    /// The words of its cause but for times, sizes and addresses. An exit code is shorter than those.
    fn kind(&self) -> Vec<&'a str> {
        let is_fixed = |word: &&str| word.bytes().filter(u8::is_ascii_digit).count() <= 3;
        self.cause().split(' ').filter(is_fixed).collect()
    }

    fn cause(&self) -> &'a str {
        shortened(
            self.details.error.iter().flat_map(|error| error.lines()).next().unwrap_or_default(),
        )
    }
}

fn shortened(line: &str) -> &str {
    line[..line.floor_char_boundary(LONGEST_CAUSE)].trim()
}
