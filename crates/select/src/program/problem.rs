//! The selection problem as data.

use std::ops;

/// Choose ranges, at most one per sequence, with exactly `tasks` tasks and at least cost.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// How many tasks the chosen ranges must hold together.
    pub tasks: usize,
    /// What there is to choose from.
    pub ranges: Vec<Range>,
    /// Bounds on sums over the chosen ranges.
    pub rules: Vec<Rule>,
    /// Ranges that do not go together.
    pub conflicts: Conflicts,
}

/// A subsequence that may be chosen, with its cost.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    /// Which sequence. They are numbered from 0.
    pub sequence: usize,
    /// Which of its tasks: one at least.
    pub steps: ops::Range<usize>,
    /// What choosing it costs.
    pub cost: f64,
}

/// A bound on the sum of some amount over the chosen ranges.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The amount of each range, in the order of [`Problem::ranges`].
    pub amounts: Vec<usize>,
    /// Where the sum should lie.
    pub wanted: ops::RangeInclusive<usize>,
    /// What happens if it does not.
    pub strictness: Strictness,
}

/// How binding a [`Rule`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strictness {
    /// It must hold.
    Hard,
    /// Missing it by x costs this weight times x².
    Soft(f64),
}

/// Groups of subsequences. One chosen range may reach into a group freely. A second is a *clash*, and
/// a third is forbidden.
#[derive(Clone, Debug, Default)]
pub struct Conflicts {
    /// The subsequences of a group are from different sequences.
    pub groups: Vec<Vec<Subsequence>>,
    /// What each clash costs. It is not negative.
    pub clash_cost: f64,
    /// How many clashes there may be in all.
    pub most_clashes: usize,
}

/// Some tasks in a row of one sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subsequence {
    /// Which sequence.
    pub sequence: usize,
    /// Which of its tasks.
    pub steps: ops::Range<usize>,
}

/// The answer to a [`Problem`].
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Positions in [`Problem::ranges`], ascending.
    pub ranges: Vec<usize>,
    /// The value of [`Problem::cost`] for them.
    pub cost: f64,
    /// A better choice can save at most this much. Zero proves that there is none.
    pub gap: f64,
}

impl Problem {
    /// What choosing these ranges costs, or `None` if that is not allowed.
    pub fn cost(&self, chosen: &[usize]) -> Option<f64> {
        let ranges = || chosen.iter().map(|&range| &self.ranges[range]);
        let tasks: usize = ranges().map(|range| range.steps.len()).sum();
        let alone = |range: &Range| ranges().filter(|r| r.sequence == range.sequence).count() == 1;
        if tasks != self.tasks || !ranges().all(alone) {
            return None;
        }
        let mut clashes = 0;
        for group in &self.conflicts.groups {
            match ranges().filter(|range| group.iter().any(|it| range.meets(it))).count() {
                0 | 1 => {}
                2 => clashes += 1,
                _ => return None,
            }
        }
        let cost = ranges().map(|range| range.cost).sum::<f64>()
            + self.rules.iter().map(|rule| rule.cost(rule.sum(chosen))).sum::<f64>()
            + clashes as f64 * self.conflicts.clash_cost;
        (clashes <= self.conflicts.most_clashes && cost < f64::INFINITY).then_some(cost)
    }
}

impl Range {
    pub(super) fn meets(&self, Subsequence { sequence, steps }: &Subsequence) -> bool {
        self.sequence == *sequence && self.steps.start < steps.end && steps.start < self.steps.end
    }
}

impl Rule {
    /// The rule's sum over some ranges.
    pub fn sum(&self, chosen: &[usize]) -> usize {
        chosen.iter().map(|&range| self.amounts[range]).sum()
    }

    /// How far that sum is from where it should lie.
    pub fn miss(&self, chosen: &[usize]) -> usize {
        self.distance(self.sum(chosen))
    }

    pub(super) fn distance(&self, sum: usize) -> usize {
        sum.abs_diff(sum.clamp(*self.wanted.start(), *self.wanted.end()))
    }

    /// An upper bound on the sum over `tasks` tasks from these ranges, each given with its length.
    pub(super) fn reach(
        &self,
        ranges: impl Iterator<Item = (usize, usize)>,
        tasks: usize,
    ) -> usize {
        let (amount, length) = ranges.fold((0, 1), |densest, (range, length)| {
            let amount = self.amounts[range];
            if amount * densest.1 > densest.0 * length { (amount, length) } else { densest }
        });
        amount * tasks / length
    }

    /// Infinite for a sum that is not allowed.
    pub(super) fn cost(&self, sum: usize) -> f64 {
        match (self.distance(sum), self.strictness) {
            (0, _) => 0.0,
            (_, Strictness::Hard) => f64::INFINITY,
            (miss, Strictness::Soft(weight)) => weight * (miss * miss) as f64,
        }
    }
}
