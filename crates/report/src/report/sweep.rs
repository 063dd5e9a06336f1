//! In a sweep, the share solved and the time against the parameter that was varied.

use bdl_stats::{Time, mean, share_solved};
use itertools::Itertools;

use super::tails::Spread;
use crate::{
    Axis, Cell, Item, Mark, Plot, Series,
    figure::STYLES,
    plots::{first_plots, only_the_best, timed_series},
    table::mark_best,
    view::View,
};

/// One parameter's values in one domain.
struct Sweep<'a> {
    domain: &'a str,
    parameter: &'a str,
    steps: Vec<Step<'a>>,
}

struct Step<'a> {
    value: &'a str,
    tasks: Vec<usize>,
}

pub(super) fn solved(view: &View<'_>) -> Option<Item> {
    let cell = |step: &Step<'_>, planner| {
        let share = step.percent_solved(view, planner);
        share.map(|share| Cell::shown_as(share, format!("{share:.0}"))).unwrap_or_default()
    };
    table(view, "Sweep: share solved", "Percent of the tasks at each value.", f64::max, &cell)
}

pub(super) fn times(view: &View<'_>) -> Option<Item> {
    let note = "Median seconds at each value, where a run that hit a limit is the slowest.";
    let cell = |step: &Step<'_>, planner| Cell::time(step.median(view, planner));
    table(view, "Sweep: time", note, f64::min, &cell)
}

fn table(
    view: &View<'_>,
    title: &str,
    note: &str,
    better: fn(f64, f64) -> f64,
    cell: &dyn Fn(&Step<'_>, usize) -> Cell,
) -> Option<Item> {
    let mut table = view.by_planner(&["Domain", "Parameter", "Value", "Tasks"]);
    for sweep in sweeps(view) {
        for step in &sweep.steps {
            let value = match step.number() {
                Some(number) => Cell::shown_as(number, step.value.to_owned()),
                None => Cell::label(step.value),
            };
            let about = [
                Cell::label(sweep.domain),
                Cell::label(sweep.parameter),
                value,
                Cell::count(step.tasks.len()),
            ];
            let mut cells = view.planners().map(|planner| cell(step, planner)).collect_vec();
            mark_best(&mut cells, better);
            table.push(about.into_iter().chain(cells));
        }
    }
    (!table.rows.is_empty()).then(|| Item::new(title, note, table))
}

pub(super) fn plots(view: &View<'_>) -> Option<Item> {
    let note = format!(
        "The share solved and the median time. A hollow mark is a median that hit a limit.{}",
        only_the_best(STYLES, view.ranking.len())
    );
    let plots = sweeps(view).into_iter().flat_map(|sweep| sweep.plots(view));
    first_plots("Sweep", note, plots)
}

fn sweeps<'a>(view: &View<'a>) -> Vec<Sweep<'a>> {
    let mut sweeps = Vec::new();
    for (domain, tasks) in view.domains() {
        let settings = tasks.filter_map(|task| Some((view.results.tasks()[task].sweep()?, task)));
        let groups = settings.into_group_map().into_iter();
        let steps = groups.map(|((parameter, value), tasks)| (parameter, Step { value, tasks }));
        for (parameter, mut steps) in
            steps.into_group_map().into_iter().sorted_by_key(|sweep| sweep.0)
        {
            steps.sort_by(|a, b| {
                let [x, y] = [a, b].map(|step| step.number().unwrap_or(f64::MAX));
                x.total_cmp(&y).then_with(|| bdl_runs::natural_order(a.value, b.value))
            });
            sweeps.push(Sweep { domain, parameter, steps });
        }
    }
    sweeps
}

impl Sweep<'_> {
    fn plots(&self, view: &View<'_>) -> [Plot; 2] {
        let (places, x) = match self.steps.iter().map(Step::number).collect::<Option<Vec<_>>>() {
            Some(numbers) => (numbers.clone(), Axis::linear(self.parameter, numbers)),
            None => (
                (0..self.steps.len()).map(|place| place as f64).collect(),
                Axis::names(self.parameter, self.steps.iter().map(|step| step.value.to_owned())),
            ),
        };
        let steps = || places.iter().copied().zip(&self.steps);
        let (mut shares, mut times) = (Vec::new(), Vec::new());
        for (style, &planner) in view.ranking.iter().enumerate().take(STYLES) {
            let name = view.name(planner);
            let points =
                steps().filter_map(|(at, step)| Some((at, step.percent_solved(view, planner)?)));
            shares.push(Series::new(name, style, Mark::DottedLine, points));
            let medians = steps().map(|(at, step)| (at, step.median(view, planner)));
            let [measured, bounds] = timed_series(name, style, medians);
            times.extend([Series { mark: Mark::DottedLine, ..measured }, bounds]);
        }
        let seconds = times.iter().flat_map(|series| &series.points).map(|point| point.1);
        let y = Axis::logarithmic(format!("{}, median", view.time_label()), seconds);
        [
            Plot::new(self.domain, x.clone(), Axis::linear("Solved (%)", [0.0, 100.0]), shares),
            Plot::new(self.domain, x, y, times),
        ]
    }
}

impl Step<'_> {
    fn number(&self) -> Option<f64> {
        self.value.parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn percent_solved(&self, view: &View<'_>, planner: usize) -> Option<f64> {
        let cells = self.tasks.iter().map(|&task| view.results.repetitions(task, planner));
        mean(cells.filter(|runs| runs[0].outcome.was_run()).map(|runs| 100.0 * share_solved(runs)))
    }

    fn median(&self, view: &View<'_>, planner: usize) -> Time {
        let runs = view.results.weighted(self.tasks.iter().copied(), planner);
        view.clock.positive(Spread::of(view, runs).quantile(0.5))
    }
}
