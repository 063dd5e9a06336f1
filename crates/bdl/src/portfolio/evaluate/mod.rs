//! Comparing methods under one protocol.

mod document;

use bdl_observe::{Observer, Tally};
use bdl_portfolio::{
    Contribution, Evaluation, Fold, Goal, METHODS, Performance, Recipe, SmallestSet, Split, Trial,
    contributions, smallest_set,
};
use bdl_report::words::count;
use itertools::Itertools;
use serde::Serialize;

use super::{DEFAULT, Study, train::recipe};
use crate::{Error, Result};

const USUAL_FOLDS: usize = 10;
/// With more domains than this, they are by default left out in groups and not one by one.
const MOST_SINGLE_DOMAINS: usize = 100;

/// The labels and models of Ferber and Seipp's poster, and the single tree that it describes.
const GRID_LABELS: [&str; 3] = ["solved", "log-time", "time"];
const GRID_MODELS: [(&str, &str); 9] = [
    ("lasso 0", "lasso:scale=raw,alpha=0"),
    ("0.1", "lasso:scale=raw,alpha=0.1"),
    ("1", "lasso:scale=raw,alpha=1"),
    ("2", "lasso:scale=raw,alpha=2"),
    ("5", "lasso:scale=raw,alpha=5"),
    ("mlp 3", "mlp:layers=3"),
    ("mlp 5", "mlp:layers=5"),
    ("forest", "forest:trees=50"),
    ("tree", "tree:depth=3"),
];

/// What to evaluate, and how.
#[derive(Clone, Debug, Default)]
pub struct Protocol {
    /// As they are typed, or `all`. The default method is always among them.
    pub methods: Vec<String>,
    /// What they learn for.
    pub goal: Goal,
    /// How the training tasks are divided. With a test list, every fold is tested on that list.
    pub split: Option<Split>,
    /// Whether to add the grid of labels and models.
    pub grid: bool,
    /// Whether to look for the fewest tasks that give the optimal schedule.
    pub smallest_set: bool,
}

/// All that an evaluation has found.
#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    /// What was trained and tested on, in words.
    pub protocol: String,
    /// The methods and the yardsticks.
    #[serde(flatten)]
    pub evaluation: Evaluation,
    /// Wrong claims in the results, which open the document.
    #[serde(skip)]
    pub contradictions: Vec<bdl_runs::Contradiction>,
    /// What each planner adds on the tested tasks.
    pub planners: Vec<Contribution>,
    /// Row by row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub grid: Vec<Performance>,
    /// Among the training tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub smallest_set: Option<SmallestSet>,
}

/// Trains and tests methods.
pub fn evaluate(study: &Study, protocol: &Protocol, observer: &dyn Observer) -> Result<Findings> {
    let (data, goal) = (&study.data, protocol.goal);
    let can_learn =
        |name: &&str| recipe(name, data, &goal).is_ok_and(|it| it.scope(data, &goal).is_ok());
    let names = protocol.methods.iter().flat_map(|name| match name.as_str() {
        "all" => METHODS.iter().map(|method| method.name).filter(can_learn).collect(),
        name => vec![name],
    });
    let names =
        [DEFAULT].into_iter().chain(names).unique().filter(|name| !Trial::BASELINES.contains(name));
    let recipes: Vec<_> = names
        .map(|name| recipe(name, data, &goal).map(|it| (name.to_owned(), it)))
        .try_collect()?;
    let cells = GRID_LABELS.iter().cartesian_product(GRID_MODELS).filter(|_| protocol.grid);
    let cell = |(label, (_, model))| format!("{model},label={label},weights=tasks").parse();
    let cells: Vec<Recipe> = cells.map(cell).try_collect()?;
    cells.iter().try_for_each(|cell| cell.scope(data, &goal).map(drop))?;

    let (folds, description) = folds(study, protocol)?;
    let trainings = folds.len() * (recipes.len() + Trial::BASELINES.len() + cells.len());
    let progress = &Tally::new(observer, trainings, "trainings");
    let trial = Trial { data, folds: &folds, goal, progress };
    Ok(Findings {
        protocol: description,
        evaluation: trial.evaluate(&recipes)?,
        contradictions: data.results().contradictions(),
        planners: contributions(data, &trial.tested(), goal.target),
        grid: cells.iter().map(|cell| trial.performance(cell)).try_collect()?,
        smallest_set: protocol.smallest_set.then(|| smallest_set(data, &study.train)),
    })
}

/// The folds, and what to call them.
fn folds(study: &Study, protocol: &Protocol) -> Result<(Vec<Fold>, String)> {
    let Study { data, train, test, scenario_folds, .. } = study;
    if train.is_empty() {
        return Err(Error::input("every task is listed for testing, so none is left to train on"));
    }
    let domains = train.iter().map(|&task| data.task(task).domain).dedup().count();
    let split = match (&protocol.split, scenario_folds) {
        (Some(split), _) => split.clone(),
        _ if !test.is_empty() && !protocol.grid => {
            let description =
                format!("trained on {}, tested on the list", count(train.len(), "task"));
            return Ok((vec![Fold { train: train.clone(), test: test.clone() }], description));
        }
        (None, Some(folds)) => Split::Given(folds.clone()),
        _ if domains == 1 => Split::Tasks(USUAL_FOLDS.min(train.len())),
        _ if domains > MOST_SINGLE_DOMAINS || protocol.grid => {
            Split::Domains(USUAL_FOLDS.min(domains))
        }
        _ => Split::EachDomain,
    };
    let mut folds = split.folds(data, train, protocol.goal.seed)?;
    let mut description = match split {
        Split::Tasks(folds) => format!("{folds} folds of tasks"),
        Split::Domains(folds) => format!("{folds} folds of whole domains"),
        Split::EachDomain => "leaving out one domain at a time".to_owned(),
        Split::Given(_) => format!("the scenario's own {} folds", folds.len()),
    };
    if !test.is_empty() {
        folds.iter_mut().for_each(|fold| fold.test.clone_from(test));
        description += ", each tested on the list and averaged";
    }
    Ok((folds, description))
}
