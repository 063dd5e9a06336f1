//! Carrying out an experiment: what the store has is reused, and the rest is run.

use std::sync::Arc;

use bdl_exec::{Job, Journal, Lookup, Next, Place, Planner, Runner};
use bdl_observe::Observer;
use bdl_runs::Outcome;
use itertools::Itertools;

use super::{
    Budget, Experiment, Settings, Summary, attempt::has_it_changed, folder::Folder, grid::Grid,
    live::Live, spending::Spending, swept::SweptFiles, trial,
};
use crate::{Error, Result};

/// Far above real use. Keeping track of so many takes about 2 GB.
pub(super) const MOST_RUNS: usize = 2_000_000;

/// What is left to do of an experiment.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Cost {
    /// All of its runs.
    pub runs: usize,
    /// Those that the store does not have.
    pub to_make: usize,
    /// Those of them that are made again, as the machine may have spoiled them.
    pub doubtful: usize,
    /// Those of them that the store has from a planner that may have changed unseen. The experiment
    /// starts only once [`Settings::reuse`] or [`Settings::rerun`] has decided on these.
    pub unconfirmed: usize,
    /// Their CPU time if each reaches its limit.
    pub most_cpu_seconds: f64,
    /// How many are made at a time, unless that is up to Slurm.
    pub jobs: Option<usize>,
}

impl Cost {
    /// The same under a budget.
    #[must_use]
    pub fn within(self, budget: &Budget) -> Self {
        Self { most_cpu_seconds: self.most_cpu_seconds.min(budget.time.as_secs_f64()), ..self }
    }
}

/// An experiment that knows its cost, and has not started a planner yet. Other processes that
/// would do the same work wait until it is run or dropped.
pub struct Prepared<'a> {
    settings: &'a Settings,
    cost: Cost,
    grid: Grid<'a>,
    swept: SweptFiles,
    is_first_submission: bool,
    spending: Option<Spending<'a>>,
    // Fields are dropped in this order, and the journal must outlive the runner.
    runner: Runner,
    folder: Folder,
    journal: Journal,
}

impl Experiment {
    /// What [`Experiment::run`] would cost at most. Nothing is run or written.
    pub fn cost(&self, settings: &Settings) -> Result<Cost> {
        self.check(settings)?;
        Ok(self.preview(settings)?.0)
    }

    /// Makes the runs that the store lacks, and writes all results. It writes them also while it
    /// runs, and when it is interrupted or detaches, with the runs that are not made yet as missing.
    pub fn run(&self, settings: &Settings, observer: &dyn Observer) -> Result<Summary> {
        self.prepare(settings)?.run(observer)
    }

    /// As [`Experiment::prepare`], but it will make only the runs that say most about coverage for
    /// a budget. The others stay missing, and the results have a forecast for each.
    pub fn prepare_within<'a>(
        &'a self,
        budget: &Budget,
        settings: &'a Settings,
    ) -> Result<Prepared<'a>> {
        self.check(settings)?;
        let spending = Spending::new(self, settings, budget.chooser(self, settings)?, budget.time);
        let mut prepared = self.prepare(settings)?;
        prepared.cost = prepared.cost.within(budget);
        Ok(Prepared { spending: Some(spending), ..prepared })
    }

    /// The first half of [`Experiment::run`], for callers that show the cost before the runs.
    pub fn prepare<'a>(&'a self, settings: &'a Settings) -> Result<Prepared<'a>> {
        let swept = self.check(settings)?;
        if self.planners.iter().any(|planner| planner.opaque) {
            let (cost, unconfirmed) = self.preview(settings)?;
            if cost.unconfirmed > 0 {
                let stakes = format!("the store has {} of these runs", cost.unconfirmed);
                return Err(has_it_changed(&unconfirmed, &stakes));
            }
        }
        let (mut journal, is_repeat) =
            settings.take_journal(&self.key(settings), &self.title, &self.planners)?;
        if is_repeat {
            journal.restart()?;
        }
        journal.set_rerun(&settings.rerun)?;
        fs_err::create_dir_all(&self.out)?;
        let folder = Folder::open(&self.out)?;
        let is_first_submission =
            settings.slurm && bdl_slurm::queue(&settings.store, journal.attempt())?.is_none();
        let runner = settings.runner(&journal)?;
        let mut grid = Grid::new(self, settings.limits());
        let unused = recall(&mut grid, |jobs| runner.cache().look_up(jobs))?;
        let cost = cost(&grid, &unused, settings, &settings.place()?);
        if cost.to_make > 0 && journal.is_finished() {
            journal.reopen()?;
        }
        Ok(Prepared {
            settings,
            cost,
            grid,
            swept,
            is_first_submission,
            spending: None,
            runner,
            folder,
            journal,
        })
    }

    /// The cost, and the planners of the unconfirmed runs.
    fn preview(&self, settings: &Settings) -> Result<(Cost, Vec<&Arc<Planner>>)> {
        let (place, mut grid) = (settings.place()?, Grid::new(self, settings.limits()));
        let unused = match settings.preview(&self.key(settings), &self.planners, &place)? {
            Some(cache) => recall(&mut grid, |jobs| cache.preview(jobs))?,
            None => Unused::default(),
        };
        let position = |index: &usize| index / self.repetitions as usize % self.planners.len();
        let planners =
            unused.unconfirmed.iter().map(position).unique().map(|it| &self.planners[it]);
        Ok((cost(&grid, &unused, settings, &place), planners.collect()))
    }

    fn check(&self, settings: &Settings) -> Result<SweptFiles> {
        let runs = self
            .tasks
            .len()
            .saturating_mul(self.planners.len())
            .saturating_mul(self.repetitions as usize);
        if !(1..=MOST_RUNS).contains(&runs) {
            return Err(Error::input(format_args!(
                "an experiment has from 1 to {MOST_RUNS} runs, not {runs}"
            )));
        }
        Folder::check(&self.out, &settings.writer())?;
        SweptFiles::check(&self.out, &self.tasks, &settings.writer())
    }

    /// With the planners, this decides the runs. Names and the output folder do not.
    fn key(&self, settings: &Settings) -> impl serde::Serialize {
        let tasks = self.tasks.iter().flat_map(|task| &task.content);
        let tasks = tasks.map(|task| task.digest()).reduce(|all, task| all.and(task));
        ("experiment", tasks, self.repetitions, settings.limits())
    }
}

/// The cells whose saved runs are not used, though the user has not asked for that.
#[derive(Default)]
struct Unused {
    doubtful: usize,
    unconfirmed: Vec<usize>,
}

fn recall(
    grid: &mut Grid,
    look_up: impl Fn(&[Job]) -> bdl_exec::Result<Vec<Lookup>>,
) -> Result<Unused> {
    /// Enough to make up for taking the store's lock, and few enough not to keep writers waiting.
    const AT_ONCE: usize = 2000;
    let mut unused = Unused::default();
    for start in (0..grid.runs.len()).step_by(AT_ONCE) {
        let indices = start..grid.runs.len().min(start + AT_ONCE);
        let (indices, jobs): (Vec<_>, Vec<_>) =
            indices.filter_map(|index| Some((index, grid.cell(index).job()?))).unzip();
        for (index, lookup) in indices.into_iter().zip(look_up(&jobs)?) {
            match lookup {
                Lookup::Found(run) => grid.runs[index] = run,
                Lookup::Doubtful => unused.doubtful += 1,
                Lookup::Unconfirmed => unused.unconfirmed.push(index),
                Lookup::Nothing => {}
            }
        }
    }
    Ok(unused)
}

fn cost(grid: &Grid, unused: &Unused, settings: &Settings, place: &Place) -> Cost {
    let to_make = grid.runs.iter().filter(|run| run.outcome == Outcome::Missing).count();
    Cost {
        runs: grid.runs.len(),
        to_make,
        doubtful: unused.doubtful,
        unconfirmed: unused.unconfirmed.len(),
        most_cpu_seconds: settings.time_limit.as_secs_f64() * to_make as f64,
        jobs: if let Place::Local { jobs } = place { Some(*jobs) } else { None },
    }
}

impl Prepared<'_> {
    /// What is left to do.
    pub fn cost(&self) -> &Cost {
        &self.cost
    }

    /// The second half of [`Experiment::run`].
    pub fn run(self, observer: &dyn Observer) -> Result<Summary> {
        // Variables are dropped in reverse order.
        let Self {
            mut journal,
            mut folder,
            mut runner,
            settings,
            cost,
            grid,
            swept,
            is_first_submission,
            mut spending,
        } = self;
        if is_first_submission {
            trial::try_planners(&grid, settings)?;
        }

        swept.write()?;
        for cell in grid.cells() {
            folder.export(&cell, runner.cache().store())?;
        }
        let live = Live::new(grid, folder);
        let ending = live.keep_written(&*settings.notify, || match &mut spending {
            Some(spending) => spending.make_runs(&live, &mut runner, &mut journal, observer),
            None => make_runs(&live, &mut runner, &mut journal, observer),
        });
        let (grid, mut folder) = live.into_parts();
        let has_ended = matches!(ending, Ok(Next::Idle));
        drop(runner);
        let summary = Summary {
            spent_seconds: spending.as_ref().map(|it| it.spent),
            ..Summary::new(&grid, cost.runs - cost.to_make, matches!(ending, Ok(Next::Detached)))
        };
        let written = folder.write_results(&grid, &summary, &*settings.notify);
        drop(folder);
        ending.and(written)?;
        // The runs of an unfinished command answer when it goes on, which a doubtful one must not.
        let is_doubtful =
            |run: &bdl_exec::Run| run.outcome != Outcome::Missing && run.is_doubtful();
        if summary.missing == 0
            || has_ended && (spending.is_some() || grid.runs.iter().any(is_doubtful))
        {
            journal.finish()?;
        }
        Ok(summary)
    }
}

/// Returns why there is nothing more to wait for.
fn make_runs(
    live: &Live,
    runner: &mut Runner,
    journal: &mut Journal,
    observer: &dyn Observer,
) -> Result<Next> {
    let mut by_ticket = Vec::new();
    let total = live.with_grid(|grid| {
        for cell in grid.cells().filter(|cell| cell.run.outcome == Outcome::Missing) {
            if let Some(job) = cell.job() {
                runner.submit_uncached(job);
                by_ticket.push(cell.index);
            }
        }
        grid.runs.len() as u64
    });
    let mut done = total - by_ticket.len() as u64;
    let (to_make, mut ended, mut solved) = (by_ticket.len(), 0, 0);
    loop {
        journal.set_progress(done, total)?;
        let finished = match runner.wait()? {
            Next::Finished(finished) => finished,
            ending => return Ok(ending),
        };
        let (index, outcome) = (by_ticket[finished.ticket.0 as usize], finished.run.outcome);
        live.add(index, finished.run, runner.cache().store())?;
        done += u64::from(outcome != Outcome::Missing);
        ended += 1;
        solved += usize::from(outcome == Outcome::Solved);
        let status = format_args!("{ended} of {to_make} runs, {solved} solved");
        observer.advance(f64::from(ended), to_make as f64, status)?;
    }
}
