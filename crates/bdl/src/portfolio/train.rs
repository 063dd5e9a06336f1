//! Learning a portfolio from recorded results.

use bdl_portfolio::{Dataset, Goal, Recipe};
use bdl_spec::Track;

use super::{Study, Trained};
use crate::Result;

/// The name under which the default method is asked for and reported.
pub const DEFAULT: &str = "default";

/// Learns a portfolio from a study's training tasks, by a method as it is typed.
pub fn train(study: &Study, method: &str, goal: &Goal) -> Result<Trained> {
    let Study { data, train, .. } = study;
    let mut portfolio = recipe(method, data, goal)?.learn(data, train, goal)?;
    let known =
        |name: &String| Some((name.clone(), study.definitions.get(name)?.provenance.clone()));
    portfolio.definitions = portfolio.members().into_iter().filter_map(known).collect();
    portfolio.optimal = study.track == Some(Track::Optimal);
    let solved = data.solved_by(&portfolio, train);
    Ok(Trained { overview: portfolio.overview(), portfolio, solved, effort: None })
}

pub(super) fn recipe(method: &str, data: &Dataset, goal: &Goal) -> Result<Recipe> {
    Ok(if method == DEFAULT { Recipe::default_for(data, goal) } else { method.parse()? })
}
