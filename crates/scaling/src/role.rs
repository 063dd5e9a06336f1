//! The two planners that a benchmark set is scaled between.

use std::{
    fmt,
    ops::{Index, IndexMut},
};

use serde::{Deserialize, Serialize};

/// The part that a planner plays in a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// A planner that anyone would compare against. A set starts where it has no trouble.
    Baseline,
    /// The fastest of the best planners. A set ends beyond its reach.
    StateOfTheArt,
}

impl Role {
    /// Both roles, the baseline first.
    pub const ALL: [Self; 2] = [Self::Baseline, Self::StateOfTheArt];
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Baseline => "baseline",
            Self::StateOfTheArt => "state of the art",
        })
    }
}

/// One value for each [`Role`], which indexes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PerRole<T> {
    /// The value for [`Role::Baseline`].
    pub baseline: T,
    /// The value for [`Role::StateOfTheArt`].
    pub state_of_the_art: T,
}

impl<T> PerRole<T> {
    /// Calls `value` for each role, the baseline first.
    pub fn from_fn(value: impl FnMut(Role) -> T) -> Self {
        let [baseline, state_of_the_art] = Role::ALL.map(value);
        Self { baseline, state_of_the_art }
    }
}

impl<T> Index<Role> for PerRole<T> {
    type Output = T;

    fn index(&self, role: Role) -> &T {
        match role {
            Role::Baseline => &self.baseline,
            Role::StateOfTheArt => &self.state_of_the_art,
        }
    }
}

impl<T> IndexMut<Role> for PerRole<T> {
    fn index_mut(&mut self, role: Role) -> &mut T {
        match role {
            Role::Baseline => &mut self.baseline,
            Role::StateOfTheArt => &mut self.state_of_the_art,
        }
    }
}
