//! The tasks that one of two planners solves and the other does not, by name.

use bdl_stats::{Comparison, mean, only_solved_by};
use itertools::Itertools;

use crate::{Cell, Item, Table, view::View, words};

/// A paragraph names so many tasks of each planner.
const MOST_NAMED: usize = 10;

pub(super) fn paragraph(
    Comparison { a, b, won, lost, .. }: &Comparison,
    view: &View<'_>,
) -> Option<String> {
    let sides = [(a, won), (b, lost)].into_iter().filter(|side| !side.1.is_empty());
    let mut sentences = sides.map(|(name, tasks)| {
        let tasks = words::first_of(tasks.iter().map(String::as_str), MOST_NAMED);
        match view.results.is_repeated() {
            true => format!("{name} more often solves {tasks}."),
            false => format!("Only {name} solves {tasks}."),
        }
    });
    let mut text = sentences.join(" ");
    if won.len().max(lost.len()) > MOST_NAMED {
        text += " The table won-and-lost has them all.";
    }
    (!text.is_empty()).then(|| format!("Won and lost: {text}"))
}

pub(crate) fn table(view: &View<'_>, [a, b]: [usize; 2]) -> Option<Item> {
    let results = view.results;
    let mut table = Table::new(["Solved by", "Domain", "Task", "Time (s)", "The other"]);
    for pair @ [winner, loser] in [[a, b], [b, a]] {
        for task in only_solved_by(results, pair) {
            let times = results.repetitions(task, winner).iter().filter_map(|run| run.time);
            let outcomes = results.repetitions(task, loser).iter().map(|run| run.outcome);
            let row = &results.tasks()[task];
            table.push([
                view.heading(winner),
                Cell::label(&results.domains()[row.domain].name),
                Cell::label(&row.name),
                Cell::number(mean(times)).leading_to(view.log(task, winner)),
                Cell::label(outcomes.sorted().dedup().join(", ")).leading_to(view.log(task, loser)),
            ]);
        }
    }
    table.rows.first()?;
    let note = format!(
        "Each task that only one of {} and {} solves{}, of all on which both were run.",
        view.name(a),
        view.name(b),
        view.if_repeated(", or that one solves more often")
    );
    Some(Item::new("Tasks won and lost, by name", note, table.without_empty_columns()))
}
