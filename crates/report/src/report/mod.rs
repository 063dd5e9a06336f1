//! The report on an experiment.

mod errors;
mod factors;
mod outcomes;
mod sweep;
mod tails;
mod wins;

use bdl_runs::Results;
use itertools::Itertools;

use crate::{
    Contents,
    Detail::{Brief, Full, Raw, Scripts},
    Document, Measure, NoSuchItem,
    attributes::{self, STANDARD},
    comparison::{verdicts, won},
    document::{Part, borrowed},
    outlook, plots, versions,
    view::{View, unequal_memory},
    words::{self, count},
};

/// For more runs, the tables of cost and expansions by task must be asked for. They would triple a
/// page that a browser already struggles with.
const MOST_LISTED_RUNS: usize = 100_000;

/// The items that only list runs, and so hold however those were chosen.
const LISTS_OF_RUNS: [&str; 6] =
    ["contradictions", "errors", "outcomes", "planners", "runs", "failed-runs"];

/// The report on a table. `pair` is the two planners to look at closely; by default, the best.
/// `measures` are the attributes that were asked for.
pub fn report(
    results: &Results,
    pair: Option<[usize; 2]>,
    measures: &[Measure],
    contents: &Contents,
) -> Result<Document, NoSuchItem> {
    let view = &View::new(results);
    let pair = pair.or(view.ranking.first_chunk().copied());
    let contradictions = results.contradictions();

    let standard =
        STANDARD.iter().filter_map(|name| Measure::standard(name, results)).collect_vec();
    let named = |name| measures.iter().chain(&standard).find(|measure| measure.name() == name);
    let names = standard.iter().chain(measures).map(Measure::name).unique();
    let summed_up = names.filter_map(named).collect_vec();
    let by_domain = |name| move || Some(attributes::by_domain(view, named(name)?, false));
    let by_task = |name| move || Some(attributes::by_task(view, named(name)?));
    let listed = if results.runs().len() <= MOST_LISTED_RUNS { Raw } else { Scripts };

    let first: [Part<'_>; _] = [
        ("contradictions", Full, &|| outcomes::contradictions(&contradictions)),
        ("summary", Brief, &|| Some(attributes::summary(view, &summed_up))),
        ("errors", Brief, &|| errors::by_cause(view, &contradictions)),
    ];
    let chosen = measures.iter().flat_map(|it| attributes::parts(view, it, pair, [Brief, Full]));
    let chosen = chosen.collect_vec();
    let rest: [Part<'_>; _] = [
        ("cactus", Full, &|| plots::cactus(view, &view.ranking)),
        ("coverage", Brief, &by_domain("coverage")),
        ("verdicts", Full, &|| verdicts::of_pair(view, pair?)),
        ("outcomes", Brief, &|| outcomes::by_cause(view)),
        ("factors", Brief, &|| factors::effects(view)),
        ("sweep", Brief, &|| sweep::solved(view)),
        ("sweep-time", Brief, &|| sweep::times(view)),
        ("sweep-plot", Full, &|| sweep::plots(view)),
        ("normalised", Full, &by_domain("normalised")),
        ("quality", Full, &by_domain("quality")),
        ("agile", Full, &by_domain("agile")),
        ("speed", Full, &by_domain("speed")),
        ("guidance", Full, &by_domain("guidance")),
        ("time", Full, &by_domain("time")),
        ("expansions", Full, &by_domain("expansions")),
        ("cost", Full, &by_domain("cost")),
        ("wins", Full, &|| wins::matrix(view)),
        ("wins-by-domain", Full, &|| wins::by_domain(view, pair?[0])),
        ("scatter", Full, &|| attributes::usual_plots(view, pair?)),
        ("scaling", Full, &|| plots::scaling(view, &view.ranking, &[])),
        ("cut-off", Full, &|| tails::cut_off(view)),
        ("tails", Full, &|| tails::quantiles(view)),
        ("outliers", Full, &|| tails::outliers(view)),
        ("planners", Full, &|| versions::table(view)),
        ("won-and-lost", Raw, &|| won::table(view, pair?)),
        ("runs", Raw, &|| outcomes::raw(view)),
        ("expansions-tasks", listed, &by_task("expansions")),
        ("cost-tasks", listed, &by_task("cost")),
        ("failed-runs", Scripts, &|| errors::one_by_one(view, &contradictions)),
    ];
    let mut parts = [&first[..], &borrowed(&chosen), &rest].concat();
    let forecasts: [Part<'_>; _] = [
        ("estimates", Brief, &|| Some(outlook::summary(view))),
        ("estimated-order", Brief, &|| outlook::order(view)),
        ("estimated-coverage", Brief, &|| Some(outlook::by_domain(view))),
    ];
    if results.is_budgeted() {
        parts.retain(|part| LISTS_OF_RUNS.contains(&part.0) || part.0.ends_with("-tasks"));
        parts.splice(..0, forecasts);
    }
    let mut document = Document::assemble("Report", lead(view), &parts, contents)?;
    document.others.retain(|name| name != "contradictions" || !contradictions.is_empty());
    Ok(Document { contradictions, ..document })
}

fn lead(view: &View<'_>) -> Vec<String> {
    let results = view.results;
    let mut lead = vec![format!(
        "{} on {} in {}, {}.",
        count(results.planners().len(), "planner"),
        count(results.tasks().len(), "task"),
        count(results.domains().len(), "domain"),
        match view.limit {
            Some(limit) => format!("with a time limit of {} s", words::number(limit)),
            None => "with no stated time limit (give it with --time-limit)".to_owned(),
        }
    )];
    let missing = results.runs().iter().filter(|run| !run.outcome.was_run()).count();
    if results.is_budgeted() {
        lead.push(outlook::CAVEAT.into());
    } else if missing > 0 {
        lead.push(format!(
            "Missing: {} of {}. They count as neither solved nor unsolved, and a figure that lacks \
             some says how many tasks it is of.",
            missing,
            count(results.runs().len(), "run")
        ));
    }
    if results.is_repeated() {
        let cells = results.all_tasks().cartesian_product(view.planners());
        let most = cells.map(|(task, planner)| results.repetitions(task, planner).len()).max();
        lead.push(format!(
            "Runs were repeated up to {} times. The repetitions of a run share its weight, so coverage \
             and scores are means over them.",
            most.unwrap_or(1)
        ));
    }
    for planner in results.planners().iter().filter(|planner| planner.versions.len() > 1) {
        lead.push(format!(
            "The runs of {} are from {} commits.",
            planner.name,
            planner.versions.len()
        ));
    }
    lead.extend(view.unchecked_plans());
    lead.extend(unequal_memory(results));
    lead
}
