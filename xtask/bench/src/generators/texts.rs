//! Released and generated tasks as PDDL text, and their sizes.

use std::path::Path;

use anyhow::{Result, anyhow};
use bdl::{domain::Domain, pddl, spec::Parameters};

/// A domain and a problem.
pub(super) type Texts = [String; 2];

/// What orders the tasks. Their own facts would not do: a released task with few goals or few
/// instruments would come early and be easy, and its counterparts would not be.
pub(super) fn typical_facts(domain: &Domain, parameters: &Parameters) -> Result<usize> {
    let unused_seeds = u64::MAX - 15..=u64::MAX;
    unused_seeds.map(|seed| Ok(size(&parse(&generate(domain, parameters, seed)?)?.1)[1])).sum()
}

pub(super) fn read(folder: &Path, problem: &str) -> Result<Texts> {
    let own = ["-", "_"].map(|joint| folder.join(format!("domain{joint}{problem}.pddl")));
    let domain = own.into_iter().find(|own| own.exists()).unwrap_or(folder.join("domain.pddl"));
    let problem = folder.join(format!("{problem}.pddl"));
    Ok([fs_err::read_to_string(domain)?, fs_err::read_to_string(problem)?])
}

pub(super) fn generate(domain: &Domain, parameters: &Parameters, seed: u64) -> Result<Texts> {
    let task = domain.generate(parameters, seed)?;
    Ok([task.domain, task.problem])
}

pub(super) fn parse([domain, problem]: &Texts) -> Result<(pddl::Domain, pddl::Problem)> {
    let unreadable = |error: pddl::ReadError| anyhow!("{}", error.diagnostic().message);
    let domain = pddl::Domain::parse(domain).map_err(unreadable)?;
    let problem = pddl::Problem::parse(&domain, problem).map_err(unreadable)?;
    Ok((domain, problem))
}

/// The objects, and the facts of the initial state and the goal.
pub(super) fn size(problem: &pddl::Problem) -> [usize; 2] {
    [problem.objects.len(), problem.init.len() + problem.values().len() + problem.goal_count()]
}

/// A ratio, as a cell of a table.
pub(super) fn show(ratio: Option<f64>) -> String {
    match ratio {
        None => "-".to_owned(),
        Some(f64::INFINITY) => "∞".to_owned(),
        Some(ratio) => format!("{ratio:.2}"),
    }
}
