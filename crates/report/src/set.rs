//! The page on a built benchmark set.

use bdl_formats::set::{NamedValues, Role, Run, Set, Solvable, TaskEntry};
use bdl_runs::Outcome;
use bdl_stats::Time;
use itertools::Itertools;

use crate::{
    Axis, Cell, Document, Figure, Guide, Item, Mark, Plot, Series, Table,
    plots::timed_series,
    words::{self, count, number},
};

/// In the order of their styles.
const ROLES: [(Role, &str); 2] =
    [(Role::StateOfTheArt, "state of the art"), (Role::Baseline, "baseline")];
/// Forecasts are drawn up to this multiple of the limit. Beyond it, all are just out of reach.
const HEADROOM: f64 = 1000.0;
const SHORTEST: f64 = 0.001;

/// What a set holds and what it rests on.
pub fn set(set: &Set) -> Document {
    let note = "Lines and their 80% bands are forecasts. Marks are runs on these very tasks, which \
                --verify makes; a hollow one hit a limit.";
    let items = [
        ("difficulty", Some(Item::new("Difficulty", note, difficulty(set)))),
        ("sequences", Some(sequences(set))),
        ("tasks", Some(tasks(set))),
        ("probes", probes(set)),
    ];
    Document {
        title: format!("{}, {} track", set.domain, set.request.track),
        lead: lead(set),
        items: items.into_iter().filter_map(|(name, item)| Some(item?.named(name))).collect(),
        ..Document::default()
    }
}

/// Each task's forecast and measured time, against the limit.
pub fn difficulty(set: &Set) -> Figure {
    let limit = set.request.time_limit;
    let numbered = || (1..).map(f64::from).zip(&set.tasks);
    let mut series = Vec::new();
    for (style, (role, name)) in ROLES.into_iter().enumerate() {
        // Sequences are interleaved or follow each other, and no curve runs from one to the next.
        let curves = numbered().into_group_map_by(|(_, task)| task.sequence);
        for (_, tasks) in curves.into_iter().sorted_by_key(|curve| curve.0) {
            let forecasts = || tasks.iter().map(|&(x, task)| (x, task.forecast(role)));
            let lower = forecasts().map(|(x, forecast)| (x, forecast.interval.0));
            let upper = forecasts().map(|(x, forecast)| (x, forecast.interval.1));
            let medians = forecasts().map(|(x, forecast)| (x, forecast.seconds));
            series.push(Series::new(format!("{name}, forecast"), style, Mark::Line, medians));
            series.push(Series::new("", style, Mark::Band, lower.chain(upper.rev())));
        }
        let measured = numbered().filter_map(|(x, task)| Some((x, time(task.measured(role)?))));
        let [solved, stopped] = timed_series(&format!("{name}, measured"), style, measured);
        series.extend([solved, Series { label: format!("{name}, hit a limit"), ..stopped }]);
    }
    series.retain(|series| !series.points.is_empty());
    let seconds = series.iter().flat_map(|series| &series.points).map(|point| point.1);
    let y = Axis::logarithmic(
        "Time (s)",
        seconds.map(|y| y.max(SHORTEST).min(HEADROOM * limit)).chain([limit]),
    );
    let x = Axis::linear("Task", numbered().map(|(x, _)| x));
    Figure { plots: vec![Plot::new(&set.domain, x, y, series).guide(Guide::Limit(limit))] }
}

fn lead(set: &Set) -> Vec<String> {
    let request = &set.request;
    let [best, baseline] = ROLES.map(|(role, _)| set.expected_coverage(role).round());
    let mut lead = vec![
        format!(
            "{} for a limit of {} s and {} MiB.",
            count(set.tasks.len(), "task"),
            number(request.time_limit),
            request.memory_limit >> 20,
        ),
        format!(
            "The forecast is that the state of the art (the fastest of: {}) solves about {best} and \
             the baseline ({}) about {baseline}. It rests on {} with {} s of planner time (method \
             {}, seed {}).",
            request.planners.join(", "),
            request.baseline,
            count(set.probes.len(), "probe"),
            number(set.planner_seconds),
            request.method,
            request.seed,
        ),
    ];
    lead.extend(set.notes.iter().cloned());
    lead
}

fn sequences(set: &Set) -> Item {
    let mut table = Table::new(["Sequence", "Tasks", "Penalty", "Settings"]);
    for (index, sequence) in set.sequences.iter().enumerate() {
        table.push([
            Cell::count(index + 1),
            Cell::count(set.tasks.iter().filter(|task| task.sequence == index).count()),
            Cell::number(sequence.penalty),
            Cell::label(&sequence.description),
        ]);
    }
    let note = "Each sequence gives tasks of growing size. The penalty says how unevenly their times are \
                expected to grow; 0 is ideal.";
    Item::new("Sequences", note, table)
}

fn tasks(set: &Set) -> Item {
    let mut table = Table::new([
        "Task",
        "Sequence",
        "Size",
        "Baseline forecast",
        "Baseline measured",
        "Best forecast",
        "80% interval",
        "Best measured",
        "Plan from",
        "Parameters",
    ]);
    for task in &set.tasks {
        let (low, high) = task.state_of_the_art.interval;
        table.push([
            Cell::label(&task.file),
            Cell::count(task.sequence + 1),
            Cell::number(task.size),
            Cell::number(task.baseline.seconds),
            measured(task, Role::Baseline),
            Cell::number(task.state_of_the_art.seconds),
            Cell::figure(format!("{} to {}", number(low), number(high))),
            measured(task, Role::StateOfTheArt),
            Cell::label(match task.solvable {
                Solvable::Witness => "generator",
                Solvable::Planner => "planner",
                Solvable::Spec => "spec's word",
                Solvable::Unknown => "none known",
            }),
            Cell::label(parameters(&task.parameters)),
        ]);
    }
    Item::new(
        "Tasks",
        "Times are in seconds. Best is the state of the art.",
        table.without_empty_columns(),
    )
}

fn measured(task: &TaskEntry, role: Role) -> Cell {
    match task.measured(role) {
        Some(run) if run.outcome == Outcome::Solved => Cell::number(run.seconds),
        Some(run) => Cell::figure(run.outcome.to_string()),
        None => Cell::default(),
    }
}

fn parameters(values: &NamedValues) -> String {
    let text =
        |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    values.iter().map(|(name, value)| format!("{name}={}", text(value))).join(" ")
}

fn probes(set: &Set) -> Option<Item> {
    set.probes.first()?;
    let series = ROLES.into_iter().enumerate().flat_map(|(style, (role, name))| {
        let probes = set.probes.iter().filter(|probe| probe.run.role == role);
        timed_series(name, style, probes.map(|probe| (probe.size, time(&probe.run))))
    });
    let series = series.collect_vec();
    let limit = set.request.time_limit;
    let points = || series.iter().flat_map(|series| &series.points);
    let x = Axis::linear("Size", points().map(|point| point.0));
    let y = Axis::logarithmic("Time (s)", points().map(|point| point.1).chain([limit]));
    let note = format!(
        "The {} measured while tuning, on other tasks than the set's. A hollow mark hit a limit there.",
        words::count(set.probes.len(), "run")
    );
    let plot = Plot::new("", x, y, series).guide(Guide::Limit(limit));
    Some(Item::new("Probes", note, Figure::of([plot])?))
}

fn time(run: &Run) -> Time {
    match run.outcome {
        Outcome::Solved => Time::Exactly(run.seconds.max(SHORTEST)),
        outcome if outcome.hit_a_limit() => Time::MoreThan(run.seconds.max(SHORTEST)),
        _ => Time::Unknown,
    }
}
