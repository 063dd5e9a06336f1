//! Attributes by domain, by task, and in one summary.

use std::iter::once;

use bdl_stats::{Aggregate, Better, Figures, Over};
use itertools::Itertools;

use super::measure::{Measure, STANDARD};
use crate::{Cell, Item, Table, table::mark_best, view::View, words};

/// Lab's last row, for an aggregate in which it differs from the total.
const DOMAINS_ALIKE: &str = "Domains alike";

/// `is_chosen` says that the user has asked for it, so that it has a table by task of its own.
pub(crate) fn by_domain(view: &View<'_>, measure: &Measure, is_chosen: bool) -> Item {
    use Aggregate::{GeometricMean, Mean, Median};
    let (attribute, rules) = (&measure.attribute, measure.attribute.rules);
    let (domains, total) = attribute.by_domain(view.results);
    let differs = domains.len() > 1 && matches!(rules.aggregate, Mean | GeometricMean | Median);
    let alike = (is_chosen && differs).then(|| attribute.over_domains(&domains, &total));

    let has_own_tasks = is_chosen || rules.over != Over::All && measure.name() != "time";
    let opens = if has_own_tasks { format!("{}-tasks", measure.name()) } else { "runs".into() };
    let totals = 1 + usize::from(alike.is_some());
    let mut table = Table { totals, opens: Some(opens), ..view.by_planner(&["Domain", "Tasks"]) };
    let counted = domains.iter().chain([&total]).any(is_partial);
    let rows = view.domains().map(|(name, _)| name).zip(&domains);
    for (name, figures) in
        rows.chain(alike.iter().map(|it| (DOMAINS_ALIKE, it))).chain([("Total", &total)])
    {
        let about = [Cell::label(name), Cell::count(figures.tasks)];
        table.push(about.into_iter().chain(cells(measure, figures, counted)));
    }

    let how = aggregate_name(rules.aggregate);
    let zeros =
        attribute.values().filter(|&it| it == 0.0 && rules.aggregate == GeometricMean).count();
    let sentences = [
        Some(measure.description.clone()),
        Some(format!("{}, over {}.", words::capitalised(how), scope(view, measure, &total))),
        (rules.aggregate == Aggregate::Percent)
            .then(|| "The last row weighs all domains equally.".into()),
        alike.map(|_| format!("\"{DOMAINS_ALIKE}\" is the {how} of the rows above, as in Lab.")),
        (zeros > 0).then(|| {
            format!("0 counts as {} in {}.", words::number(rules.zero), words::count(zeros, "run"))
        }),
        (attribute.unfinished > 0).then(|| {
            let runs = words::count(attribute.unfinished, "run");
            format!("The values of {runs} that did not finish are left out.")
        }),
        Some(view.if_repeated("Each task counts with the mean of its repetitions.").into()),
        measure.source.as_ref().map(|source| format!("The measure is `{source}`.")),
    ];
    let note = sentences.into_iter().flatten().filter(|it| !it.is_empty()).join(" ");
    Item::new(&measure.title, note, table)
}

pub(crate) fn by_task(view: &View<'_>, measure: &Measure) -> Item {
    let results = view.results;
    let mut table = view.by_planner(&["Domain", "Task"]);
    for (index, task) in results.tasks().iter().enumerate() {
        let cell = |planner| {
            let runs = results.repetitions(index, planner);
            let cell = match measure.attribute.value(results, index, planner) {
                // A single value keeps the digits that a sum of scores can spare.
                Some(value) => Cell::number(value),
                None if runs.iter().all(|run| run.is_solved()) => Cell::default(),
                None => Cell::outcomes(runs),
            };
            cell.leading_to(view.log(index, planner))
        };
        let mut cells = view.planners().map(cell).collect_vec();
        mark(&mut cells, measure.attribute.rules.better);
        let about = [&results.domains()[task.domain].name, &task.name].map(Cell::label);
        table.push(about.into_iter().chain(cells));
    }
    let note = format!(
        "Each run's value on {}, or how it ended.{}",
        view.all_tasks(),
        view.if_repeated(" Of repetitions, the mean of those that have a value.")
    );
    Item::new(format!("{}, by task", measure.title), note, table)
}

pub(crate) fn summary(view: &View<'_>, measures: &[&Measure]) -> Item {
    let totals =
        measures.iter().map(|it| (*it, it.attribute.by_domain(view.results).1)).collect_vec();
    let columns =
        totals.iter().map(|(it, total)| cells(it, total, is_partial(total))).collect_vec();
    let mut table = Table::new(once("Planner").chain(measures.iter().map(|it| &*it.heading)));
    for &planner in &view.ranking {
        table.push(
            once(view.heading(planner)).chain(columns.iter().map(|cells| cells[planner].clone())),
        );
    }

    let mut note = format!(
        "Coverage and scores rest on {}. Normalised coverage and the speed and guidance scores \
         are out of 100 and weigh all domains equally; the IPC's quality and agile scores are sums.",
        view.all_tasks()
    );
    let is_score =
        |it: &Measure| it.attribute.rules.over == Over::All && STANDARD.contains(&it.name());
    let others = || totals.iter().filter(|(measure, _)| !is_score(measure));
    for (tasks, group) in &others().chunk_by(|(measure, total)| scope(view, measure, total)) {
        let names = group.map(|(it, _)| {
            format!("{} ({})", it.name(), aggregate_name(it.attribute.rules.aggregate))
        });
        note += &format!(" Over {tasks}: {}.", words::list(&names.collect_vec()));
    }
    for (Measure { title, source, .. }, _) in others() {
        note.extend(source.iter().map(|source| format!(" {title} is `{source}`.")));
    }
    Item::new("Summary", note, table.without_empty_columns())
}

/// Scripts get the number of tasks beside each figure if it is `counted`.
fn cells(measure: &Measure, figures: &Figures, counted: bool) -> Vec<Cell> {
    let rules = measure.attribute.rules;
    let cell = |(value, tasks): (f64, usize)| {
        let text = match (measure.text(value), rules.aggregate) {
            (text, _) if tasks == figures.tasks => text,
            (text, Aggregate::Percent) => format!("{text}% of {tasks}"),
            (text, _) => format!("{text} of {tasks}"),
        };
        let cell = Cell { is_partial: tasks != figures.tasks, ..Cell::shown_as(value, text) };
        if counted { cell.with("{} tasks", Cell::count(tasks)) } else { cell }
    };
    let cells = figures.by_planner.iter().map(|figure| figure.map(cell).unwrap_or_default());
    let mut cells = cells.collect_vec();
    mark(&mut cells, rules.better);
    cells
}

fn mark(cells: &mut [Cell], better: Better) {
    match better {
        Better::Lower => mark_best(cells, f64::min),
        Better::Higher => mark_best(cells, f64::max),
        Better::Neither => {}
    }
}

fn is_partial(figures: &Figures) -> bool {
    figures.by_planner.iter().flatten().any(|figure| figure.1 != figures.tasks)
}

/// The tasks that a total rests on.
fn scope(view: &View<'_>, measure: &Measure, total: &Figures) -> String {
    let tasks = words::count(total.tasks, "task");
    let silent = measure.attribute.silent.iter().map(|&planner| view.name(planner)).collect_vec();
    match &silent[..] {
        _ if measure.attribute.rules.over == Over::All => format!("all {tasks}"),
        [] if total.are_those_solved => {
            format!("the {tasks} that all solve{}", view.if_repeated(" at least once"))
        }
        [] => format!("the {tasks} on which all have a value"),
        _ => format!("the {tasks} on which all but {} have a value", words::list(&silent)),
    }
}

fn aggregate_name(aggregate: Aggregate) -> &'static str {
    match aggregate {
        Aggregate::Sum => "sum",
        Aggregate::Mean => "mean",
        Aggregate::GeometricMean => "geometric mean",
        Aggregate::Median => "median",
        Aggregate::Min => "minimum",
        Aggregate::Max => "maximum",
        Aggregate::Percent => "mean in percent",
    }
}
