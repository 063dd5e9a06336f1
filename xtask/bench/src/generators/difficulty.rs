//! Whether generated tasks are as large and as hard as the released ones with the same parameters.

use std::{path::Path, process::Command};

use anyhow::{Context, Result, anyhow, ensure};
use bdl::{
    domain::Domain,
    ground::{Limits, ground},
    pddl,
    search::Planner,
    spec::Parameters,
    stats::mean,
};

use super::{
    expansions::{Search, Texts},
    released::{Reference, Released, Rows},
};

pub(super) fn run(reference: &Reference, mut search: Search, seeds: u64) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(reference.path("reference.tar.xz")).arg("-C").arg(folder.path());
    ensure!(tar.status()?.success(), "cannot unpack the released tasks");

    println!("| domain | objects | facts | estimate | tried | solved | expansions | seed noise |");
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
        optimal.sort_by_key(|&(facts, ..)| facts);
        let mut rows = Vec::new();
        for (index, (_, released, parameters)) in (0..).zip(optimal) {
            let ours = (index * seeds..(index + 1) * seeds)
                .map(|seed| generate(&domain, &parameters, seed));
            rows.push([Ok(released)].into_iter().chain(ours).collect::<Result<_>>()?);
        }
        let expansions = search.measure(&rows)?;

        let show = |ratio: Option<f64>| match ratio {
            None => "-".to_owned(),
            Some(f64::INFINITY) => "∞".to_owned(),
            Some(ratio) => format!("{ratio:.2}"),
        };
        let [objects, facts] = [0, 1].map(|kind| show(mean(sizes.iter().map(|size| size[kind]))));
        let [low, high] = [0, 1].map(|end| show(expansions.noise().map(|noise| noise[end])));
        let (theirs, ours) = expansions.solved();
        println!(
            "| {} | {objects} | {facts} | {} | {} | {ours:.1} : {theirs} | {} | {low} to {high} |",
            domain.name(),
            show(mean(estimates).map(f64::exp)),
            expansions.rows(),
            show(expansions.ratio()),
        );
    }
    Ok(())
}

/// What orders the tasks. Their own facts would not do: a released task with few goals or few
/// instruments would come early and be easy, and its counterparts would not be.
fn typical_facts(domain: &Domain, parameters: &Parameters) -> Result<usize> {
    let unused_seeds = u64::MAX - 15..=u64::MAX;
    unused_seeds.map(|seed| Ok(size(&parse(&generate(domain, parameters, seed)?)?.1)[1])).sum()
}

fn read(folder: &Path, problem: &str) -> Result<Texts> {
    let own = folder.join(format!("domain-{problem}.pddl"));
    let domain = if own.exists() { own } else { folder.join("domain.pddl") };
    let problem = folder.join(format!("{problem}.pddl"));
    Ok([fs_err::read_to_string(domain)?, fs_err::read_to_string(problem)?])
}

fn generate(domain: &Domain, parameters: &Parameters, seed: u64) -> Result<Texts> {
    let task = domain.generate(parameters, seed)?;
    Ok([task.domain, task.problem])
}

fn parse([domain, problem]: &Texts) -> Result<(pddl::Domain, pddl::Problem)> {
    let unreadable = |error: pddl::ReadError| anyhow!("{}", error.diagnostic().message);
    let domain = pddl::Domain::parse(domain).map_err(unreadable)?;
    let problem = pddl::Problem::parse(&domain, problem).map_err(unreadable)?;
    Ok((domain, problem))
}

/// The objects, and the facts of the initial state and the goal.
fn size(problem: &pddl::Problem) -> [usize; 2] {
    [problem.objects.len(), problem.init.len() + problem.values().len() + problem.goal_count()]
}

/// LM-cut's value of the initial state. It varies far less between seeds than expansions do, and
/// can be had for all tasks.
fn estimate((domain, problem): &(pddl::Domain, pddl::Problem)) -> Result<f64> {
    let task = ground(domain, problem, Limits::default())?;
    let (_, statistics) = "lmcut".parse::<Planner>()?.solve(&task, |_| false);
    Ok(f64::from(statistics.initial_estimate.context("a dead end")?) / f64::from(task.cost_scale))
}
