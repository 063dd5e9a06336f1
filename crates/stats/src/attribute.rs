//! Anything that is measured for each run, and how its values are summed up.

use std::ops::Range;

use bdl_runs::{Outcome, Results, Run};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{mean, sorted};

/// How the values on several tasks become one figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs)]
pub enum Aggregate {
    #[default]
    Sum,
    Mean,
    GeometricMean,
    Median,
    Min,
    Max,
    /// A hundred times the mean. Over several domains, each has the same weight.
    Percent,
}

/// Which values are better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs)]
pub enum Better {
    #[default]
    Lower,
    Higher,
    Neither,
}

/// How values are drawn and compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scale {
    /// By their difference.
    Linear,
    /// By their ratio.
    Log,
}

/// The tasks that a figure rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Over {
    /// Those that every planner solves or proves unsolvable, with a value. What a run has counted
    /// by the time that it is stopped is only a bound.
    #[default]
    Finished,
    /// Those on which every planner has a value, however its run ended.
    Common,
    /// For each planner, all on which it has a value.
    All,
}

/// How an attribute is summed up and judged.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs)]
pub struct Rules {
    pub aggregate: Aggregate,
    pub better: Better,
    pub scale: Scale,
    pub over: Over,
    /// What 0 counts as in a logarithm, unless a smaller value was measured.
    pub zero: f64,
}

/// An attribute of one table's runs.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// What the user calls it.
    pub name: String,
    /// With the `zero` and the `scale` that suit these values.
    pub rules: Rules,
    /// The values that do not count, because their runs did not finish.
    pub unfinished: usize,
    /// The planners that have no value although they solve tasks. They do not hold up the others.
    pub silent: Vec<usize>,
    /// For each of [`Results::all_runs`], or NaN.
    values: Vec<f64>,
}

/// Every planner's figure for a group of tasks.
#[derive(Clone, Debug)]
pub struct Figures {
    /// The tasks that a complete figure rests on.
    pub tasks: usize,
    /// Whether those are just the tasks that all planners solve.
    pub are_those_solved: bool,
    /// Each figure with the number of tasks that it does rest on.
    pub by_planner: Vec<Option<(f64, usize)>>,
}

impl Attribute {
    /// `values` has one for each of [`Results::all_runs`].
    pub fn new(
        name: &str,
        mut rules: Rules,
        results: &Results,
        values: impl IntoIterator<Item = Option<f64>>,
    ) -> Self {
        let mut unfinished = 0;
        let counted = |(value, run): (Option<f64>, &Run)| {
            let is_finished = matches!(run.outcome, Outcome::Solved | Outcome::Unsolvable);
            let is_bound = rules.over == Over::Finished && !is_finished;
            unfinished += usize::from(is_bound && value.is_some());
            value.filter(|_| run.outcome.was_run() && !is_bound).unwrap_or(f64::NAN)
        };
        let values = values.into_iter().zip(results.all_runs()).map(counted).collect_vec();
        rules.zero = values.iter().copied().filter(|&it| it > 0.0).fold(rules.zero, f64::min);
        if values.iter().any(|&value| value < 0.0) {
            rules.scale = Scale::Linear;
        }
        let is_silent = |&planner: &usize| {
            let mut runs = results.all_tasks().flat_map(|task| results.cell(task, planner));
            runs.clone().all(|run| values[run].is_nan())
                && runs.any(|run| results.all_runs()[run].is_solved())
        };
        let silent = (0..results.planners().len()).filter(is_silent).collect();
        Self { name: name.to_owned(), rules, unfinished, silent, values }
    }

    /// All values that count.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.values.iter().copied().filter(|value| !value.is_nan())
    }

    /// A planner's value on a task. Of repetitions it is the mean, a geometric one if the aggregate is.
    pub fn value(&self, results: &Results, task: usize, planner: usize) -> Option<f64> {
        let values = &self.values[results.cell(task, planner)];
        let known = values.iter().copied().filter(|value| !value.is_nan());
        match (values.len(), self.rules.aggregate) {
            (1, _) => { known }.next(),
            (_, Aggregate::GeometricMean) => self.geometric_mean(known),
            _ => mean(known),
        }
    }

    /// The logarithm of a value that may be 0.
    pub fn logarithm(&self, value: f64) -> f64 {
        value.max(self.rules.zero).ln()
    }

    /// The figures of each domain, and then those of all tasks.
    pub fn by_domain(&self, results: &Results) -> (Vec<Figures>, Figures) {
        let domains = results.domains().iter();
        let domains = domains.map(|it| self.figures(results, it.tasks.clone())).collect_vec();
        let total = self.figures(results, results.all_tasks());
        match self.rules.aggregate {
            Aggregate::Percent => {
                let total = self.over_domains(&domains, &total);
                (domains, total)
            }
            _ => (domains, total),
        }
    }

    /// The `total` if each domain counted as one task.
    pub fn over_domains(&self, domains: &[Figures], total: &Figures) -> Figures {
        let figure = |(planner, figure): (usize, &Option<(f64, usize)>)| {
            let values = domains.iter().filter_map(|it| Some(it.by_planner[planner]?.0));
            let value = match self.rules.aggregate {
                Aggregate::Percent => mean(values),
                _ => self.aggregate(&values.collect_vec()),
            };
            value.zip(figure.map(|(_, tasks)| tasks))
        };
        Figures { by_planner: total.by_planner.iter().enumerate().map(figure).collect(), ..*total }
    }

    fn figures(&self, results: &Results, tasks: Range<usize>) -> Figures {
        let planners = 0..results.planners().len();
        let mut columns = vec![Vec::new(); planners.len()];
        let (mut counted, mut are_those_solved) = (0, true);
        for task in tasks {
            let lacks = |planner: usize| {
                self.value(results, task, planner).is_none() && !self.silent.contains(&planner)
            };
            let counts = self.rules.over == Over::All || !planners.clone().any(lacks);
            let solves = |planner| results.repetitions(task, planner).iter().any(Run::is_solved);
            are_those_solved &= counts == planners.clone().all(solves);
            if counts {
                counted += 1;
                for (planner, column) in columns.iter_mut().enumerate() {
                    column.extend(self.value(results, task, planner));
                }
            }
        }
        let figure = |column: &Vec<f64>| Some((self.aggregate(column)?, column.len()));
        Figures {
            tasks: counted,
            are_those_solved,
            by_planner: columns.iter().map(figure).collect(),
        }
    }

    fn aggregate(&self, values: &[f64]) -> Option<f64> {
        let (count, values) = (values.len(), values.iter().copied());
        match self.rules.aggregate {
            _ if count == 0 => None,
            Aggregate::Sum => Some(values.sum()),
            Aggregate::Mean => mean(values),
            Aggregate::Percent => Some(100.0 * values.sum::<f64>() / count as f64),
            Aggregate::GeometricMean => self.geometric_mean(values),
            Aggregate::Median => mean(sorted(values).drain((count - 1) / 2..=count / 2)),
            Aggregate::Min => values.reduce(f64::min),
            Aggregate::Max => values.reduce(f64::max),
        }
    }

    fn geometric_mean(&self, values: impl Iterator<Item = f64>) -> Option<f64> {
        mean(values.map(|value| self.logarithm(value))).map(f64::exp)
    }
}
