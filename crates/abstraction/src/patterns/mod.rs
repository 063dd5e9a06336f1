//! Pattern databases, and two ways to choose their patterns.

mod behaviour;
mod flaws;
mod projection;
mod systematic;

use bdl_ground::Task;
use projection::{Pattern, Projector};
use rustc_hash::FxHashSet;
use systematic::Systematic;

use crate::round::Round;

pub(crate) struct Patterns<'a> {
    projector: Projector<'a>,
    systematic: Systematic,
    /// The patterns that have ever been in the pool.
    selected: FxHashSet<Pattern>,
}

impl<'a> Patterns<'a> {
    pub(crate) fn new(task: &'a Task) -> Self {
        let projector = Projector::new(task);
        Self { systematic: Systematic::new(&projector), projector, selected: FxHashSet::default() }
    }

    pub(crate) fn select_systematic(&mut self, round: &mut Round<'_>) {
        self.systematic.select(&self.projector, &mut self.selected, round);
    }

    pub(crate) fn grow(&mut self, round: &mut Round<'_>) {
        flaws::grow_patterns(&self.projector, &mut self.selected, round);
    }
}
