//! Whether generated tasks are as large and as hard as the released ones with the same parameters.

use anyhow::{Context, Result};
use bdl::{
    ground::{Limits, ground},
    pddl,
    search::Planner,
    stats::mean,
};

use super::{
    expansions::{Expansions, Search},
    released::{Reference, Released, Rows},
    texts::{generate, parse, read, show, size, typical_facts},
};

/// Of each domain's released tasks, so many are searched at most.
const MOST_ROWS: usize = 10;

pub(super) fn run(reference: &Reference, mut search: Search, seeds: u64) -> Result<()> {
    let folder = reference.unpack(&["generators/reference.tar.xz"])?;
    println!("| domain | objects | facts | estimate | {} |", Expansions::TITLES);
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for Rows { domain, rows } in reference.table::<Released>(Released::TABLE)? {
        let (mut sizes, mut estimates, mut optimal) = (Vec::new(), Vec::new(), Vec::new());
        for (seed, (parameters, row)) in (0..).zip(rows).filter(|(_, (_, row))| row.is_generated())
        {
            let released = read(&folder.path().join(&row.track).join(domain.name()), &row.problem)?;
            let (ours, theirs) =
                (parse(&generate(&domain, &parameters, seed)?)?, parse(&released)?);
            let (our_size, their_size) = (size(&ours.1), size(&theirs.1));
            sizes.push([0, 1].map(|kind| our_size[kind] as f64 / their_size[kind] as f64));
            if row.track == "optimal" {
                estimates.push((estimate(&ours)? / estimate(&theirs)?).ln());
                optimal.push((typical_facts(&domain, &parameters)?, released, parameters));
            }
        }
        let expansions = search.compare("fd:lmcut", &domain, optimal, seeds, MOST_ROWS)?;
        let [objects, facts] = [0, 1].map(|kind| show(mean(sizes.iter().map(|size| size[kind]))));
        let estimate = show(mean(estimates).map(f64::exp));
        println!("| {} | {objects} | {facts} | {estimate} | {expansions} |", domain.name());
    }
    Ok(())
}

/// LM-cut's value of the initial state. It varies far less between seeds than expansions do, and
/// can be had for all tasks.
fn estimate((domain, problem): &(pddl::Domain, pddl::Problem)) -> Result<f64> {
    let task = ground(domain, problem, Limits::default())?;
    let (_, statistics) = "lmcut".parse::<Planner>()?.solve(&task, |_| false);
    Ok(f64::from(statistics.initial_estimate.context("a dead end")?) / f64::from(task.cost_scale))
}
