//! Systematic patterns, selected by saturated cost partitioning (Seipp, 2019).
//!
//! A round goes through the patterns from small to large, and selects those that get something out of
//! the costs that are left. The next round starts again from the full costs, skips what is selected,
//! and gets further. So does a round that runs out of patterns.

use rustc_hash::FxHashSet;

use super::projection::{Pattern, Projector, extended};
use crate::{effort::Effort, round::Round};

/// Bounds the memory of the list.
const MAX_LISTED: usize = 1 << 19;

/// The patterns that can tell more than their parts: each is a smaller one with a variable that it
/// depends on, or with a goal variable that depends on it.
pub(super) struct Systematic {
    /// Those that have been listed, from small to large.
    patterns: Vec<Pattern>,
    listed: FxHashSet<Pattern>,
    /// How many of them have had their extensions listed.
    extended: usize,
}

impl Systematic {
    pub(super) fn new(projector: &Projector<'_>) -> Self {
        let patterns = projector.goal_variables().map(|variable| vec![variable]).collect();
        Self { patterns, listed: FxHashSet::default(), extended: 0 }
    }

    pub(super) fn select(
        &mut self,
        projector: &Projector<'_>,
        selected: &mut FxHashSet<Pattern>,
        round: &mut Round<'_>,
    ) {
        let (mut next, mut has_selected) = (0, false);
        while round.goes_on() {
            let Some(pattern) = self.patterns.get(next) else {
                if self.extended < next && next <= round.size_limit.min(MAX_LISTED) {
                    self.extend(projector, round.effort);
                } else if std::mem::take(&mut has_selected) {
                    round.costs.clone_from(&round.pool.costs);
                    next = 0;
                } else {
                    return;
                }
                continue;
            };
            next += 1;
            round.effort.spend(30);
            if !selected.contains(pattern)
                && let Some(projection) = projector.project(pattern, round.size_limit, round.effort)
            {
                round.measure(&projection);
                if round.offer(projection) {
                    selected.insert(pattern.clone());
                    has_selected = true;
                }
            }
        }
    }

    fn extend(&mut self, projector: &Projector<'_>, effort: &mut Effort) {
        let pattern = self.patterns[self.extended].clone();
        self.extended += 1;
        for variable in projector.neighbours(&pattern, effort) {
            effort.spend(150);
            let larger = extended(&pattern, variable);
            if self.listed.insert(larger.clone()) {
                self.patterns.push(larger);
            }
        }
    }
}
