//! Options that make a search leave out some of a state's successors.

mod method;
mod stubborn_sets;

pub(crate) use method::{Pruning, PruningComponent};

pub(crate) const PRUNING: &[&PruningComponent] = &[&stubborn_sets::STUBBORN_SETS];
