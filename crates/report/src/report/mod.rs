//! The report on an experiment.

mod factors;
mod measures;
mod outcomes;
mod sweep;
mod tails;
mod wins;

use bdl_runs::Results;
use itertools::Itertools;

use self::measures::Measure;
use crate::{
    Contents,
    Detail::{Brief, Full, Raw},
    Document, NoSuchItem,
    comparison::verdicts,
    plots,
    view::{View, unequal_memory},
    words::{self, count},
};

/// The report on a table. `pair` is the two planners to look at closely; by default, the best.
pub fn report(
    results: &Results,
    pair: Option<[usize; 2]>,
    contents: &Contents,
) -> Result<Document, NoSuchItem> {
    let view = &View::new(results);
    let pair = pair.or(view.ranking.first_chunk().copied());
    let by_domain = |measure| move || measures::by_domain(view, measure);
    let contradictions = results.contradictions();
    let mut document = Document::assemble(
        "Report",
        lead(view),
        &[
            ("contradictions", Full, &|| outcomes::contradictions(&contradictions)),
            ("summary", Brief, &|| measures::summary(view)),
            ("cactus", Full, &|| plots::cactus(view, &view.ranking)),
            ("coverage", Brief, &by_domain(Measure::Coverage)),
            ("verdicts", Full, &|| verdicts::of_pair(view, pair?)),
            ("outcomes", Brief, &|| outcomes::by_cause(view)),
            ("factors", Brief, &|| factors::effects(view)),
            ("sweep", Brief, &|| sweep::solved(view)),
            ("sweep-time", Brief, &|| sweep::times(view)),
            ("sweep-plot", Full, &|| sweep::plots(view)),
            ("normalised", Full, &by_domain(Measure::Normalised)),
            ("quality", Full, &by_domain(Measure::Quality)),
            ("agile", Full, &by_domain(Measure::Agile)),
            ("speed", Full, &by_domain(Measure::Speed)),
            ("guidance", Full, &by_domain(Measure::Guidance)),
            ("time", Full, &by_domain(Measure::Time)),
            ("expansions", Full, &by_domain(Measure::Expansions)),
            ("cost", Full, &by_domain(Measure::Cost)),
            ("wins", Full, &|| wins::matrix(view)),
            ("wins-by-domain", Full, &|| wins::by_domain(view, pair?[0])),
            ("scatter", Full, &|| plots::scatter(view, pair?)),
            ("scaling", Full, &|| plots::scaling(view, &view.ranking, &[])),
            ("cut-off", Full, &|| tails::cut_off(view)),
            ("tails", Full, &|| tails::quantiles(view)),
            ("outliers", Full, &|| tails::outliers(view)),
            ("runs", Raw, &|| outcomes::raw(view)),
        ],
        contents,
    )?;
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
    if missing > 0 {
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
    lead.extend(unequal_memory(results));
    lead
}
