//! The table of verdicts on two planners, with a row for each domain.

use std::iter::once;

use bdl_runs::Outcome;
use bdl_stats::{Comparison, Coverage, Duel, Estimate, Scaling, Verdict, scaling::Obstacle};

use crate::{Cell, Item, Table, view::View, words};

const OVERALL: &str = "Overall";

/// A domain's name, or [`OVERALL`], and what was found there.
type Row<'a> = (&'a str, &'a Duel, Option<&'a Scaling>);

pub(super) fn of_comparison(comparison: &Comparison) -> Item {
    let has_sizes = comparison.overall.scaling.obstacle != Some(Obstacle::NoSizes);
    let rows = comparison.domains.iter().chain([&comparison.overall]).map(|finding| {
        let name = finding.domain.as_deref().unwrap_or(OVERALL);
        (name, &finding.duel, has_sizes.then_some(&finding.scaling))
    });
    table([&comparison.a, &comparison.b], rows.collect())
}

/// Without the verdict on scaling, whose model takes far longer than all the rest of a report.
pub(crate) fn of_pair(view: &View<'_>, pair: [usize; 2]) -> Option<Item> {
    let overall = Duel::new(view.results, &view.clock, view.results.all_tasks(), pair);
    (overall.tasks > 0).then_some(())?;
    let duels = Duel::by_domain(view.results, &view.clock, pair);
    let names = view.domains().map(|(name, _)| name).chain([OVERALL]);
    let rows = names.zip(duels.iter().chain([&overall])).map(|(name, duel)| (name, duel, None));
    let [a, b] = pair.map(|planner| view.name(planner));
    let Item { note, body, .. } = table([a, b], rows.collect());
    Some(Item::new(format!("Verdicts on {a} and {b}"), note, body))
}

/// How the planner that solves fewer tasks most often fails on those, if the results say.
pub(crate) fn main_cause(coverage: &Coverage) -> Option<Outcome> {
    let losses = match coverage.verdict {
        Verdict::A => &coverage.losses_b,
        Verdict::B => &coverage.losses_a,
        Verdict::CannotTell => return None,
    };
    let (&cause, _) = losses.iter().max_by(|a, b| a.1.total_cmp(b.1))?;
    (cause != Outcome::Unsolved).then_some(cause)
}

/// The last row is for all domains, and is left out if there is only one.
fn table(names: [&str; 2], mut rows: Vec<Row<'_>>) -> Item {
    let ([a, b], key) = words::short_names(names);
    let rounded_interval =
        |it: Estimate, titles| Cell::interval(words::interval(it.map(f64::round)), it, titles);
    let winner = |verdict| Cell::winner(verdict, [a, b]);
    let mut table = Table::new([
        "Domain",
        "Tasks",
        "Solves more",
        "Won/lost",
        "95% interval",
        "Faster",
        "Factor",
        "95% interval",
        "Scales better",
        "Lead (%)",
        "95% interval",
        "Lost by",
    ]);
    table.totals = usize::from(rows.len() > 2);
    if table.totals == 0 {
        rows.pop();
    }
    for &(name, duel, scaling) in &rows {
        let net = duel.coverage.difference.map(|share| share * duel.tasks as f64);
        let about = [
            Cell::label(name),
            Cell::count(duel.tasks),
            winner(duel.coverage.verdict),
            Cell::balance(duel.coverage.only_a, duel.coverage.only_b, ["Won", "Lost"]),
            rounded_interval(net, ["Gain low", "Gain high"]),
        ];
        let speed = once(winner(duel.speed.verdict))
            .chain(Cell::ratio(duel.speed.ratio, ["Factor low", "Factor high"]));
        let lead = scaling.and_then(|scaling| scaling.relative_lead);
        let lead = lead.map(|lead| lead.map(|share| 100.0 * share));
        let growth = [
            scaling.map(|scaling| winner(scaling.verdict)).unwrap_or_default(),
            lead.map(|lead| Cell::shown_as(lead.value, words::number(lead.value.round())))
                .unwrap_or_default(),
            lead.map(|lead| rounded_interval(lead, ["Lead low", "Lead high"])).unwrap_or_default(),
        ];
        let cause = main_cause(&duel.coverage).map(|cause| Cell::label(cause.to_string()));
        table.push(about.into_iter().chain(speed).chain(growth).chain([cause.unwrap_or_default()]));
    }
    let mut note = format!(
        "{key}Won/lost: tasks solved only by {a} and only by {b}, with an interval for the net gain. \
         Factor: how many times as long {b} takes."
    );
    if rows.iter().any(|(.., scaling)| scaling.is_some_and(|it| it.relative_lead.is_some())) {
        note +=
            &format!(" Lead: the growth rate of {b} less that of {a}, in percent of their mean.");
    }
    if rows.iter().any(|(_, duel, _)| main_cause(&duel.coverage).is_some()) {
        note += " Lost by: how the planner that solves fewer most often fails on the tasks that it loses.";
    }
    if table.totals > 0 {
        note += " Verdicts allow for the number of domains (Holm); intervals do not.";
    }
    Item::new("Verdicts", note, table.without_empty_columns())
}
