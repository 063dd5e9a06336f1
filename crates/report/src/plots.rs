//! The plots of runs: cactus, scatter and scaling.

use std::ops::Range;

use bdl_runs::Run;
use bdl_stats::{Time, paired_runs, scaling::Fit, sorted};
use itertools::Itertools;

use crate::{Axis, Figure, Guide, Item, Mark, Plot, Series, figure::STYLES, view::View, words};

/// More plots than these on one page are no overview.
const MOST_PLOTS: usize = 60;
const TIME: &str = "Time (s)";

/// Tasks solved against time, for the first of `planners`.
pub(crate) fn cactus(view: &View<'_>, planners: &[usize]) -> Option<Item> {
    let times = |planner| {
        let runs = view.results.column(view.results.all_tasks(), planner);
        sorted(runs.filter_map(|run| view.clock.time(run).measured()))
    };
    let shown =
        planners.iter().take(STYLES).map(|&planner| (planner, times(planner))).collect_vec();
    let first = shown.iter().filter_map(|(_, times)| times.first().copied()).reduce(f64::min)?;
    let last = view.horizon().max(view.clock.longest);
    let most = shown.iter().map(|(_, times)| times.len()).max()?;
    let series = shown.into_iter().enumerate().map(|(style, (planner, times))| {
        let start = (times.first().copied().unwrap_or(first), 0.0);
        let steps = times.iter().enumerate().map(|(before, &time)| (time, (before + 1) as f64));
        let points = [start].into_iter().chain(steps).chain([(last, times.len() as f64)]);
        Series::new(format!("{} ({})", view.name(planner), times.len()), style, Mark::Steps, points)
    });
    let (x, y) =
        (Axis::logarithmic(TIME, [first, last]), Axis::linear("Tasks solved", [0.0, most as f64]));
    let note = format!(
        "How many of the {} each planner solves within a time.{}",
        words::count(view.results.tasks().len(), "task"),
        only_the_best(STYLES, planners.len())
    );
    Some(Item::new("Cactus plot", note, Figure::of([Plot::new("", x, y, series.collect())])?))
}

/// One planner's runs against another's: time, and cost and expansions where they say something.
pub(crate) fn scatter(view: &View<'_>, pair: [usize; 2]) -> Option<Item> {
    let runs = || paired_runs(view.results, view.results.all_tasks(), pair).map(|(_, runs)| runs);
    let plot = |title: &str, measured: Vec<(f64, f64)>, bounded: Vec<(f64, f64)>| {
        let values = || measured.iter().chain(&bounded).flat_map(|&(a, b)| [a, b]);
        values().next()?;
        let [x, y] = pair.map(|planner| Axis::logarithmic(view.name(planner), values()));
        let mut series = vec![
            Series::new("both solve it", 0, Mark::Dots, measured),
            Series::new("one hit a limit", 1, Mark::Bounds, bounded),
        ];
        series.retain(|series| !series.points.is_empty());
        Some(Plot::new(title, x, y, series).guide(Guide::Diagonal))
    };
    let (mut measured, mut bounded) = (Vec::new(), Vec::new());
    for times in runs().map(|runs| runs.map(|run| view.clock.time(run))) {
        match times {
            [Time::Exactly(a), Time::Exactly(b)] => measured.push((a, b)),
            [Time::Exactly(a), Time::MoreThan(b)] | [Time::MoreThan(a), Time::Exactly(b)] => {
                bounded.push((a, b));
            }
            _ => {}
        }
    }
    let note = format!(
        "A mark for each task. Above the diagonal, {} needs less. Both solve {}, and in {} one of \
         them hit a limit, which is where it is drawn. Values of 0 are drawn as small ones.",
        view.name(pair[0]),
        words::count(measured.len(), "task"),
        bounded.len(),
    );
    let other = |title, measure: fn(&Run) -> Option<f64>| {
        let positive = |run| measure(run).map(|value| if value > 0.0 { value } else { 0.5 });
        let points = runs().filter_map(|[a, b]| positive(a).zip(positive(b))).collect_vec();
        points.iter().any(|(a, b)| a != b).then(|| plot(title, points, Vec::new()))?
    };
    let plots = [
        plot(TIME, measured, bounded),
        other("Plan cost", |run| run.cost),
        other("Expansions", |run| run.expansions),
    ];
    Some(Item::new("Scatter plot", note, Figure::of(plots.into_iter().flatten())?))
}

/// Time against size in each domain, with the model's curves where `fits` has them.
pub(crate) fn scaling(view: &View<'_>, planners: &[usize], fits: &[Option<&Fit>]) -> Option<Item> {
    // As many as there are symbols.
    const MOST_PLANNERS: usize = 4;
    let shown = &planners[..planners.len().min(MOST_PLANNERS)];
    let plots = view.domains().enumerate().filter_map(|(index, (name, tasks))| {
        scaling_plot(view, name, tasks, shown, fits.get(index).copied().flatten())
    });
    let mut note =
        "Each run's time by the size of its task. A hollow mark is a run that hit a limit."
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
        let time = |task| view.clock.time(view.results.run(task, planner));
        let times = sized().map(|(task, size)| (size, time(task)));
        series.extend(timed_series(view.name(planner), style, times));
    }
    let points = || series.iter().flat_map(|series| &series.points);
    points().next()?;
    let x = Axis::linear("Size", sized().map(|(_, size)| size));
    let y = Axis::logarithmic(TIME, points().map(|point| point.1));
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
