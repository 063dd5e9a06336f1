//! The comparison of two planners: verdicts first, then the tests behind them.

mod sentences;
pub(crate) mod verdicts;
pub(crate) mod won;

use std::iter::once;

use bdl_runs::Results;
use bdl_stats::{
    Comparison, Finding, SIGNIFICANCE,
    scaling::{Growth, Obstacle},
};
use itertools::Itertools;

use crate::{
    Cell, Contents,
    Detail::{Brief, Full},
    Document, Item, Measure, NoSuchItem, Table, Tone, attributes,
    document::{Part, borrowed},
    outlook, plots, versions,
    view::View,
    words,
};

/// In the order of `Tests::all`: each test's name, and what it is blind to.
const TESTS: [(&str, &str); 6] = [
    ("Sign", "magnitudes and scaling"),
    ("Rank-sum", "magnitudes, scaling and which task is which"),
    ("Signed-rank", "scaling, and magnitudes beyond their order"),
    ("Paired t", "scaling and time-outs; a few long runs decide it"),
    ("Paired t of logs", "scaling and time-outs"),
    ("McNemar", "all times; it needs failures"),
];

/// Puts into words and pictures how the two `planners` of a table compare. `measures` are the
/// attributes that were asked for.
pub fn comparison(
    results: &Results,
    planners: [usize; 2],
    comparison: &Comparison,
    measures: &[Measure],
    contents: &Contents,
) -> Result<Document, NoSuchItem> {
    let view = &View::new(results);
    let fits =
        comparison.domains.iter().map(|finding| finding.scaling.model.as_ref()).collect_vec();
    let chosen =
        measures.iter().flat_map(|it| attributes::parts(view, it, Some(planners), [Full, Brief]));
    let chosen = chosen.collect_vec();
    let first: [Part<'_>; _] = [("verdicts", Brief, &|| Some(verdicts::of_comparison(comparison)))];
    let rest: [Part<'_>; _] = [
        ("tests", Brief, &|| tests(&comparison.overall)),
        ("tests-by-domain", Brief, &|| tests_by_domain(comparison)),
        ("models", Brief, &|| models(comparison)),
        ("won-and-lost", Full, &|| won::table(view, planners)),
        ("cactus", Full, &|| plots::cactus(view, &planners)),
        ("scatter", Full, &|| attributes::usual_plots(view, planners)),
        ("scaling", Full, &|| plots::scaling(view, &planners, &fits)),
        ("planners", Full, &|| versions::table(view)),
    ];
    let forecasts: [Part<'_>; _] = [
        ("estimated-difference", Brief, &|| Some(outlook::differences(view, planners))),
        ("planners", Full, &|| versions::table(view)),
    ];
    let (mut lead, parts) = match &comparison.forecast {
        Some(lead) => (outlook::sentences([&comparison.a, &comparison.b], lead), forecasts.into()),
        None => (
            sentences::lead(view, comparison, measures),
            [&first[..], &borrowed(&chosen), &rest].concat(),
        ),
    };
    lead.splice(..0, view.unchecked_plans());
    let title = format!("{} against {}", comparison.a, comparison.b);
    let document = Document::assemble(title, lead, &parts, contents)?;
    let mut contradictions = results.contradictions();
    contradictions.retain(|it| [&comparison.a, &comparison.b].contains(&&it.planner));
    Ok(Document { contradictions, ..document })
}

fn p_value(p_value: Option<f64>) -> Cell {
    let Some(p) = p_value else { return Cell::default() };
    Cell::shown_as(p, words::p_value(p)).tone(if p <= SIGNIFICANCE {
        Tone::Strong
    } else {
        Tone::Plain
    })
}

fn probability(value: Option<f64>) -> Cell {
    value.map(|value| Cell::shown_as(value, words::probability(value))).unwrap_or_default()
}

fn tests(finding: &Finding) -> Option<Item> {
    let mut table = Table::new(["Test", "Tasks", "p-value", "Blind to"]);
    for ((name, blind_to), test) in TESTS.into_iter().zip(finding.tests.all()) {
        table.push([
            Cell::label(name),
            Cell::count(test.tasks),
            p_value(test.p_value),
            Cell::label(blind_to),
        ]);
    }
    let note = "Two-sided, over all tasks. In the first three a run that is out of time is slower than any \
                other, and other failures are left out; the t-tests see only the tasks that both solve. A \
                test without a p-value has no differences to go by.";
    Some(Item::new("Textbook tests", note, table))
}

fn tests_by_domain(comparison: &Comparison) -> Option<Item> {
    comparison.domains.get(1)?;
    let mut table = Table::new(once("Domain").chain(TESTS.map(|test| test.0)));
    for finding in &comparison.domains {
        let cells = finding.tests.all().map(|test| p_value(test.p_value_holm));
        table.push(once(Cell::label(finding.domain.clone()?)).chain(cells));
    }
    let note = "The p-values after Holm's correction across domains.";
    Some(Item::new("Textbook tests, by domain", note, table))
}

fn models(comparison: &Comparison) -> Option<Item> {
    let sized = |finding: &&Finding| finding.scaling.obstacle != Some(Obstacle::NoSizes);
    comparison.domains.iter().find(sized)?;
    let ([a, b], key) = words::short_names([&comparison.a, &comparison.b]);
    let about = |method| [format!("{method}k {a}"), format!("{method}k {b}"), format!("{method}P")];
    let mut table = Table::new(
        ["Domain", "Growth"].map(String::from).into_iter().chain(about("")).chain(about("BEE ")),
    );
    for Finding { domain, scaling, .. } in comparison.domains.iter().filter(sized) {
        let growth = match (scaling.model.as_ref().map(|fit| fit.growth), scaling.obstacle) {
            (Some(Growth::Exponential), _) => Cell::label("exponential"),
            (Some(Growth::Polynomial), _) => Cell::label("polynomial"),
            (None, Some(Obstacle::NotConverged)) => Cell::label("not converged").tone(Tone::Faint),
            (None, _) => Cell::label("too few runs").tone(Tone::Faint),
        };
        let k = |p: usize| Cell::number(scaling.model.as_ref().map(|fit| fit.curves[p].k.value));
        let k_by_bee = |p: usize| Cell::number(scaling.bee.map(|bee| bee.k[p].value));
        table.push([
            Cell::label(domain.clone()?),
            growth,
            k(0),
            k(1),
            probability(scaling.probability_a_scales_better),
            k_by_bee(0),
            k_by_bee(1),
            probability(scaling.bee.map(|bee| bee.probability_a_scales_better)),
        ]);
    }
    let note = format!(
        "{key}Time grows as 2^(k size), or as size^k where that fits clearly better. P is the probability \
         that {a} has the smaller k. The Bayesian model gives the verdict. BEE is always exponential, and \
         blind to time-outs, start-up time and the difficulty that planners share."
    );
    Some(Item::new("Scaling models", note, table))
}
