//! The tables of a set's page. In a narrow window each row wraps, with its headings in its cells.

use bdl_formats::set::{Role, Set, Solvable, TaskEntry, describe, letter};
use bdl_runs::Outcome;
use itertools::Itertools;

use super::{
    canvas::HEADROOM,
    plots::fastest,
    text::{Prose, time},
};
use crate::render::Xml;

/// A heading, and the HTML of its cell in a row.
type Column<'a, Row> = (&'a str, &'a dyn Fn(&Row) -> String);

pub(super) fn tasks(set: &Set) -> String {
    let farthest = HEADROOM * set.request.time_limit;
    let forecast = |seconds: f64| match seconds > farthest {
        true => format!("&gt;\u{a0}{}", time(farthest)),
        false => time(seconds),
    };
    let interval = |task: &TaskEntry| {
        let (low, high) = task.state_of_the_art.interval;
        [low, high].map(forecast).into_iter().dedup().join(" to ")
    };
    let has_panel = set.request.planners.len() > 1;
    let has_one_evidence = set.tasks.iter().map(|task| task.solvable).all_equal();
    let origin = |task: &TaskEntry| match &task.pool_file {
        Some(file) => file.display().to_string(),
        None => describe(&task.parameters),
    };
    let is_pool = set.tasks.iter().any(|task| task.pool_file.is_some());
    table(
        &set.tasks,
        &[
            ("Task", &|task| Xml(&task.file).to_string()),
            ("Sequence", &|task| letter(task.sequence).to_string()),
            ("Forecast", &|task| forecast(task.state_of_the_art.seconds)),
            ("80% interval", &interval),
            ("Chance", &|task| format!("{:.0}%", 100.0 * task.state_of_the_art.chance_solved)),
            ("Fastest", &|task| {
                Xml(fastest(set, task).filter(|_| has_panel).unwrap_or_default()).to_string()
            }),
            ("Measured", &|task| measured(task, Role::StateOfTheArt)),
            ("Baseline forecast", &|task| forecast(task.baseline.seconds)),
            ("Baseline measured", &|task| measured(task, Role::Baseline)),
            ("Plan", &|task| if has_one_evidence { "" } else { evidence(task.solvable) }.into()),
            (if is_pool { "File in the pool" } else { "Parameters" }, &|task| {
                Xml(&origin(task)).to_string()
            }),
        ],
    )
}

pub(super) fn generator_failures(set: &Set) -> String {
    table(
        &set.generator_failures,
        &[
            ("Parameters", &|failure| Xml(&describe(&failure.parameters)).to_string()),
            ("Cause", &|failure| Prose(&failure.cause).to_string()),
            ("Seeds", &|failure| failure.seeds.iter().join(", ")),
        ],
    )
}

fn measured(task: &TaskEntry, role: Role) -> String {
    task.measured(role).map_or_else(String::new, |run| match run.outcome {
        Outcome::Solved => time(run.seconds),
        outcome => outcome.to_string().replace('-', "\u{a0}"),
    })
}

fn evidence(solvable: Solvable) -> &'static str {
    match solvable {
        Solvable::Witness => "witness",
        Solvable::Planner => "found",
        Solvable::Spec => "spec's\u{a0}word",
        Solvable::Unknown => "none\u{a0}known",
    }
}

/// Columns that are empty in every row are left out.
fn table<Row>(rows: &[Row], columns: &[Column<'_, Row>]) -> String {
    let is_used = |(_, cell): &&Column<'_, Row>| rows.iter().any(|row| !cell(row).is_empty());
    let columns = columns.iter().filter(is_used).collect_vec();
    let head = columns.iter().map(|(title, _)| format!("<th>{title}")).join("");
    let row = |row| {
        columns
            .iter()
            .map(|(title, cell)| format!("<td data-title=\"{title}\">{}", cell(row)))
            .join("")
    };
    format!(
        "<table>\n<thead><tr>{head}\n<tbody>\n<tr>{}\n</table>",
        rows.iter().map(row).join("\n<tr>")
    )
}
