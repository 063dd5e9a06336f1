//! Tasks that one planner solves and another does not.

use std::{iter::once, ops::Range};

use bdl_runs::Run;
use itertools::Itertools;

use crate::{Cell, Item, Table, Tone, view::View, words};

pub(super) fn matrix(view: &View<'_>) -> Option<Item> {
    view.ranking.get(1)?;
    let records = Record::of_all(view, view.results.all_tasks());
    let mut table =
        Table::new(["Planner"]).with_planners(view.ranking.iter().map(|&p| view.name(p)));
    for &row in &view.ranking {
        let cell = |&column: &usize| match column == row {
            true => Cell::default(),
            false => records[row].against(&records[column]),
        };
        table.push(once(view.heading(row)).chain(view.ranking.iter().map(cell)));
    }
    let note =
        "+n: tasks that the row's planner solves and the column's does not. -m: the reverse.";
    Some(Item::new("Tasks won and lost", note, table))
}

pub(super) fn by_domain(view: &View<'_>, planner: usize) -> Option<Item> {
    let others = || view.planners().filter(|&other| other != planner);
    let table = Table::new(["Domain"]).with_planners(others().map(|other| view.name(other)));
    let mut table = Table { has_total: true, ..table };
    for (name, tasks) in view.domains().chain([("Total", view.results.all_tasks())]) {
        let records = Record::of_all(view, tasks);
        let cells = others().map(|other| records[planner].against(&records[other]));
        table.push(once(Cell::label(name)).chain(cells));
    }
    let note = format!(
        "Tasks gained (+n) and lost (-m) by switching from the column's planner to {}.",
        view.name(planner)
    );
    Some(Item::new("Tasks won and lost, by domain", note, table))
}

/// A planner's runs as sets of bits, since all pairs of planners are compared.
struct Record {
    solved: Vec<u64>,
    failed: Vec<u64>,
}

impl Record {
    fn of_all(view: &View<'_>, tasks: Range<usize>) -> Vec<Self> {
        let bits = |planner, is_set: fn(&Run) -> bool| {
            let words = view.results.column(tasks.clone(), planner).chunks(u64::BITS as usize);
            words
                .into_iter()
                .map(|runs| runs.fold(0, |word, run| word << 1 | u64::from(is_set(run))))
                .collect()
        };
        let failed = |run: &Run| run.outcome.was_run() && !run.is_solved();
        view.planners()
            .map(|p| Self { solved: bits(p, Run::is_solved), failed: bits(p, failed) })
            .collect()
    }

    fn wins_over(&self, other: &Self) -> usize {
        self.solved.iter().zip(&other.failed).map(|(a, b)| (a & b).count_ones() as usize).sum()
    }

    fn against(&self, other: &Self) -> Cell {
        let (won, lost) = (self.wins_over(other), other.wins_over(self));
        let tone = match (won, lost) {
            (0, 0) => Tone::Faint,
            _ if won > lost => Tone::Strong,
            _ => Tone::Plain,
        };
        Cell::figure(words::balance(won, lost)).tone(tone)
    }
}
