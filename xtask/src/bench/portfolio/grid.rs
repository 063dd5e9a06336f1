//! The grid of Ferber and Seipp's poster, for each set of features.

use std::time::Duration;

use anyhow::Result;
use bdl::{features::Group, planning::feature_table};
use itertools::Itertools;

use super::public::PublicSet;

const MODELS: usize = 9;
/// For each task and each group that grounds it. Most need far less, and a few would take minutes.
const FEATURE_TIME: Duration = Duration::from_millis(250);

pub(super) fn run(set: &mut PublicSet) -> Result<()> {
    print(set, "FPDDL")?;
    let all = feature_table(&set.tasks()?, &Group::ALL, FEATURE_TIME, None, || {})?;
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

fn print(set: &mut PublicSet, features: &str) -> Result<()> {
    let (answer, seconds) =
        set.public(&format!("evaluate {} --grid --domain-folds 10", PublicSet::TEST))?;
    println!("{features} ({seconds:.0} s): lasso 0, 0.1, 1, 2, 5; mlp 3, 5; forest; tree");
    let rows = answer["grid"].as_array().into_iter().flat_map(|cells| cells.chunks(MODELS));
    for (label, row) in ["solved", "log-time", "time"].into_iter().zip(rows) {
        let cells = row.iter().filter_map(|cell| cell["percent"]["value"].as_f64());
        println!("  {label:9} {:.1}", cells.format(" "));
    }
    Ok(())
}
