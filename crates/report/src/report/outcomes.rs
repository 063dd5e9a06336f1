//! How runs ended: counted by cause, and one by one.

use std::{collections::BTreeMap, iter::once};

use bdl_runs::{Contradiction, Outcome, Run};
use bdl_stats::mean;
use itertools::Itertools;

use crate::{Cell, Item, Table, Tone, view::View, words};

pub(super) fn contradictions(all: &[Contradiction]) -> Option<Item> {
    all.first()?;
    let mut table = Table::new(["Planner", "Task", "Claim", "Cost", "Known cost", "Found by"]);
    for it in all {
        let claim = if it.cost.is_some() { "optimal" } else { "unsolvable" };
        let words = [&*it.planner, &it.task, claim].map(Cell::label);
        let finder = Cell::label(it.found_by.as_deref().unwrap_or_default());
        table.push(
            words.into_iter().chain([it.cost, it.known_cost].map(Cell::number)).chain([finder]),
        );
    }
    let note = "Claims that a known plan refutes. The other tables take these runs as they are.";
    Some(Item::new("Contradictions", note, table))
}

pub(super) fn by_cause(view: &View<'_>) -> Option<Item> {
    let results = view.results;
    let mut counts = vec![BTreeMap::new(); view.planners().len()];
    for (task, planner) in results.all_tasks().cartesian_product(view.planners()) {
        for (run, weight) in results.weighted([task], planner) {
            *counts[planner].entry(run.outcome).or_insert(0.0) += weight;
        }
    }
    let causes =
        counts.iter().flat_map(|counts| counts.keys().copied()).sorted().dedup().collect_vec();
    let mut table =
        Table::new(once("Planner".to_owned()).chain(causes.iter().map(Outcome::to_string)));
    for &planner in &view.ranking {
        let cell = |cause| {
            counts[planner]
                .get(cause)
                .map_or(Cell::count(0).tone(Tone::Faint), |&n| Cell::amount(n))
        };
        table.push(once(view.heading(planner)).chain(causes.iter().map(cell)));
    }

    let mut note = format!("Runs by how they ended, on {}.", view.all_tasks());
    note += view.if_repeated(" The repetitions on a task add up to 1.");
    if causes.contains(&Outcome::Unsolved) {
        note += " For those under unsolved, the results give no cause.";
    }
    Some(Item::new("Outcomes", note, table))
}

pub(super) fn raw(view: &View<'_>) -> Option<Item> {
    let results = view.results;
    let mut table = view.by_planner(&["Domain", "Task", "Size", "Best cost"]);
    for (index, task) in results.tasks().iter().enumerate() {
        let row = || view.planners().map(|planner| results.repetitions(index, planner));
        let about = [
            Cell::label(&results.domains()[task.domain].name),
            Cell::label(&task.name),
            Cell::number(task.size),
            Cell::number(row().flatten().filter_map(|run| run.cost).reduce(f64::min)),
        ];
        let linked = |(planner, runs)| cell(runs).leading_to(view.log(index, planner));
        table.push(about.into_iter().chain(row().enumerate().map(linked)));
    }
    let note = "Each run's time in seconds, or how it ended.".to_owned()
        + view.if_repeated(
            " Of repetitions, the geometric mean of those that are solved, and their share.",
        );
    Some(Item::new("Runs", note, table.without_empty_columns()))
}

fn cell(runs: &[Run]) -> Cell {
    let times = || runs.iter().filter_map(|run| run.time);
    let seconds = times().exactly_one().ok().or_else(|| mean(times().map(f64::ln)).map(f64::exp));
    let solved = runs.iter().filter(|run| run.is_solved()).count();
    let cell = match seconds {
        Some(seconds) if solved < runs.len() => Cell::shown_as(
            seconds,
            format!("{} ({solved} of {})", words::number(seconds), runs.len()),
        ),
        Some(seconds) => Cell::number(seconds),
        None => Cell::outcomes(runs),
    };
    match runs.len() {
        1 => cell,
        all => cell.with("{} solved", Cell::count(solved)).with("{} repetitions", Cell::count(all)),
    }
}
