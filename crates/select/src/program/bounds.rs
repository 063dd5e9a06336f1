//! The least that completing a choice can cost, by a dynamic programme for each rule.
//!
//! Each programme heeds one rule and the number of tasks. It may take a range twice and knows of no
//! conflict, so of the ranges with equal length and amount only the cheapest matters.

use std::ops::{Index, IndexMut};

use super::Rule;

/// A range that may still be added to a choice.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// Its position in the problem.
    pub(super) range: usize,
    pub(super) length: usize,
    /// How many clashes it would add.
    pub(super) clashes: usize,
    /// What it and those clashes cost.
    pub(super) cost: f64,
    /// No completion that has it costs less, with all that the rules charge.
    pub(super) bound: f64,
}

/// Sets the bounds of the candidates for the last `room` tasks of the `chosen` ranges. Returns
/// about how many steps that took.
pub(super) fn update(
    candidates: &mut [Candidate],
    room: usize,
    rules: &[Rule],
    chosen: &[usize],
) -> usize {
    let mut steps = 0;
    let mut totals = vec![Least::default(); candidates.len()];
    for rule in rules {
        let mut outlook = Outlook::new(candidates, room, rule, rule.sum(chosen));
        for (candidate, total) in candidates.iter().zip(&mut totals) {
            let least = outlook.after(candidate);
            // The other ranges can be paid for only once, but every rule charges for itself.
            total.ranges = total.ranges.max(least.ranges);
            total.rules += least.rules;
        }
        steps += outlook.steps;
    }
    for (candidate, total) in candidates.iter_mut().zip(totals) {
        candidate.bound = candidate.cost + total.ranges + total.rules;
    }
    steps
}

/// A bound on what is still to be paid, in two parts.
#[derive(Clone, Copy)]
struct Least {
    /// What rules charge, whichever ranges follow.
    rules: f64,
    /// The rest: for those ranges, and what rules charge beyond that.
    ranges: f64,
}

impl Least {
    const IMPOSSIBLE: Self = Self { rules: f64::INFINITY, ranges: 0.0 };
}

impl Default for Least {
    fn default() -> Self {
        Self { rules: 0.0, ranges: f64::MIN }
    }
}

/// How a choice can be completed, as far as one rule can tell.
struct Outlook<'a> {
    rule: &'a Rule,
    room: usize,
    /// What the rule charges if the sum grows by so much. The last entry stands for all beyond it.
    charges: Vec<f64>,
    /// The least cost of any ranges with so many tasks and so much amount together.
    fillings: Table<f64>,
    known: Table<Option<Least>>,
    steps: usize,
}

impl<'a> Outlook<'a> {
    fn new(candidates: &[Candidate], room: usize, rule: &'a Rule, sum: usize) -> Self {
        let reach = rule.reach(candidates.iter().map(|it| (it.range, it.length)), room);
        let is_only_a_minimum = sum + reach <= *rule.wanted.end();
        let top = if is_only_a_minimum { rule.wanted.start().saturating_sub(sum) } else { reach };
        let charges = Vec::from_iter((sum..=sum + top).map(|sum| rule.cost(sum)));

        let mut cheapest = Table::new(room, top, f64::INFINITY);
        let mut shortest = room;
        for Candidate { range, length, cost, .. } in candidates {
            let entry = &mut cheapest[*length][rule.amounts[*range].min(top)];
            *entry = entry.min(*cost);
            shortest = shortest.min(*length);
        }

        let mut steps = 3 * candidates.len() + room * top;
        let mut fillings = Table::new(room - shortest, top, f64::INFINITY);
        fillings[0][0] = 0.0;
        let mut kinds = Vec::new();
        for tasks in shortest..=room - shortest {
            // A range that costs no less than shorter ones with its length and amount adds nothing.
            for (amount, &cost) in cheapest[tasks].iter().enumerate() {
                if cost < fillings[tasks][amount] {
                    fillings[tasks][amount] = cost;
                    kinds.push((tasks, amount, cost));
                }
            }
            for amount in 0..=top {
                let so_far = fillings[tasks][amount];
                if so_far < f64::INFINITY {
                    for &(length, more, cost) in
                        kinds.iter().take_while(|kind| tasks + kind.0 + shortest <= room)
                    {
                        let entry = &mut fillings[tasks + length][(amount + more).min(top)];
                        *entry = entry.min(so_far + cost);
                        steps += 1;
                    }
                }
            }
        }
        Self { rule, room, charges, fillings, known: Table::new(room, top, None), steps }
    }

    fn after(&mut self, candidate: &Candidate) -> Least {
        let top = self.charges.len() - 1;
        let amount = self.rule.amounts[candidate.range].min(top);
        *self.known[candidate.length][amount].get_or_insert_with(|| {
            self.steps += top;
            let (mut rules, mut all) = (f64::INFINITY, f64::INFINITY);
            for (more, &cost) in self.fillings[self.room - candidate.length].iter().enumerate() {
                if cost < f64::INFINITY {
                    let charge = self.charges[(amount + more).min(top)];
                    (rules, all) = (rules.min(charge), all.min(cost + charge));
                }
            }
            if all < f64::INFINITY {
                Least { rules, ranges: all - rules }
            } else {
                Least::IMPOSSIBLE
            }
        })
    }
}

/// A row for each number of tasks, with an entry for each amount.
struct Table<T> {
    entries: Vec<T>,
    width: usize,
}

impl<T: Clone> Table<T> {
    fn new(most_tasks: usize, most_amount: usize, entry: T) -> Self {
        let width = most_amount + 1;
        Self { entries: vec![entry; (most_tasks + 1) * width], width }
    }
}

impl<T> Index<usize> for Table<T> {
    type Output = [T];

    fn index(&self, tasks: usize) -> &[T] {
        &self.entries[tasks * self.width..][..self.width]
    }
}

impl<T> IndexMut<usize> for Table<T> {
    fn index_mut(&mut self, tasks: usize) -> &mut [T] {
        &mut self.entries[tasks * self.width..][..self.width]
    }
}
