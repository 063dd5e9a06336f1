//! What a search is for, and what it may cost.

use crate::{Error, Goal, Scope};

/// The settings of a search.
#[derive(Clone, Copy, Debug)]
pub struct Cedalion {
    /// What the portfolio is for.
    pub goal: Goal,
    /// The seconds that a schedule takes.
    pub time_limit: f64,
    /// The seconds that all runs together may take.
    pub budget: f64,
}

impl Cedalion {
    /// As it is typed after `--method`.
    pub const NAME: &str = "cedalion";

    /// The scope that the goal asks for, if it can be had.
    pub fn scope(&self) -> Result<Scope, Error> {
        match self.goal.scope.unwrap_or(Scope::All) {
            Scope::Task => {
                Err(Error::Input("the scope of `cedalion` is `all` or `domain`, not `task`".into()))
            }
            scope => Ok(scope),
        }
    }
}
