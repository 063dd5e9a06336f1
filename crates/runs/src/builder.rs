//! Collecting runs, in any order, into a table.

use rustc_hash::FxHashMap;

use crate::{Domain, Outcome, Planner, Results, Run, TaskRow, natural_order};

/// Twenty times the largest experiments that we know of. The table then takes 1.8 GB.
const MOST_CELLS: usize = 20_000_000;
/// Reports compare every planner with every other.
const MOST_PLANNERS: usize = 2_000;

/// A [`Results`] table in the making.
#[derive(Debug, Default)]
pub struct Builder {
    planners: Vec<Planner>,
    planner_by_name: FxHashMap<String, usize>,
    domains: Vec<(String, FxHashMap<String, usize>)>,
    domain_by_name: FxHashMap<String, usize>,
    tasks: Vec<TaskRow>,
    entries: Vec<Entry>,
    /// The most that a run of an added table already stood for.
    repetitions: usize,
}

/// Why some runs do not make a table.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// Taking either run would be a guess.
    #[error(
        "there are two different runs of `{planner}` on `{task}`\n\
         help: tell files apart as in `old=FILE new=FILE`, or number the runs in a `repetition` column"
    )]
    Conflict {
        /// Its name.
        planner: String,
        /// As `domain:problem`.
        task: String,
    },
    /// The table would not fit a laptop's memory, or its report a page.
    #[error(
        "{tasks} tasks by {planners} planners is too large a table: \
         the most is {MOST_PLANNERS} planners and {MOST_CELLS} cells"
    )]
    TooLarge {
        /// Its rows.
        tasks: usize,
        /// Its columns.
        planners: usize,
    },
}

#[derive(Debug)]
struct Entry {
    task: u32,
    planner: u32,
    repetition: u32,
    run: Run,
}

impl Builder {
    /// The planner with this name, and its number for [`Builder::add`].
    pub fn planner(&mut self, name: &str) -> (usize, &mut Planner) {
        let index = intern(&mut self.planner_by_name, &mut self.planners, name, |name| Planner {
            name,
            ..Planner::default()
        });
        (index, &mut self.planners[index])
    }

    /// The task with this name, and its number for [`Builder::add`].
    pub fn task(&mut self, domain: &str, name: &str) -> (usize, &mut TaskRow) {
        let domain = intern(&mut self.domain_by_name, &mut self.domains, domain, |name| {
            (name, FxHashMap::default())
        });
        let index = intern(&mut self.domains[domain].1, &mut self.tasks, name, |name| TaskRow {
            domain,
            name,
            ..TaskRow::default()
        });
        (index, &mut self.tasks[index])
    }

    /// Adds a run. The same run may be added twice, as when two files overlap.
    pub fn add(&mut self, task: usize, planner: usize, repetition: u32, run: Run) {
        self.entries.push(Entry { task: task as u32, planner: planner as u32, repetition, run });
    }

    /// Adds some columns of a table under new names. Columns that get the same name count as
    /// repetitions. Each task goes under the domain and name that `place` gives it, and is left out
    /// if it gets none or if none of the columns has a run on it.
    pub fn add_table(
        &mut self,
        table: &Results,
        columns: &[(usize, String)],
        mut place: impl FnMut(&Domain, &TaskRow) -> Option<(String, String)>,
    ) {
        let mut moves: Vec<(usize, usize, u32)> = Vec::new();
        for (old, name) in columns {
            let (new, planner) = self.planner(name);
            planner.factors.clone_from(&table.planners[*old].factors);
            moves.push((*old, new, moves.iter().filter(|earlier| earlier.1 == new).count() as u32));
        }
        let drops_columns = columns.len() < table.planners.len();
        for (row, old) in table.tasks.iter().enumerate() {
            let is_missing =
                |column: &(usize, _)| table.run(row, column.0).outcome == Outcome::Missing;
            if drops_columns && columns.iter().all(is_missing) {
                continue;
            }
            let Some((domain, name)) = place(&table.domains[old.domain], old) else { continue };
            let (number, task) = self.task(&domain, &name);
            *task =
                TaskRow { domain: task.domain, name, size: old.size.or(task.size), ..old.clone() };
            for &(old, new, repetition) in &moves {
                self.add(number, new, repetition, *table.run(row, old));
            }
        }
        self.repetitions = self.repetitions.max(table.repetitions);
    }

    /// The number of runs added so far.
    pub fn runs(&self) -> usize {
        self.entries.len()
    }

    /// The table. Repetitions of a run are no independent evidence about other tasks, so they
    /// become one cell: the median run, where unsolved is slower than any time.
    pub fn finish(self) -> Result<Results, TableError> {
        let Self { planners, domains: names, tasks, mut entries, mut repetitions, .. } = self;
        if planners.len() > MOST_PLANNERS || tasks.len() * planners.len() > MOST_CELLS {
            return Err(TableError::TooLarge { tasks: tasks.len(), planners: planners.len() });
        }

        let mut sorted: Vec<(usize, TaskRow)> = tasks.into_iter().enumerate().collect();
        sorted.sort_by(|(_, a), (_, b)| match a.domain == b.domain {
            true => natural_order(&a.name, &b.name),
            false => natural_order(&names[a.domain].0, &names[b.domain].0),
        });
        let mut row_of = vec![0; sorted.len()];
        let mut domains: Vec<Domain> = Vec::new();
        let mut tasks = Vec::with_capacity(sorted.len());
        for (row, (number, task)) in sorted.into_iter().enumerate() {
            let name = &names[task.domain].0;
            match domains.last_mut() {
                Some(domain) if domain.name == *name => domain.tasks.end += 1,
                _ => domains.push(Domain { name: name.clone(), tasks: row..row + 1 }),
            }
            row_of[number] = row;
            tasks.push(TaskRow { domain: domains.len() - 1, ..task });
        }

        entries.retain(|entry| entry.run.outcome != Outcome::Missing);
        entries.sort_unstable_by_key(|entry| (entry.planner, entry.task, entry.repetition));
        let key = |entry: &Entry| (entry.planner, entry.task, entry.repetition);
        entries.dedup_by(|a, b| key(a) == key(b) && a.run == b.run);
        let mut runs = vec![Run::new(Outcome::Missing); tasks.len() * planners.len()];
        for cell in entries.chunk_by_mut(|a, b| (a.planner, a.task) == (b.planner, b.task)) {
            let (row, column) = (row_of[cell[0].task as usize], cell[0].planner as usize);
            if cell.windows(2).any(|pair| pair[0].repetition == pair[1].repetition) {
                return Err(TableError::Conflict {
                    planner: planners[column].name.clone(),
                    task: format!("{}:{}", domains[tasks[row].domain].name, tasks[row].name),
                });
            }
            let slowness = |run: &Run| match run.is_solved() {
                true => run.time.unwrap_or(f64::MAX),
                false => f64::INFINITY,
            };
            cell.sort_by(|a, b| slowness(&a.run).total_cmp(&slowness(&b.run)));
            runs[row * planners.len() + column] = cell[cell.len() / 2].run;
            repetitions = repetitions.max(cell.len());
        }
        Ok(Results { planners, domains, tasks, runs, repetitions })
    }
}

/// The index of the item with this name, which is made if it is new.
fn intern<T>(
    by_name: &mut FxHashMap<String, usize>,
    items: &mut Vec<T>,
    name: &str,
    make: impl FnOnce(String) -> T,
) -> usize {
    by_name.get(name).copied().unwrap_or_else(|| {
        by_name.insert(name.to_owned(), items.len());
        items.push(make(name.to_owned()));
        items.len() - 1
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TIME_OUT: Run = Run::new(Outcome::OutOfTime);

    fn table(runs: &[(&str, &str, &str, u32, Run)]) -> Result<Results, TableError> {
        let mut table = Builder::default();
        for &(domain, task, planner, repetition, run) in runs {
            let (task, planner) = (table.task(domain, task).0, table.planner(planner).0);
            table.add(task, planner, repetition, run);
        }
        table.finish()
    }

    #[test]
    fn rows_are_sorted_and_absent_runs_are_missing() {
        let results = table(&[
            ("tpp", "p10", "b", 0, TIME_OUT),
            ("grid", "p1", "a", 0, Run::solved_in(1.0)),
            ("tpp", "p2", "a", 0, Run::solved_in(2.0)),
        ])
        .unwrap();
        let rows: Vec<_> = results.tasks().iter().map(|task| (task.domain, &*task.name)).collect();
        assert_eq!(rows, [(0, "p1"), (1, "p2"), (1, "p10")]);
        assert_eq!(results.domains()[1], Domain { name: "tpp".into(), tasks: 1..3 });
        assert_eq!(results.row(2), [TIME_OUT, Run::new(Outcome::Missing)]);
    }

    #[test]
    fn repetitions_become_their_median() {
        let results = table(&[
            ("d", "p", "a", 0, TIME_OUT),
            ("d", "p", "a", 1, Run::solved_in(1.0)),
            ("d", "p", "a", 2, Run::solved_in(5.0)),
        ])
        .unwrap();
        assert_eq!((results.run(0, 0).time, results.repetitions()), (Some(5.0), 3));
    }

    #[test]
    fn only_different_runs_conflict() {
        let with = |run| table(&[("d", "p", "a", 0, TIME_OUT), ("d", "p", "a", 0, run)]);
        assert_eq!(with(TIME_OUT).unwrap().runs(), [TIME_OUT]);
        assert_eq!(with(Run::new(Outcome::Missing)).unwrap().runs(), [TIME_OUT]);
        assert!(matches!(with(Run::solved_in(1.0)), Err(TableError::Conflict { .. })));
    }

    #[test]
    fn a_cut_off_turns_slow_runs_into_time_outs() {
        let mut results = table(&[
            ("d", "p", "a", 0, Run::solved_in(9.0)),
            ("d", "p", "b", 0, Run::solved_in(2.0)),
        ])
        .unwrap();
        results.cut_off(5.0);
        assert_eq!(*results.run(0, 0), Run { time_limit: Some(5.0), ..TIME_OUT });
        assert_eq!((results.run(0, 1).time, results.time_limit()), (Some(2.0), Some(5.0)));
    }
}
