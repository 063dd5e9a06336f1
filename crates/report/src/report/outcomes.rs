//! How runs ended: counted by cause, and one by one.

use std::iter::once;

use bdl_runs::{Outcome, Run};
use itertools::Itertools;

use crate::{Cell, Item, Table, Tone, view::View, words};

pub(super) fn by_cause(view: &View<'_>) -> Option<Item> {
    let results = view.results;
    let outcomes = |planner| results.column(results.all_tasks(), planner).map(|run| run.outcome);
    let counts = view.planners().map(|planner| outcomes(planner).counts()).collect_vec();
    let causes =
        counts.iter().flat_map(|counts| counts.keys().copied()).sorted().dedup().collect_vec();
    let mut table =
        Table::new(once("Planner".to_owned()).chain(causes.iter().map(Outcome::to_string)));
    for &planner in &view.ranking {
        let cell = |cause| {
            counts[planner].get(cause).map_or(Cell::count(0).tone(Tone::Faint), |&n| Cell::count(n))
        };
        table.push(once(view.heading(planner)).chain(causes.iter().map(cell)));
    }

    let mut note = "Runs by how they ended.".to_owned();
    if causes.contains(&Outcome::Unsolved) {
        note += " For those under unsolved, the results give no cause.";
    }
    let rows = results.all_tasks().map(|task| results.row(task));
    let solved = rows.filter(|row| row.iter().any(Run::is_solved)).flatten();
    let wrong_claims = solved.filter(|run| run.outcome == Outcome::Unsolvable).count();
    if wrong_claims > 0 {
        let runs = words::count(wrong_claims, "run");
        note += &format!(" Wrong: {runs} called a task unsolvable that another planner solves.");
    }
    Some(Item::new("Outcomes", note, table))
}

pub(super) fn raw(view: &View<'_>) -> Option<Item> {
    let results = view.results;
    let mut table = view.by_planner(&["Domain", "Task", "Size", "Best cost"]);
    for (index, task) in results.tasks().iter().enumerate() {
        let row = results.row(index);
        let about = [
            Cell::label(&results.domains()[task.domain].name),
            Cell::label(&task.name),
            Cell::number(task.size),
            Cell::number(row.iter().filter_map(|run| run.cost).reduce(f64::min)),
        ];
        let cell = |run: &Run| match run.time {
            Some(seconds) => Cell::number(seconds),
            None => Cell::figure(run.outcome.to_string()).tone(Tone::Faint),
        };
        table.push(about.into_iter().chain(row.iter().map(cell)));
    }
    Some(Item::new(
        "Runs",
        "Each run's time in seconds, or how it ended.",
        table.without_empty_columns(),
    ))
}
