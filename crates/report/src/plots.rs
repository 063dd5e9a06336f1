//! The plots of runs: cactus and scaling.

use std::ops::Range;

use bdl_stats::{Time, scaling::Fit};
use itertools::Itertools;

use crate::{Axis, Figure, Item, Mark, Plot, Series, figure::STYLES, view::View, words};

/// More plots than these on one page are no overview.
const MOST_PLOTS: usize = 60;

/// Tasks solved against time, for the first of `planners`.
pub(crate) fn cactus(view: &View<'_>, planners: &[usize]) -> Option<Item> {
    let times = |planner| {
        let runs = view.results.weighted(view.results.all_tasks(), planner);
        let times =
            runs.filter_map(|(run, weight)| Some((view.clock.time(run).measured()?, weight)));
        let mut steps = times.sorted_unstable_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        steps.iter_mut().fold(0.0, |before, step| {
            step.1 += before;
            step.1
        });
        steps
    };
    let shown =
        planners.iter().take(STYLES).map(|&planner| (planner, times(planner))).collect_vec();
    let first = shown.iter().filter_map(|(_, steps)| Some(steps.first()?.0)).reduce(f64::min)?;
    let last = view.horizon().max(view.clock.longest);
    let most = shown.iter().filter_map(|(_, steps)| Some(steps.last()?.1)).reduce(f64::max)?;
    let series = shown.into_iter().enumerate().map(|(style, (planner, steps))| {
        let start = (steps.first().map_or(first, |step| step.0), 0.0);
        let solved = steps.last().map_or(0.0, |step| step.1);
        let points = [start].into_iter().chain(steps).chain([(last, solved)]);
        Series::new(
            format!("{} ({})", view.name(planner), words::amount(solved)),
            style,
            Mark::Steps,
            points,
        )
    });
    let x = Axis::logarithmic(view.time_label(), [first, last]);
    let y = Axis::linear("Tasks solved", [0.0, most.ceil()]);
    let note = format!(
        "How many of the {} each planner solves within a time.{}{}",
        words::count(view.results.tasks().len(), "task"),
        view.if_repeated(" It is the mean over repetitions."),
        only_the_best(STYLES, planners.len())
    );
    Some(Item::new("Cactus plot", note, Figure::of([Plot::new("", x, y, series.collect())])?))
}

/// Time against size in each domain, with the model's curves where `fits` has them.
pub(crate) fn scaling(view: &View<'_>, planners: &[usize], fits: &[Option<&Fit>]) -> Option<Item> {
    // More would hide each other.
    const MOST_PLANNERS: usize = 4;
    let shown = &planners[..planners.len().min(MOST_PLANNERS)];
    let plots = view.domains().enumerate().filter_map(|(index, (name, tasks))| {
        scaling_plot(view, name, tasks, shown, fits.get(index).copied().flatten())
    });
    let mut note =
        "Each run's time by the size of its task. A hollow mark is a run that ran out of time."
            .to_owned();
    note += &only_the_best(MOST_PLANNERS, planners.len());
    if fits.iter().any(Option::is_some) {
        note += " Lines are the model's typical times, not measurements.";
    }
    first_plots("Scaling", note, plots)
}

/// A figure of as many plots as a page can show, if there is any.
pub(crate) fn first_plots(
    title: &str,
    mut note: String,
    mut plots: impl Iterator<Item = Plot>,
) -> Option<Item> {
    let figure = Figure::of(plots.by_ref().take(MOST_PLOTS))?;
    if plots.next().is_some() {
        note += &format!(" Shown are the first {MOST_PLOTS} plots; --domain chooses others.");
    }
    Some(Item::new(title, note, figure))
}

fn scaling_plot(
    view: &View<'_>,
    title: &str,
    tasks: Range<usize>,
    planners: &[usize],
    fit: Option<&Fit>,
) -> Option<Plot> {
    let sized = || tasks.clone().filter_map(|task| Some((task, view.results.tasks()[task].size?)));
    if sized().map(|(_, size)| size).all_equal() {
        return None;
    }
    let mut series = Vec::new();
    for (style, &planner) in planners.iter().enumerate() {
        let [mut dots, mut bounds] = timed_series(view.name(planner), style, []);
        for (task, size) in sized() {
            for time in
                view.results.repetitions(task, planner).iter().map(|run| view.clock.time(run))
            {
                let caption = || view.caption(task, &[(planner, time.measured())], planner);
                match time {
                    Time::Exactly(seconds) => dots.push((size, seconds), caption()),
                    Time::MoreThan(limit) => bounds.push((size, limit), caption()),
                    Time::Unknown => {}
                }
            }
        }
        series.extend([dots, bounds]);
    }
    let points = || series.iter().flat_map(|series| &series.points);
    points().next()?;
    let swept = sized().map(|(task, size)| {
        view.results.tasks()[task]
            .sweep()
            .filter(|sweep| sweep.1.parse() == Ok(size))
            .map(|sweep| sweep.0)
    });
    let label =
        swept.dedup().exactly_one().ok().flatten().or(view.results.measure_names().size.as_deref());
    let x = Axis::linear(label.unwrap_or("Size"), sized().map(|(_, size)| size));
    let y = Axis::logarithmic(view.time_label(), points().map(|point| point.1));
    for (planner, fit) in (0..2).cartesian_product(fit) {
        const PIECES: u32 = 40;
        let (from, to) = fit.sizes;
        let sizes =
            (0..=PIECES).map(|piece| from + (to - from) * f64::from(piece) / f64::from(PIECES));
        let curve = sizes.map(|size| (size, fit.seconds(planner, size)));
        series.push(Series::new("", planner, Mark::Line, curve));
    }
    Some(Plot::new(title, x, y, series))
}

/// Filled marks for the times that were measured, and hollow ones for bounds.
pub(crate) fn timed_series(
    label: &str,
    style: usize,
    times: impl IntoIterator<Item = (f64, Time)>,
) -> [Series; 2] {
    let mut dots = Series::new(label, style, Mark::Dots, []);
    let mut bounds = Series::new("", style, Mark::Bounds, []);
    for (x, time) in times {
        match time {
            Time::Exactly(seconds) => dots.points.push((x, seconds)),
            Time::MoreThan(limit) => bounds.points.push((x, limit)),
            Time::Unknown => {}
        }
    }
    [dots, bounds]
}

pub(crate) fn only_the_best(shown: usize, all: usize) -> String {
    if all <= shown {
        return String::new();
    }
    format!(" Shown are the {shown} planners that solve most; --planner chooses others.")
}
