//! Keeping `properties` up to date while an experiment runs, so that a report shows what is there.

use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::{Duration, Instant},
};

use bdl_exec::Run;
use bdl_observe::Observer;
use bdl_runs::Forecast;
use bdl_store::Store;

use super::{Summary, folder::Folder, grid::Grid};
use crate::Result;

/// A command that ends sooner writes its results only once.
const SHORTEST_PAUSE: Duration = Duration::from_secs(2);
/// However many runs there are, writing takes no more than one part in so many of the time.
const PAUSE_PER_WRITE: u32 = 50;

/// An experiment's runs and its folder, which a second thread writes to.
pub(super) struct Live<'a>(Mutex<State<'a>>);

struct State<'a> {
    grid: Grid<'a>,
    folder: Folder,
    is_written: bool,
}

impl<'a> Live<'a> {
    pub(super) fn new(grid: Grid<'a>, folder: Folder) -> Self {
        Self(Mutex::new(State { grid, folder, is_written: false }))
    }

    /// Writes the results from time to time during some `work`. That takes a thread, since the work
    /// may wait half an hour for its next run.
    pub(super) fn keep_written<T>(&self, observer: &dyn Observer, work: impl FnOnce() -> T) -> T {
        let (working, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                let mut pause = SHORTEST_PAUSE;
                while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    let started = Instant::now();
                    if let Some(State { grid, folder, is_written }) =
                        Some(&mut *self.lock()).filter(|state| !state.is_written)
                    {
                        // The runs are safe in the store, and the last write reports what still fails.
                        let summary = Summary::new(grid, 0, false);
                        if folder.write_results(grid, &summary, observer).is_err() {
                            return;
                        }
                        *is_written = true;
                        pause = SHORTEST_PAUSE.max(started.elapsed() * PAUSE_PER_WRITE);
                    }
                }
            });
            let _working = working;
            work()
        })
    }

    pub(super) fn with_grid<T>(&self, look: impl FnOnce(&Grid) -> T) -> T {
        look(&self.lock().grid)
    }

    /// Takes a run that has ended, and writes its log and plan.
    pub(super) fn add(&self, index: usize, run: Run, store: &Store) -> Result<()> {
        let State { grid, folder, is_written } = &mut *self.lock();
        (grid.runs[index], *is_written) = (run, false);
        folder.export(&grid.cell(index), store)
    }

    /// Takes the forecast for each planner and task.
    pub(super) fn set_forecasts(&self, by_planner: Vec<Vec<Forecast>>) {
        let State { grid, is_written, .. } = &mut *self.lock();
        let planners = by_planner.len();
        grid.forecasts = (0..grid.runs.len())
            .map(|at| by_planner[at % planners][at / planners].clone())
            .collect();
        *is_written = false;
    }

    pub(super) fn into_parts(self) -> (Grid<'a>, Folder) {
        let State { grid, folder, .. } =
            self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        (grid, folder)
    }

    fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
