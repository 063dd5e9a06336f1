//! Coverage, scores and means: by domain, and in one summary.

use std::{iter::once, ops::Range};

use bdl_runs::Run;
use bdl_stats::{Score, mean};
use itertools::Itertools;

use crate::{Cell, Item, Table, table::mark_best, view::View, words};

/// A figure that each planner has for any group of tasks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Measure {
    Coverage,
    Normalised,
    Quality,
    Agile,
    Speed,
    Guidance,
    Time,
    Expansions,
    Cost,
}

/// How runs become a measure.
enum Method {
    /// A score, summed over tasks.
    Sum(Score),
    /// A score in percent of the tasks; in total, the mean over domains.
    Percent(Score),
    /// Over the tasks that every planner solves. Zero counts as the given value.
    GeometricMean(fn(&Run) -> Option<f64>, f64),
    /// Likewise over those tasks.
    Total(fn(&Run) -> Option<f64>),
}

/// Every planner's figure for a group of tasks.
struct Row {
    /// The tasks that a complete figure rests on.
    tasks: usize,
    /// The planners that have no figure, because they never state the measure.
    silent: Vec<usize>,
    /// Whether a task that all solve was left out, because a run lacks the measure.
    is_narrowed: bool,
    /// Each figure with the number of tasks that it does rest on.
    figures: Vec<Option<(f64, usize)>>,
}

impl Measure {
    /// The heading in the summary, and the title of the table by domain.
    fn titles(self) -> (&'static str, &'static str) {
        match self {
            Self::Coverage => ("Solved", "Coverage"),
            Self::Normalised => ("Normalised", "Normalised coverage"),
            Self::Quality => ("Quality", "IPC quality score"),
            Self::Agile => ("Agile", "IPC agile score"),
            Self::Speed => ("Speed", "Speed score"),
            Self::Guidance => ("Guidance", "Guidance score"),
            Self::Time => ("Time (s)", "Time"),
            Self::Expansions => ("Expansions", "Expansions"),
            Self::Cost => ("Cost", "Plan cost"),
        }
    }

    fn method(self, view: &View<'_>) -> Method {
        match self {
            Self::Coverage => Method::Sum(Score::Coverage),
            Self::Normalised => Method::Percent(Score::Coverage),
            Self::Quality => Method::Sum(Score::Quality),
            Self::Agile => Method::Sum(Score::Agile),
            Self::Speed => Method::Percent(Score::Speed(view.scoring_limit())),
            Self::Guidance => Method::Percent(Score::Guidance),
            Self::Time => Method::GeometricMean(|run| run.time, view.clock.resolution),
            Self::Expansions => Method::GeometricMean(|run| run.expansions, 1.0),
            Self::Cost => Method::Total(|run| run.cost),
        }
    }

    /// What the files call the measure, if that says more than its usual name.
    fn source<'a>(self, view: &View<'a>) -> Option<&'a str> {
        let names = view.results.measure_names();
        match self {
            Self::Time | Self::Agile | Self::Speed => names.time.as_deref(),
            Self::Expansions | Self::Guidance => names.expansions.as_deref(),
            Self::Cost | Self::Quality => names.cost.as_deref(),
            Self::Coverage | Self::Normalised => None,
        }
    }

    fn note(self, view: &View<'_>, total: &Row) -> String {
        const EQUAL: &str = "The last row weighs all domains equally.";
        let tasks = total.scope(view);
        let note = match self {
            Self::Coverage => "Tasks solved.".to_owned(),
            Self::Normalised => format!("Tasks solved, in percent of the domain. {EQUAL}"),
            Self::Quality => {
                "Each solved task earns the best cost found here over the plan's own.".to_owned()
            }
            Self::Agile => {
                "Each solved task earns 1 up to 1 s, falling with log time to 0 at 300 s."
                    .to_owned()
            }
            Self::Speed => format!(
                "Each solved task earns 100 up to 1 s, falling with log time to 0 at {} s. {EQUAL}",
                words::number(view.scoring_limit())
            ),
            Self::Guidance => format!(
                "Each solved task earns 100 up to 100 expansions, falling with their logarithm to 0 \
                 at a million. {EQUAL}"
            ),
            Self::Time => format!(
                "Geometric mean of the seconds, over {tasks}, which favours planners that start fast."
            ),
            Self::Expansions => format!("Geometric mean, over {tasks}."),
            Self::Cost => format!("Sum, over {tasks}."),
        };
        let source = self.source(view).map(|name| format!(" The measure is `{name}`."));
        note + view.if_repeated(" Each task counts with the mean of its repetitions.")
            + &source.unwrap_or_default()
    }

    /// A row for each domain and one for all, unless no planner has this measure.
    fn rows(self, view: &View<'_>) -> Option<Vec<Row>> {
        let (method, results) = (self.method(view), view.results);
        // A planner that never states the measure has no figure, and does not hold up the others.
        let states = |run: &Run| match method {
            Method::Sum(score) | Method::Percent(score) => score.of(run, 1.0).is_some(),
            Method::GeometricMean(value, _) | Method::Total(value) => value(run).is_some(),
        };
        let solved = |planner| {
            results
                .weighted(results.all_tasks(), planner)
                .map(|run| run.0)
                .filter(|run| run.is_solved())
        };
        let has_it = view
            .planners()
            .map(|p| solved(p).next().is_none() || solved(p).any(states))
            .collect_vec();
        let needs_nothing = matches!(self, Self::Coverage | Self::Normalised);
        if !needs_nothing && !view.planners().any(|planner| solved(planner).any(states)) {
            return None;
        }

        let mut rows =
            view.domains().map(|(_, tasks)| method.row(view, tasks, &has_it)).collect_vec();
        let mut total = method.row(view, results.all_tasks(), &has_it);
        if let Method::Percent(_) = method {
            for (planner, figure) in total.figures.iter_mut().enumerate() {
                let of_domains = rows.iter().filter_map(|row| Some(row.figures[planner]?.0));
                *figure = mean(of_domains).zip(figure.map(|(_, tasks)| tasks));
            }
        }
        rows.push(total);
        Some(rows)
    }

    /// Scripts get the number of tasks beside each figure if it is `counted`.
    fn cells(self, view: &View<'_>, row: &Row, counted: bool) -> Vec<Cell> {
        let method = self.method(view);
        let is_score = matches!(method, Method::Sum(_) | Method::Percent(_));
        let cell = |(value, tasks): (f64, usize)| {
            let text = match self {
                Self::Coverage => words::amount(value),
                _ if is_score => format!("{value:.1}"),
                _ => words::number(value),
            };
            let text = match method {
                _ if tasks == row.tasks => text,
                Method::Percent(_) => format!("{text}% of {tasks}"),
                _ => format!("{text} of {tasks}"),
            };
            let cell = Cell { is_partial: tasks != row.tasks, ..Cell::shown_as(value, text) };
            if counted { cell.with("{} tasks", Cell::count(tasks)) } else { cell }
        };
        let mut cells =
            row.figures.iter().map(|figure| figure.map(cell).unwrap_or_default()).collect_vec();
        mark_best(&mut cells, if is_score { f64::max } else { f64::min });
        cells
    }
}

impl Row {
    fn is_partial(&self) -> bool {
        self.figures.iter().flatten().any(|figure| figure.1 != self.tasks)
    }

    /// The tasks that a mean or a sum over common tasks rests on.
    fn scope(&self, view: &View<'_>) -> String {
        let tasks = words::count(self.tasks, "task");
        let silent = self.silent.iter().map(|&planner| view.name(planner)).collect_vec();
        match (&silent[..], self.is_narrowed) {
            ([], false) => {
                format!("the {tasks} that all solve{}", view.if_repeated(" at least once"))
            }
            ([], true) => format!("the {tasks} on which all have a value"),
            _ => format!("the {tasks} on which all but {} have a value", words::list(&silent)),
        }
    }
}

impl Method {
    fn row(&self, view: &View<'_>, tasks: Range<usize>, has_it: &[bool]) -> Row {
        let (mut sums, mut values) = (vec![(0.0, 0); has_it.len()], Vec::new());
        let (mut counted, mut is_narrowed) = (0, false);
        for task in tasks {
            let row = || view.planners().map(|planner| view.results.repetitions(task, planner));
            let costs = row().flatten().filter_map(|run| run.cost);
            let is_quality = matches!(self, Self::Sum(Score::Quality));
            let best_cost = if is_quality { costs.fold(f64::INFINITY, f64::min) } else { 0.0 };
            let value = |run: &Run| match *self {
                Self::Sum(score) | Self::Percent(score) => score.of(run, best_cost),
                Self::GeometricMean(value, zero) => Some(value(run)?.max(zero).ln()),
                Self::Total(value) => value(run),
            };
            values.clear();
            let needs_all = matches!(self, Self::GeometricMean(..) | Self::Total(_));
            for (runs, &has) in row().zip(has_it) {
                let value = match runs {
                    [run] => value(run),
                    _ => mean(runs.iter().filter_map(value)),
                };
                if value.is_none() && needs_all && has {
                    break;
                }
                values.push(value);
            }
            if values.len() < has_it.len() {
                is_narrowed |= row().all(|runs| runs.iter().any(Run::is_solved));
                continue;
            }
            for (sum, value) in sums.iter_mut().zip(&values) {
                *sum = value.map_or(*sum, |value| (sum.0 + value, sum.1 + 1));
            }
            counted += 1;
        }
        let figure = |(&(sum, tasks), &has): (&(f64, usize), &bool)| {
            let value = match self {
                Self::Sum(_) | Self::Total(_) => sum,
                Self::Percent(_) => 100.0 * sum / tasks as f64,
                Self::GeometricMean(..) => (sum / tasks as f64).exp(),
            };
            (has && tasks > 0).then_some((value, tasks))
        };
        let silent = has_it.iter().positions(|has| !has).collect();
        Row {
            tasks: counted,
            silent,
            is_narrowed,
            figures: sums.iter().zip(has_it).map(figure).collect(),
        }
    }
}

pub(super) fn by_domain(view: &View<'_>, measure: Measure) -> Option<Item> {
    let rows = measure.rows(view)?;
    let counted = rows.iter().any(Row::is_partial);
    let mut table = Table { totals: 1, ..view.by_planner(&["Domain", "Tasks"]) };
    for (name, row) in view.domains().map(|(name, _)| name).chain(["Total"]).zip(&rows) {
        table.push(
            [Cell::label(name), Cell::count(row.tasks)]
                .into_iter()
                .chain(measure.cells(view, row, counted)),
        );
    }
    Some(Item::new(measure.titles().1, measure.note(view, rows.last()?), table))
}

pub(super) fn summary(view: &View<'_>) -> Option<Item> {
    use Measure::*;
    let totals = [Coverage, Normalised, Quality, Agile, Speed, Guidance, Time, Expansions, Cost]
        .into_iter()
        .filter_map(|measure| Some((measure, measure.rows(view)?.pop()?)))
        .collect_vec();
    let columns = totals
        .iter()
        .map(|(measure, row)| measure.cells(view, row, row.is_partial()))
        .collect_vec();
    let mut table =
        Table::new(once("Planner").chain(totals.iter().map(|(measure, _)| measure.titles().0)));
    for &planner in &view.ranking {
        table.push(
            once(view.heading(planner)).chain(columns.iter().map(|cells| cells[planner].clone())),
        );
    }

    let mut note =
        "Normalised coverage and the speed and guidance scores are out of 100 and weigh all \
                    domains equally; the IPC's quality and agile scores are sums over tasks."
            .to_owned();
    let over_common = totals.iter().filter_map(|(measure, row)| match measure {
        Time => Some((row.scope(view), "time (geometric mean)")),
        Expansions => Some((row.scope(view), "expansions (geometric mean)")),
        Cost => Some((row.scope(view), "cost (sum)")),
        _ => None,
    });
    for (tasks, measures) in &over_common.chunk_by(|(tasks, _)| tasks.clone()) {
        let measures = words::list(&measures.map(|(_, name)| name).collect_vec());
        note += &format!(" Over {tasks}: {measures}.");
    }
    for (measure, _) in totals.iter().filter(|it| matches!(it.0, Time | Expansions | Cost)) {
        note.extend(
            measure.source(view).map(|name| format!(" {} is `{name}`.", measure.titles().1)),
        );
    }
    Some(Item::new("Summary", note, table.without_empty_columns()))
}
