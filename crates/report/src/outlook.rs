//! What can be said of an experiment of which a budget has left runs out.

use std::{iter::once, ops::Range};

use bdl_observe::units::seconds;
use bdl_stats::{Estimate, Lead, Outlook, Verdict};
use itertools::Itertools;

use crate::{Cell, Item, Table, view::View, words};

pub(crate) const CAVEAT: &str = "A budget has chosen which runs to make, by the outcomes of others. They are no random \
    sample, so there are no scores, means or tests. `bdl run` goes on from here with a larger --budget, or without one.";

const ENDS: [&str; 2] = ["{} low", "{} high"];

/// What was measured of each planner, and what is forecast.
pub(crate) fn summary(view: &View<'_>) -> Item {
    let results = view.results;
    let mut table = Table::new([
        "Planner",
        "Solved",
        "Failed",
        "Not run",
        "Estimated coverage",
        "90% interval",
        "Seconds for the rest",
    ]);
    let outlooks = view.planners().map(|it| (it, Outlook::new(results, results.all_tasks(), it)));
    for (planner, outlook) in
        outlooks.sorted_by(|a, b| b.1.coverage.value.total_cmp(&a.1.coverage.value))
    {
        let made = results
            .column(results.all_tasks(), planner)
            .filter(|run| run.outcome.was_run())
            .count();
        table.push([
            view.heading(planner),
            Cell::amount(outlook.solved),
            Cell::amount(made as f64 - outlook.solved),
            Cell::count(results.tasks().len() - made),
            Cell::amount(outlook.coverage.value),
            interval(outlook.coverage),
            Cell::number(outlook.seconds_for_all),
        ]);
    }
    let note = format!(
        "Of {}. The first three figures are measured. The others are a forecast: what the planner would solve if all \
         its runs were made, and what making them would take.",
        view.all_tasks()
    );
    Item::new("Measured runs and estimated coverage", note, table)
}

pub(crate) fn by_domain(view: &View<'_>) -> Item {
    let mut table = view.by_planner(&["Domain", "Tasks"]);
    let total = ("Total", view.results.all_tasks());
    for (name, tasks) in view.domains().chain([total]) {
        let cell = |planner| {
            let Estimate { value, low, high } =
                Outlook::new(view.results, tasks.clone(), planner).coverage;
            let [middle, from, to] = [value, low, high].map(words::amount);
            let cell = Cell::shown_as(value, format!("{middle} ({from} to {to})"));
            cell.with(ENDS[0], Cell::amount(low)).with(ENDS[1], Cell::amount(high))
        };
        table.push(
            [Cell::label(name), Cell::count(tasks.len())]
                .into_iter()
                .chain(view.planners().map(cell)),
        );
    }
    table.totals = 1;
    let note =
        format!("A forecast of the tasks solved, with its 90% interval, of {}.", view.all_tasks());
    Item::new("Estimated coverage", note, table)
}

/// Each planner against the next, in order of estimated coverage.
pub(crate) fn order(view: &View<'_>) -> Option<Item> {
    let results = view.results;
    let coverage = view
        .planners()
        .map(|it| Outlook::new(results, results.all_tasks(), it).coverage.value)
        .collect_vec();
    let ranking = view.planners().sorted_by(|&a, &b| coverage[b].total_cmp(&coverage[a]));
    let mut table =
        Table::new(["Planner", "Next", "Solves more", "Probability", "Seconds to be sure"]);
    for (a, b) in ranking.tuple_windows() {
        let lead = Lead::new(results, results.all_tasks(), [a, b]);
        table.push([
            view.heading(a),
            view.heading(b),
            Cell::winner(lead.verdict, [view.name(a), view.name(b)]),
            probability(&lead),
            Cell::number((lead.verdict == Verdict::CannotTell).then_some(lead.seconds_to_be_sure)),
        ]);
    }
    let note =
        "A forecast, over the tasks that both have. The probability is that the first solves more.";
    (!table.rows.is_empty()).then(|| Item::new("Estimated order", note, table))
}

/// The paragraphs that open a comparison.
pub(crate) fn sentences(names @ [a, b]: [&str; 2], lead: &Lead) -> Vec<String> {
    let chance = lead.probability_a_solves_more;
    let (ahead, chance) = if chance >= 0.5 { (a, chance) } else { (b, 1.0 - chance) };
    let chance = words::probability(chance);
    let for_all = seconds(lead.outlooks.iter().map(|it| it.seconds_for_all).sum());
    let (headline, price) = match lead.verdict {
        Verdict::CannotTell => (
            format!(
                "Forecast: we cannot tell yet which solves more. It is {ahead} with probability {chance}."
            ),
            format!(
                "To be sure would take about {} more of planner time, if the difference is as forecast. All runs that \
                 are left would take about {for_all}.",
                seconds(lead.seconds_to_be_sure)
            ),
        ),
        _ => (
            format!("Forecast: {ahead} solves more, with probability {chance}."),
            format!("To measure it would take about {for_all} more of planner time."),
        ),
    };
    let own = names.iter().zip(&lead.outlooks).map(|(name, Outlook { solved, left_out, coverage, .. })| {
        let [solved, value, low, high] = [*solved, coverage.value, coverage.low, coverage.high].map(words::amount);
        format!("{name} is estimated to solve {value} (90% interval {low} to {high}); it has solved {solved}, and was not run on {left_out}.")
    });
    let coverage = once(format!("Of {}:", words::count(lead.tasks, "task"))).chain(own).join(" ");
    vec![headline, coverage, price, CAVEAT.into()]
}

/// Two planners, domain by domain.
pub(crate) fn differences(view: &View<'_>, planners: [usize; 2]) -> Item {
    let mut table =
        Table::new(["Domain", "Tasks", "Estimated difference", "90% interval", "Probability"]);
    let row = |(name, tasks): (&str, Range<usize>)| {
        let lead = Lead::new(view.results, tasks, planners);
        [
            Cell::label(name),
            Cell::count(lead.tasks),
            Cell::amount(lead.difference.value),
            interval(lead.difference),
            probability(&lead),
        ]
    };
    view.domains()
        .chain([("Overall", view.results.all_tasks())])
        .for_each(|domain| table.push(row(domain)));
    table.totals = 1;
    let [a, b] = planners.map(|planner| view.name(planner));
    let note = format!(
        "A forecast of how many more tasks {a} solves than {b}, and the probability that it solves more. Equal coverage counts half."
    );
    Item::new("Estimated difference in coverage", note, table)
}

fn interval(estimate: Estimate) -> Cell {
    Cell::interval(
        format!("{} to {}", words::amount(estimate.low), words::amount(estimate.high)),
        estimate,
        ENDS,
    )
}

fn probability(lead: &Lead) -> Cell {
    Cell::shown_as(
        lead.probability_a_solves_more,
        words::probability(lead.probability_a_solves_more),
    )
}
