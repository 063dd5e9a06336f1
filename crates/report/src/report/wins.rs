//! Tasks that one planner solves and another does not.

use std::{collections::BTreeMap, iter::once, ops::Range};

use bdl_stats::share_solved;

use crate::{Cell, Item, Table, Tone, view::View};

const WORD: usize = u64::BITS as usize;
const MEAN: &str = " Each is the mean over all pairs of repetitions.";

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
    let note = format!(
        "+n: tasks that the row's planner solves and the column's does not. -m: the reverse. Over {}.{}",
        view.all_tasks(),
        view.if_repeated(MEAN)
    );
    Some(Item::new("Tasks won and lost", note, table))
}

pub(super) fn by_domain(view: &View<'_>, planner: usize) -> Option<Item> {
    let others = || view.planners().filter(|&other| other != planner);
    let table = Table::new(["Domain"]).with_planners(others().map(|other| view.name(other)));
    let mut table = Table { totals: 1, ..table };
    for (name, tasks) in view.domains().chain([("Total", view.results.all_tasks())]) {
        let records = Record::of_all(view, tasks);
        let cells = others().map(|other| records[planner].against(&records[other]));
        table.push(once(Cell::label(name)).chain(cells));
    }
    let note = format!(
        "Tasks gained (+n) and lost (-m) by switching from the column's planner to {}, over {}.{}",
        view.name(planner),
        view.all_tasks(),
        view.if_repeated(MEAN)
    );
    Some(Item::new("Tasks won and lost, by domain", note, table))
}

/// A planner's runs as sets of bits, since all pairs of planners are compared.
struct Record {
    solved: Vec<u64>,
    failed: Vec<u64>,
    /// The other tasks, on which repetitions differ, by their bit and with the share that is solved.
    mixed: BTreeMap<usize, f64>,
}

impl Record {
    fn of_all(view: &View<'_>, tasks: Range<usize>) -> Vec<Self> {
        let record = |planner| {
            let none = vec![0; tasks.len().div_ceil(WORD)];
            let mut record = Self { solved: none.clone(), failed: none, mixed: BTreeMap::new() };
            for (bit, task) in tasks.clone().enumerate() {
                let runs = view.results.repetitions(task, planner);
                match share_solved(runs) {
                    _ if !runs[0].outcome.was_run() => {}
                    1.0 => record.solved[bit / WORD] |= 1 << (bit % WORD),
                    0.0 => record.failed[bit / WORD] |= 1 << (bit % WORD),
                    share => drop(record.mixed.insert(bit, share)),
                }
            }
            record
        };
        view.planners().map(record).collect()
    }

    fn wins_over(&self, other: &Self) -> f64 {
        let has = |bits: &[u64], bit: usize| (bits[bit / WORD] >> (bit % WORD) & 1) as f64;
        let fails =
            |bit| other.mixed.get(&bit).map_or(has(&other.failed, bit), |share| 1.0 - share);
        let clear: u32 =
            self.solved.iter().zip(&other.failed).map(|(a, b)| (a & b).count_ones()).sum();
        let by_luck = self.mixed.iter().map(|(&bit, share)| share * fails(bit));
        let by_others_luck =
            other.mixed.iter().map(|(&bit, share)| has(&self.solved, bit) * (1.0 - share));
        by_luck.chain(by_others_luck).fold(f64::from(clear), |sum, wins| sum + wins)
    }

    fn against(&self, other: &Self) -> Cell {
        let (won, lost) = (self.wins_over(other), other.wins_over(self));
        let tone = match (won, lost) {
            (0.0, 0.0) => Tone::Faint,
            _ if won > lost => Tone::Strong,
            _ => Tone::Plain,
        };
        Cell::balance(won, lost, ["Won against {}", "Lost against {}"]).tone(tone)
    }
}
