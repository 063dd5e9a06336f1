//! Collecting runs, in any order, into a table.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{
    Details, Domain, MeasureNames, Outcome, Planner, Results, Run, TaskRow, canonical,
    natural_order,
};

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
    /// What the files call the measures.
    pub measure_names: MeasureNames,
}

/// Why some runs do not make a table.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// Taking either run would be a guess.
    #[error(
        "there are two different runs of `{planner}` on `{task}`\n\
         help: tell files apart as in `old=FILE new=FILE`, or name the column that numbers \
         the runs with --column repetition=NAME"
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
    details: Option<Arc<Details>>,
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
        let (task, planner) = (task as u32, planner as u32);
        self.entries.push(Entry { task, planner, repetition, run, details: None });
    }

    /// Adds details to the run that was added last.
    pub fn describe(&mut self, details: Details) {
        if let Some(entry) = self.entries.last_mut().filter(|_| details != *Details::NONE) {
            entry.details = Some(Arc::new(details));
        }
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
        let mut moves = Vec::new();
        for (old, name) in columns {
            let (new, planner) = self.planner(name);
            planner.factors.clone_from(&table.planners[*old].factors);
            planner.memory_limits.extend(&table.planners[*old].memory_limits);
            table.planners[*old].versions.iter().for_each(|it| planner.add_version(it.clone()));
            moves.push((*old, new));
        }
        let mut repetitions = vec![0; self.planners.len()];
        let drops_columns = columns.len() < table.planners.len();
        for (row, old) in table.tasks.iter().enumerate() {
            let is_missing = |&(column, _): &(usize, _)| {
                table.run(row, column).outcome == Outcome::Missing
                    && table.forecast(row, column).is_none()
            };
            if drops_columns && columns.iter().all(is_missing) {
                continue;
            }
            let Some((domain, name)) = place(&table.domains[old.domain], old) else { continue };
            let (number, task) = self.task(&domain, &name);
            *task =
                TaskRow { domain: task.domain, name, size: old.size.or(task.size), ..old.clone() };
            repetitions.fill(0);
            for &(old, new) in &moves {
                for index in table.cell(row, old) {
                    self.entries.push(Entry {
                        task: number as u32,
                        planner: new as u32,
                        repetition: repetitions[new],
                        run: table.all_runs()[index],
                        details: table.details.get(index).cloned().flatten(),
                    });
                    repetitions[new] += 1;
                }
            }
        }
        self.measure_names.clone_from(&table.measure_names);
    }

    /// The number of runs added so far.
    pub fn runs(&self) -> usize {
        self.entries.len()
    }

    /// The table.
    pub fn finish(self) -> Result<Results, TableError> {
        let Self { planners, domains: names, tasks, mut entries, measure_names, .. } = self;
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

        let mut left_out: Vec<Entry> =
            entries.extract_if(.., |entry| entry.run.outcome == Outcome::Missing).collect();
        left_out.retain(|entry| entry.details.as_ref().is_some_and(|it| it.forecast.is_some()));
        let cell_of =
            |entry: &Entry| row_of[entry.task as usize] * planners.len() + entry.planner as usize;
        let key = |entry: &Entry| (entry.planner, entry.task, entry.repetition);
        entries.sort_unstable_by_key(key);
        entries.dedup_by(|a, b| key(a) == key(b) && a.run == b.run);
        if let Some([entry, _]) = entries.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])) {
            let task = &tasks[row_of[entry.task as usize]];
            return Err(TableError::Conflict {
                planner: planners[entry.planner as usize].name.clone(),
                task: format!("{}:{}", domains[task.domain].name, task.name),
            });
        }

        let mut runs = vec![Run::new(Outcome::Missing); tasks.len() * planners.len()];
        let has_details = entries.iter().any(|entry| entry.details.is_some());
        let mut details = vec![None; if has_details { runs.len() } else { 0 }];
        for entry in &entries {
            runs[cell_of(entry)] = entry.run;
            if has_details {
                details[cell_of(entry)].clone_from(&entry.details);
            }
            if entry.run.is_solved() {
                let task = &mut tasks[row_of[entry.task as usize]];
                task.solvable = true;
                task.upper_bound =
                    task.upper_bound.into_iter().chain(entry.run.cost).reduce(f64::min);
            }
        }
        let (mut repeated, mut starts) = (Vec::new(), Vec::new());
        if entries.windows(2).any(|pair| cell_of(&pair[0]) == cell_of(&pair[1])) {
            entries.sort_unstable_by_key(|entry| (cell_of(entry), entry.repetition));
            let mut made = entries.iter().filter(|entry| entry.run.outcome.was_run()).peekable();
            details.clear();
            for (cell, &run) in runs.iter().enumerate() {
                let start = repeated.len();
                starts.push(start as u32);
                while let Some(entry) = made.next_if(|entry| cell_of(entry) == cell) {
                    details.resize(repeated.len(), None);
                    details.push(entry.details.clone());
                    repeated.push(entry.run);
                }
                repeated.extend((repeated.len() == start).then_some(run));
            }
            starts.push(repeated.len() as u32);
        }

        let width = planners.len();
        let mut results = Results {
            planners,
            domains,
            tasks,
            runs,
            repeated,
            starts,
            details,
            measure_names,
            is_budgeted: false,
        };
        for entry in left_out {
            let at = results.cell(row_of[entry.task as usize], entry.planner as usize).start;
            // Another file may have the run by now.
            if results.all_runs()[at].outcome == Outcome::Missing {
                results.details.resize(results.details.len().max(at + 1), None);
                (results.details[at], results.is_budgeted) = (entry.details, true);
            }
        }
        for cell in 0..results.starts.len().saturating_sub(1) {
            let drawn = results.drawn(cell / width, cell % width).next().copied();
            results.runs[cell] = drawn.expect("a cell has a run");
        }
        Ok(results)
    }
}

/// The index of the item with this name, which is made if it is new. It keeps its first spelling.
fn intern<T>(
    by_name: &mut FxHashMap<String, usize>,
    items: &mut Vec<T>,
    name: &str,
    make: impl FnOnce(String) -> T,
) -> usize {
    let key = canonical(name);
    by_name.get(&*key).copied().unwrap_or_else(|| {
        by_name.insert(key.into_owned(), items.len());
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
    fn all_repetitions_are_kept_and_each_is_drawn_as_often() {
        let (mut builder, runs) = (Builder::default(), [TIME_OUT, Run::solved_in(1.0)]);
        let planner = builder.planner("a").0;
        for number in 0..1000 {
            let task = builder.task("d", &format!("p{number}")).0;
            (0..2).for_each(|repetition| {
                builder.add(task, planner, repetition, runs[repetition as usize])
            });
        }
        let results = builder.finish().unwrap();
        assert_eq!(results.repetitions(7, 0), runs);
        let solved =
            |step| results.runs().iter().step_by(step).filter(|run| run.is_solved()).count();
        assert!((450..550).contains(&solved(1)) && (215..285).contains(&solved(2)));

        let mut copy = Builder::default();
        copy.add_table(&results, &[(0, "a".into())], |domain, task| {
            Some((domain.name.clone(), task.name.clone()))
        });
        assert_eq!(copy.finish().unwrap(), results);
    }

    #[test]
    fn names_that_differ_only_in_their_unicode_form_are_one() {
        let results = table(&[
            ("caf\u{e9}", "p1", "\u{e9}", 0, TIME_OUT),
            ("cafe\u{301}", "p2", "e\u{301}", 0, TIME_OUT),
        ])
        .unwrap();
        assert_eq!((results.domains().len(), results.planners().len()), (1, 1));
        assert_eq!(results.planner("e\u{301}"), Some(0));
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
