//! The grid of Ferber and Seipp's poster, for each set of features.

use std::{fmt, time::Duration};

use anyhow::{Context, Result, ensure};
use bdl::{features::Group, planning::feature_table};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::public::{PublicSet, methods};

/// The rows and columns of `evaluate --grid`.
const LABELS: [&str; 3] = ["solved", "log-time", "time"];
const MODELS: [&str; 9] =
    ["lasso 0", "lasso 0.1", "lasso 1", "lasso 2", "lasso 5", "mlp 3", "mlp 5", "forest", "tree"];

/// For each task and each group that grounds it. Most need far less, and a few would take minutes.
const FEATURE_TIME: Duration = Duration::from_millis(250);

/// The poster's penalties, and by how much weaker ones fit it best. That was found by trying.
const PENALTIES: [f64; 4] = [0.1, 1.0, 2.0, 5.0];
const WEAKER: f64 = 30.0;

/// How the training tasks are divided into ten folds.
#[derive(Clone, Copy)]
pub enum Folds {
    Random,
    ByFamily,
}

/// The percent of the test tasks that each cell solves, row by row.
#[derive(Serialize, Deserialize)]
pub struct Grid(Vec<f64>);

pub(super) fn run(set: &mut PublicSet) -> Result<()> {
    print(set, "FPDDL", Folds::Random)?;
    weaker_penalties(set)?;
    print(set, "FPDDL", Folds::ByFamily)?;
    let all = feature_table(&set.tasks()?, &Group::ALL, FEATURE_TIME, None, &|_| {})?;
    let incomplete = all.rows.iter().filter(|row| row.values.contains(&None)).count();
    println!("{incomplete} of {} tasks lack some feature", all.rows.len());
    set.features = "features.csv";
    // Our syntactic group is FPDDL again, and the groups are in order of cost.
    for groups in [&Group::ALL[..2], &Group::ALL[..]] {
        let mut table = all.clone();
        table.columns.retain(|(group, _)| groups.contains(group));
        table.rows.iter_mut().for_each(|row| row.values.truncate(table.columns.len()));
        fs_err::write(set.path(set.features), table.to_csv())?;
        print(set, &groups.iter().join("+"), Folds::ByFamily)?;
    }
    Ok(())
}

impl Grid {
    pub fn measure(set: &mut PublicSet, folds: Folds) -> Result<Self> {
        let answer =
            set.public(&format!("evaluate {} --grid {}", PublicSet::TEST, folds.flag()))?.0;
        let cells = answer["grid"].as_array().context("the evaluation has no grid")?;
        let cells = cells.iter().filter_map(|cell| cell["percent"]["value"].as_f64()).collect_vec();
        ensure!(cells.len() == LABELS.len() * MODELS.len(), "the grid has {} cells", cells.len());
        Ok(Self(cells))
    }

    pub fn cell(&self, label: &str, model: &str) -> Result<f64> {
        let at = LABELS.into_iter().cartesian_product(MODELS).position(|it| it == (label, model));
        Ok(self.0[at.with_context(|| format!("there is no cell {label}, {model}"))?])
    }
}

impl Folds {
    pub const BOTH: [Self; 2] = [Self::Random, Self::ByFamily];

    fn flag(self) -> &'static str {
        match self {
            Self::Random => "--folds 10",
            Self::ByFamily => "--domain-folds 10",
        }
    }
}

impl fmt::Display for Folds {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Random => "random folds",
            Self::ByFamily => "folds of families",
        })
    }
}

fn print(set: &mut PublicSet, features: &str, folds: Folds) -> Result<()> {
    let Grid(cells) = Grid::measure(set, folds)?;
    println!("{features}, {folds}: {}", MODELS.join(", "));
    for (label, row) in LABELS.into_iter().zip(cells.chunks(MODELS.len())) {
        println!("  {label:9} {:.1}", row.iter().format(" "));
    }
    Ok(())
}

fn weaker_penalties(set: &mut PublicSet) -> Result<()> {
    println!("FPDDL, {}: lasso {PENALTIES:?}, each divided by {WEAKER}", Folds::Random);
    for label in LABELS {
        let names = PENALTIES.map(|alpha| {
            format!("lasso:scale=raw,weights=tasks,label={label},alpha={}", alpha / WEAKER)
        });
        let (test, folds) = (PublicSet::TEST, Folds::Random.flag());
        let answer = set.public(&format!("evaluate {test} {folds} {}", methods(&names)))?.0;
        let row = names.iter().filter_map(|it| answer["methods"][it]["percent"]["value"].as_f64());
        println!("  {label:9} {:.1}", row.format(" "));
    }
    Ok(())
}
