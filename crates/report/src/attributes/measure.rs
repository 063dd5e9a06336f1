//! An attribute with the words for it, and the values of those that every table of results has.

use bdl_runs::{Outcome, Results, Run};
use bdl_stats::{Aggregate, Attribute, Contrasts, Over, Score};
use itertools::Itertools;

use super::declaration::Declaration;
use crate::{view::scoring_limit, words};

/// An attribute as reports show it.
#[derive(Clone, Debug)]
pub struct Measure {
    /// Its values, and how they are summed up.
    pub attribute: Attribute,
    pub(crate) title: String,
    /// In the summary and on plots.
    pub(crate) heading: String,
    pub(crate) description: String,
    /// What the files call it, or its formula, if that says more than its name.
    pub(crate) source: Option<String>,
    digits: Option<usize>,
}

/// Those of every report, in its order.
pub(crate) const STANDARD: [&str; 9] = [
    "coverage",
    "normalised",
    "quality",
    "agile",
    "speed",
    "guidance",
    "time",
    "expansions",
    "cost",
];

impl Measure {
    /// `values` has one for each of [`Results::all_runs`]. `source` is where they come from.
    pub fn new(
        name: &str,
        declaration: Declaration,
        results: &Results,
        values: Vec<Option<f64>>,
        source: Option<String>,
    ) -> Self {
        let attribute = Attribute::new(name, declaration.rules(), results, values);
        let title = declaration.title.unwrap_or_else(|| name.to_owned());
        let limit = words::number(scoring_limit(results));
        Self {
            attribute,
            heading: declaration.heading.unwrap_or_else(|| title.clone()),
            title,
            description: declaration
                .description
                .unwrap_or_default()
                .replace("{time_limit}", &limit),
            source: source.filter(|source| source != name),
            digits: declaration.digits.map(|digits| digits.0),
        }
    }

    /// One of [`STANDARD`], unless no run has it.
    pub(crate) fn standard(name: &str, results: &Results) -> Option<Self> {
        let (values, source) = Self::known_values(name, results)?;
        values.iter().flatten().next()?;
        Some(Self::new(name, Declaration::default().or_built_in(name), results, values, source))
    }

    /// The values of an attribute that needs no column of its own, and what the files call the
    /// measure behind it. None for any other name.
    pub fn known_values(
        name: &str,
        results: &Results,
    ) -> Option<(Vec<Option<f64>>, Option<String>)> {
        let of_runs =
            |value: fn(&Run) -> Option<f64>| results.all_runs().iter().map(value).collect();
        let names = results.measure_names();
        let (values, source) = match name {
            "coverage" | "normalised" => (scores(results, Score::Coverage), &None),
            "quality" => (scores(results, Score::Quality), &names.cost),
            "agile" => (scores(results, Score::Agile), &names.time),
            "speed" => (scores(results, Score::Speed(scoring_limit(results))), &names.time),
            "guidance" => (scores(results, Score::Guidance), &names.expansions),
            "time" => (of_runs(|run| run.time), &names.time),
            "expansions" => (of_runs(|run| run.expansions), &names.expansions),
            "cost" => (of_runs(|run| run.cost), &names.cost),
            "time_limit" => (of_runs(|run| run.time_limit), &None),
            "unsolvable" => {
                (of_runs(|run| Some((run.outcome == Outcome::Unsolvable).into())), &None)
            }
            "size" => {
                let cells = results.all_tasks().cartesian_product(0..results.planners().len());
                let sizes = |(task, planner)| {
                    results.cell(task, planner).map(move |_| results.tasks()[task].size)
                };
                (cells.flat_map(sizes).collect(), &names.size)
            }
            _ => return None,
        };
        Some((values, source.clone()))
    }

    /// How two planners compare in it. Coverage and time have verdicts of their own, which make
    /// better use of the runs that fail.
    pub fn contrasts(&self, results: &Results, pair: [usize; 2]) -> Option<Contrasts> {
        let has_own = ["coverage", "time"].contains(&self.name());
        (!has_own).then(|| Contrasts::new(results, &self.attribute, pair))
    }

    pub(crate) fn name(&self) -> &str {
        &self.attribute.name
    }

    /// A value or a figure, as people see it.
    pub(crate) fn text(&self, value: f64) -> String {
        let rules = self.attribute.rules;
        let counts_tasks = (rules.aggregate, rules.over) == (Aggregate::Sum, Over::All);
        match self.digits {
            Some(digits) => format!("{value:.digits$}"),
            None if counts_tasks && value >= 1.0 => words::amount(value),
            None => words::number(value),
        }
    }
}

/// A planner whose plans all lack what the score needs has no scores, not even 0 where it fails.
fn scores(results: &Results, score: Score) -> Vec<Option<f64>> {
    let planners = 0..results.planners().len();
    let solved = |planner| {
        let runs = results.all_tasks().flat_map(move |task| results.repetitions(task, planner));
        runs.filter(|run| run.is_solved())
    };
    let states = |planner| solved(planner).any(|run| score.of(run, 1.0).is_some());
    let any_states = score == Score::Coverage || planners.clone().any(states);
    let has_it = |planner| any_states && (solved(planner).next().is_none() || states(planner));
    let has_it = planners.clone().map(has_it).collect_vec();
    let mut scores = Vec::with_capacity(results.all_runs().len());
    for task in results.all_tasks() {
        let row = || planners.clone().map(|planner| results.repetitions(task, planner));
        let best_cost = row().flatten().filter_map(|run| run.cost).fold(f64::INFINITY, f64::min);
        for (runs, &has_it) in row().zip(&has_it) {
            scores.extend(runs.iter().map(|run| score.of(run, best_cost).filter(|_| has_it)));
        }
    }
    scores
}
