//! The selection problem as data, and its solution.
//!
//! There may be hundreds of thousands of ranges, of which a handful are chosen. The linear
//! relaxation of that is weak, since it may take a fraction of a long range. So a search goes
//! first: it drops the ranges that dynamic programmes over whole ranges prove useless, and looks at
//! a conflict only once a range of its group is chosen. It settles sets of the usual size. What it
//! leaves open in larger ones goes to CBC as an integer program.

mod bounds;
mod integer;
mod search;
#[cfg(test)]
mod tests;

use std::ops;

use bdl_mip::Failure;

/// Costs closer than this are equal.
const TOLERANCE: f64 = 1e-7;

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

/// A stretch that may be chosen.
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

/// Groups of stretches. One chosen range may reach into a group freely. A second is a *clash*, and
/// a third is forbidden.
#[derive(Clone, Debug, Default)]
pub struct Conflicts {
    /// The stretches of a group are from different sequences.
    pub groups: Vec<Vec<Stretch>>,
    /// What each clash costs. It is not negative.
    pub clash_cost: f64,
    /// How many clashes there may be in all.
    pub most_clashes: usize,
}

/// Some tasks in a row of one sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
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

/// What is known of a problem while it is being solved.
struct Progress {
    /// The cheapest choice so far. It is empty while there is none.
    best: Vec<usize>,
    /// Its cost, or infinity.
    cost: f64,
    /// No choice costs less.
    bound: f64,
    /// Any cheaper choice has only these ranges.
    open: Vec<usize>,
}

impl Problem {
    /// The cheapest choice that keeps all hard rules, if there is one. Effort is bounded by
    /// counting steps, not by the clock, so the same problem always gets the same answer.
    pub fn solve(&self) -> Result<Choice, Failure> {
        let mut progress = search::run(self, search::EFFORT);
        integer::improve(self, &mut progress);
        progress.into_choice()
    }

    /// As [`Self::solve`], but content with the choice of a shorter search, if that finds one.
    pub fn sketch(&self) -> Result<Choice, Failure> {
        match search::run(self, search::EFFORT / 3).into_choice() {
            Err(Failure::Stopped) => self.solve(),
            answer => answer,
        }
    }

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
    fn meets(&self, Stretch { sequence, steps }: &Stretch) -> bool {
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

    fn distance(&self, sum: usize) -> usize {
        sum.abs_diff(sum.clamp(*self.wanted.start(), *self.wanted.end()))
    }

    /// An upper bound on the sum over `tasks` tasks from these ranges, each given with its length.
    fn reach(&self, ranges: impl Iterator<Item = (usize, usize)>, tasks: usize) -> usize {
        let (amount, length) = ranges.fold((0, 1), |densest, (range, length)| {
            let amount = self.amounts[range];
            if amount * densest.1 > densest.0 * length { (amount, length) } else { densest }
        });
        amount * tasks / length
    }

    /// Infinite for a sum that is not allowed.
    fn cost(&self, sum: usize) -> f64 {
        match (self.distance(sum), self.strictness) {
            (0, _) => 0.0,
            (_, Strictness::Hard) => f64::INFINITY,
            (miss, Strictness::Soft(weight)) => weight * (miss * miss) as f64,
        }
    }
}

impl Default for Progress {
    fn default() -> Self {
        Self { best: Vec::new(), cost: f64::INFINITY, bound: f64::MIN, open: Vec::new() }
    }
}

impl Progress {
    /// Whether a cost, or a bound on one, is below that of the best choice.
    fn is_beaten_by(&self, cost: f64) -> bool {
        cost < self.cost - TOLERANCE
    }

    fn is_settled(&self) -> bool {
        !self.is_beaten_by(self.bound)
    }

    fn offer(&mut self, choice: &[usize], cost: f64) {
        if self.is_beaten_by(cost) {
            (self.best, self.cost) = (choice.to_vec(), cost);
        }
    }

    fn into_choice(mut self) -> Result<Choice, Failure> {
        if self.best.is_empty() {
            return Err(if self.is_settled() { Failure::Infeasible } else { Failure::Stopped });
        }
        let gap = if self.is_settled() { 0.0 } else { self.cost - self.bound };
        self.best.sort_unstable();
        Ok(Choice { ranges: self.best, cost: self.cost, gap })
    }
}
