//! What summaries hide: the part that the time limit plays, and runs far slower than their like.

use std::iter::once;

use bdl_runs::{Outcome, Run};
use bdl_stats::{Time, quantile, sorted};
use itertools::Itertools;

use crate::{Cell, Item, Table, table::mark_best, view::View, words};

/// A run is exceptional if it is this many times slower than the median of the next larger tasks.
const EXCEPTIONAL: f64 = 100.0;
const NEIGHBOURS: usize = 5;
const MOST_OUTLIERS: usize = 20;

pub(super) fn cut_off(view: &View<'_>) -> Option<Item> {
    view.has_times().then_some(())?;
    let limits = [1000.0, 100.0, 10.0, 3.0, 1.0].map(|divisor| view.horizon() / divisor);
    let columns = limits.map(|limit| {
        let runs = |planner| view.results.weighted(view.results.all_tasks(), planner);
        let solved =
            |planner| runs(planner).filter(|(run, _)| run.time.is_some_and(|time| time <= limit));
        let mut cells = view
            .planners()
            .map(|planner| Cell::amount(solved(planner).fold(0.0, |sum, run| sum + run.1)))
            .collect_vec();
        mark_best(&mut cells, f64::max);
        cells
    });
    let titles = limits.map(|limit| format!("{} s", words::number(limit)));
    let mut table = Table::new(once("Planner".to_owned()).chain(titles));
    for &planner in &view.ranking {
        table.push(
            once(view.heading(planner)).chain(columns.iter().map(|cells| cells[planner].clone())),
        );
    }
    let mut note = format!(
        "Tasks solved under shorter time limits, of {}. Where the order of the planners changes \
         from column to column, it is a result of the limit.",
        view.all_tasks()
    );
    let times = view.results.all_runs().iter().filter_map(|run| run.time);
    let late = times.filter(|&time| time > view.horizon()).count();
    if late > 0 {
        let runs = words::count(late, "solved run");
        note += &format!(" Other tables also count {runs} that took longer than the limit.");
    }
    Some(Item::new("Effect of the cut-off", note, table))
}

pub(super) fn quantiles(view: &View<'_>) -> Option<Item> {
    view.has_times().then_some(())?;
    let mut table = Table::new([
        "Planner",
        "10%",
        "25%",
        "Median",
        "75%",
        "90%",
        "Solved: median",
        "mean",
        "slowest",
    ]);
    for &planner in &view.ranking {
        let runs = || view.results.weighted(view.results.all_tasks(), planner);
        let [all, solved] = [false, true].map(|only_solved| {
            Spread::of(view, runs().filter(|run| run.0.is_solved() || !only_solved))
        });
        let quantiles = [0.1, 0.25, 0.5, 0.75, 0.9].map(|share| Cell::time(all.quantile(share)));
        let [median, slowest] = [0.5, 1.0].map(|share| Cell::time(solved.quantile(share)));
        let rest = [median, Cell::number(solved.mean()), slowest];
        table.push(once(view.heading(planner)).chain(quantiles).chain(rest));
    }
    let note = format!(
        "The seconds within which a share of a planner's runs on {} found a plan. Runs that hit a limit \
         are the slowest; other failures are left out. A mean far above the median shows a heavy tail.",
        view.all_tasks()
    );
    Some(Item::new("Spread of times", note, table))
}

/// How long it takes to get a plan. A run that hits a limit gets none in the time that it has.
pub(super) struct Spread {
    /// Seconds in rising order, each with its weight. They are infinite where a limit was hit.
    times: Vec<(f64, f64)>,
    weight: f64,
    horizon: f64,
}

impl Spread {
    pub(super) fn of<'a>(view: &View<'_>, runs: impl Iterator<Item = (&'a Run, f64)>) -> Self {
        let hit_a_limit = |run: &Run| run.outcome.hit_a_limit() || run.outcome == Outcome::Unsolved;
        let times = runs.filter_map(|(run, weight)| {
            Some((run.time.or(hit_a_limit(run).then_some(f64::INFINITY))?, weight))
        });
        let times = times.sorted_unstable_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        Self { weight: times.iter().map(|time| time.1).sum(), times, horizon: view.horizon() }
    }

    /// The shortest time that at least a `share` of the runs do not exceed.
    pub(super) fn quantile(&self, share: f64) -> Time {
        const ROUNDING: f64 = 1e-6;
        let mut left = share * self.weight - ROUNDING;
        let reached = self.times.iter().find(|(_, weight)| {
            left -= weight;
            left <= 0.0
        });
        match reached.or(self.times.last()) {
            Some(&(f64::INFINITY, _)) => Time::MoreThan(self.horizon),
            Some(&(seconds, _)) => Time::Exactly(seconds),
            None => Time::Unknown,
        }
    }

    fn mean(&self) -> Option<f64> {
        self.times.iter().map(|(time, weight)| time * weight / self.weight).reduce(|a, b| a + b)
    }
}

pub(super) fn outliers(view: &View<'_>) -> Option<Item> {
    let results = view.results;
    let mut found = Vec::new();
    for (domain, tasks) in view.domains() {
        let sized = tasks.filter_map(|task| Some((results.tasks()[task].size?, task)));
        let by_size =
            sized.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, task)| task).collect_vec();
        for (planner, window) in view.planners().cartesian_product(by_size.windows(NEIGHBOURS + 1))
        {
            let time = |task| view.clock.median(results.repetitions(task, planner));
            let (Time::Exactly(seconds) | Time::MoreThan(seconds)) = time(window[0]) else {
                continue;
            };
            let larger =
                sorted(window[1..].iter().map(|&task| time(task).order().unwrap_or(f64::INFINITY)));
            let usual = quantile(&larger, 0.5);
            if seconds >= EXCEPTIONAL * usual {
                found.push((seconds / usual, planner, domain, window[0], usual));
            }
        }
    }
    found.first()?;
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut table =
        Table::new(["Planner", "Domain", "Task", "Size", "Time (s)", "Larger tasks (s)"]);
    for &(_, planner, domain, task, usual) in found.iter().take(MOST_OUTLIERS) {
        let about = &results.tasks()[task];
        table.push([
            view.heading(planner),
            Cell::label(domain),
            Cell::label(&about.name),
            Cell::number(about.size),
            Cell::time(view.clock.median(results.repetitions(task, planner))),
            Cell::number(usual),
        ]);
    }
    let note = format!(
        "Runs that took at least {EXCEPTIONAL} times the planner's median on the next {NEIGHBOURS} tasks \
         by size: the most extreme {} of {}.",
        table.rows.len(),
        found.len()
    );
    Some(Item::new("Exceptionally hard runs", note, table))
}
