//! What is known about one domain.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Pattern;

/// The changes to make to a domain. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Encoding {
    /// Each is added beside the domain's own actions.
    pub macros: Vec<Macro>,
    /// Each narrows an action, and the macros of which that is a step.
    pub entanglements: Vec<Entanglement>,
}

impl Encoding {
    /// Whether it changes nothing.
    pub fn is_empty(&self) -> bool {
        self.macros.is_empty() && self.entanglements.is_empty()
    }
}

/// Two actions as one. A variable that both steps name is one parameter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Macro {
    /// The first step, such as `(unstack ?a ?b)`.
    pub first: Pattern,
    /// The second, such as `(putdown ?a)`.
    pub then: Pattern,
}

impl fmt::Display for Macro {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} then {}", self.first, self.then)
    }
}

/// An outer entanglement: an action is used only where one of its atoms is in the initial state,
/// or in the goal. That is a guess, which can rule out the cheapest plan or all plans.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entanglement {
    /// The action, such as `(stack ?a ?b)`.
    pub action: Pattern,
    /// The atom, such as `(on ?a ?b)`.
    pub atom: Pattern,
    /// Where the atom must be.
    #[serde(rename = "in")]
    pub anchor: Anchor,
}

impl fmt::Display for Entanglement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match self.anchor {
            Anchor::Init => "holds at the start",
            Anchor::Goal => "is a goal",
        };
        write!(formatter, "{} only if {} {place}", self.action, self.atom)
    }
}

/// The part of a problem that an [`Entanglement`] ties an action to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Anchor {
    /// The initial state, for an atom that the action needs.
    Init,
    /// The goal, for an atom that the action adds.
    Goal,
}
