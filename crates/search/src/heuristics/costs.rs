//! What a heuristic takes an operator to cost, and sums that do not overflow.

use bdl_ground::Cost;

use crate::options::{Options, Parameter, Values};

pub(crate) const COSTS: Parameter = Parameter {
    name: "costs",
    values: Values::Choice(|| vec!["unit", "real"]),
    description: "What the heuristic takes an action to cost",
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Costs {
    Real,
    Unit,
}

impl Costs {
    /// A search without the option uses real costs.
    pub(crate) fn chosen(options: &Options) -> Self {
        if options.choice(&COSTS) == Some("unit") { Self::Unit } else { Self::Real }
    }

    pub(super) fn of(self, real: Cost) -> Cost {
        match self {
            Self::Real => real,
            Self::Unit => 1,
        }
    }
}

/// The cost of what cannot be reached. Sums stop just below it.
pub(super) const INFINITE: Cost = Cost::MAX;

#[inline]
pub(super) fn sum(a: Cost, b: Cost) -> Cost {
    a.saturating_add(b).min(INFINITE - 1)
}
