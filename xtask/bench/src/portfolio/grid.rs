//! The grid of Ferber and Seipp's poster, for each set of features.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bdl::{features::Group, planning::feature_table};
use itertools::Itertools;

use super::public::PublicSet;

/// The rows and columns of `evaluate --grid`.
pub const LABELS: [&str; 3] = ["solved", "log-time", "time"];
pub const MODELS: [&str; 9] =
    ["lasso 0", "lasso 0.1", "lasso 1", "lasso 2", "lasso 5", "mlp 3", "mlp 5", "forest", "tree"];

/// For each task and each group that grounds it. Most need far less, and a few would take minutes.
const FEATURE_TIME: Duration = Duration::from_millis(250);

pub(super) fn run(set: &mut PublicSet) -> Result<()> {
    print(set, "FPDDL")?;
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
        print(set, &groups.iter().join("+"))?;
    }
    Ok(())
}

/// The percent of the test tasks that each cell solves, row by row, and the CPU seconds.
pub fn measure(set: &mut PublicSet) -> Result<(Vec<Vec<f64>>, f64)> {
    let (answer, seconds) =
        set.public(&format!("evaluate {} --grid --domain-folds 10", PublicSet::TEST))?;
    let cells = answer["grid"].as_array().context("the evaluation has no grid")?;
    let cells = cells.iter().filter_map(|cell| cell["percent"]["value"].as_f64()).collect_vec();
    ensure!(cells.len() == LABELS.len() * MODELS.len(), "the grid has {} cells", cells.len());
    Ok((cells.chunks(MODELS.len()).map(<[_]>::to_vec).collect(), seconds))
}

fn print(set: &mut PublicSet, features: &str) -> Result<()> {
    let (rows, seconds) = measure(set)?;
    println!("{features} ({seconds:.0} s): {}", MODELS.join(", "));
    for (label, row) in LABELS.into_iter().zip(rows) {
        println!("  {label:9} {:.1}", row.iter().format(" "));
    }
    Ok(())
}
