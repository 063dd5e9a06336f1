//! What the mutexes imply for the states before and after an operator.
//!
//! A state has one fact of each variable and of each exhaustive group. If the mutexes leave only one,
//! that fact is implied, and if they leave none, there is no such state.

use super::pairs::Pairs;
use crate::{
    Fact, Lists, Operator, Task,
    bits::{contains, insert, intersect, members, remove_range},
};

/// Whether a pass starts from the initial state or from the goal.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// Operators as a pass sees them, in its own direction.
#[derive(Default)]
pub(super) struct Moves {
    pub(super) operators: Vec<Operator>,
    /// Facts that hold where the move starts.
    pub(super) needs: Lists,
    /// The variables whose values where it starts say nothing of those where it ends.
    pub(super) overwrites: Lists,
    /// Facts of changed variables that hold where it ends.
    pub(super) gives: Lists,
    /// Facts of changed variables that may or may not hold there.
    pub(super) may_give: Lists,
}

pub(super) struct Disambiguator<'a> {
    task: &'a Task,
    possible: &'a Pairs,
    /// The facts that are possible by themselves.
    alive: Vec<u64>,
    /// The basic variables and the exhaustive groups, and those that each fact is in.
    groups: Lists,
    groups_of: Lists,
    /// For each group, the last round of `complete` that looked at it.
    checked: Vec<usize>,
    round: usize,
    steps: usize,
}

impl<'a> Disambiguator<'a> {
    pub(super) fn new(task: &'a Task, possible: &'a Pairs, exhaustive: &Lists) -> Self {
        let mut alive = possible.no_facts();
        (0..possible.facts)
            .filter(|&it| possible.has(it, it))
            .for_each(|it| _ = insert(&mut alive, it));
        let mut groups: Lists = task.variables[..task.basic_variables].iter().cloned().collect();
        exhaustive.iter().for_each(|group| groups.push(group.iter().copied()));
        let (groups_of, checked) = (groups.inverted(task.facts()), vec![0; groups.len()]);
        Self { task, possible, alive, groups, groups_of, checked, round: 0, steps: 0 }
    }

    /// The facts that a state may have if it has the given ones, or `None` if no state has those.
    pub(super) fn facts_beside(&mut self, facts: &[Fact]) -> Option<Vec<u64>> {
        let mut known = facts.iter().copied().filter(|&it| self.task.is_basic(it)).collect();
        let mut allowed = self.alive.clone();
        self.complete(&mut known, &mut allowed).then_some(allowed)
    }

    /// The moves of those operators that the mutexes allow, or `None` if the effort runs out.
    pub(super) fn moves(
        &mut self,
        operators: &[Operator],
        direction: Direction,
        effort: &mut usize,
    ) -> Option<Moves> {
        let task = self.task;
        let variable = |fact: &Fact| task.variable_of[*fact as usize];
        let facts_of = |fact: &Fact| &task.variables[variable(fact) as usize];
        let mut moves = Moves::default();
        let (mut before, mut after) = (self.alive.clone(), self.alive.clone());
        let (mut pre, mut post, mut changed) = (Vec::new(), Vec::new(), Vec::new());
        for &operator in operators {
            *effort = effort.checked_sub(std::mem::take(&mut self.steps))?;
            let unsure = task.conditional_of(operator).flat_map(|it| &task.conditional.effects[it]);
            let effects = &task.operators.effects[operator];
            let is_sure = |it: &Fact| !unsure.clone().any(|other| variable(other) == variable(it));
            changed.clear();
            changed.extend(effects.iter().chain(unsure.clone()));
            post.clear();
            post.extend(effects.iter().copied().filter(is_sure));
            let sure = post.len();

            // What the operator leaves alone must go with its effects as well.
            before.copy_from_slice(&self.alive);
            post.iter().for_each(|&fact| intersect(&mut before, self.possible.row(fact)));
            after.copy_from_slice(&self.alive);
            changed.iter().for_each(|fact| remove_range(&mut after, facts_of(fact)));
            for ((before, unchanged), alive) in before.iter_mut().zip(&after).zip(&self.alive) {
                *before |= alive & !unchanged;
            }
            pre.clear();
            pre.extend(task.operators.conditions[operator].iter().filter(|&&it| task.is_basic(it)));
            if !self.complete(&mut pre, &mut before) {
                continue;
            }
            post.extend(pre.iter().filter(|&&fact| contains(&after, fact)));
            for ((after, before), alive) in after.iter_mut().zip(&before).zip(&self.alive) {
                *after = *after & before | alive & !*after;
            }
            if !self.complete(&mut post, &mut after) {
                continue;
            }

            moves.operators.push(operator);
            if direction == Direction::Forward {
                moves.overwrites.push(post[..sure].iter().map(variable));
                moves.needs.push(pre.iter().copied());
                moves.gives.push(post[..sure].iter().copied());
                moves
                    .may_give
                    .push(changed.iter().copied().filter(|it| !post[..sure].contains(it)));
            } else {
                let old = |it: &Fact| pre.iter().copied().find(|old| variable(old) == variable(it));
                moves.overwrites.push(changed.iter().map(variable));
                moves.needs.push(post.iter().copied());
                moves.gives.push(changed.iter().filter_map(old));
                let open = changed.iter().filter(|it| old(it).is_none());
                let values = open.flat_map(|it| facts_of(it).clone());
                moves.may_give.push(values.filter(|&fact| contains(&before, fact)));
            }
        }
        Some(moves)
    }

    /// Narrows `allowed` to the facts that go with all `known` ones, and adds to those the implied
    /// facts that narrow it further. Says whether a state is left.
    fn complete(&mut self, known: &mut Vec<Fact>, allowed: &mut [u64]) -> bool {
        known.iter().for_each(|&fact| intersect(allowed, self.possible.row(fact)));
        loop {
            if !known.iter().all(|&fact| contains(allowed, fact)) {
                return false;
            }
            self.round += 1;
            let count = known.len();
            self.steps += (count + 2) * allowed.len();
            let mut excluded: Vec<_> =
                self.alive.iter().zip(&*allowed).map(|(a, b)| a & !b).collect();
            for &fact in &*known {
                let variable = self.task.variable_of[fact as usize];
                remove_range(&mut excluded, &self.task.variables[variable as usize]);
            }
            for fact in members(excluded) {
                for &group in &self.groups_of[fact] {
                    self.steps += 2;
                    if std::mem::replace(&mut self.checked[group as usize], self.round)
                        == self.round
                    {
                        continue;
                    }
                    let mut left = self.groups[group].iter().filter(|&&it| contains(allowed, it));
                    match (left.next(), left.next()) {
                        (None, _) => return false,
                        (Some(&implied), None) => {
                            let row = self.possible.row(implied);
                            self.steps += row.len();
                            if allowed.iter().zip(row).any(|(allowed, row)| allowed & !row != 0) {
                                intersect(allowed, row);
                                known.push(implied);
                            }
                        }
                        _ => {}
                    }
                }
            }
            if known.len() == count {
                return true;
            }
        }
    }
}
