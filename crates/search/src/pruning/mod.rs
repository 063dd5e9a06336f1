//! Options that make a search leave out some of a state's successors.

mod method;

pub(crate) use method::{Pruning, PruningComponent};

pub(crate) const PRUNING: &[&PruningComponent] = &[];
