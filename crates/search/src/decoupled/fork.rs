//! Splitting a task into a centre and leaves.

use bdl_ground::{Fact, Lists, Operator, Task, bits};
use rustc_hash::FxHashMap;

use super::leaf::{Leaf, LeafOperator};

pub(crate) struct Fork {
    /// The task with only the centre's operators and goals.
    pub(crate) centre: Task,
    /// The number that each of those operators has in the whole task.
    pub(crate) originals: Vec<Operator>,
    /// The variables that are in no leaf.
    pub(crate) variables: Vec<usize>,
    pub(super) leaves: Vec<Leaf>,
    /// What the leaves' operators need of the centre. Each different set of facts is a *guard*.
    guards: Lists,
}

impl Fork {
    /// The fork with the most leaves, if that has at least two.
    pub(crate) fn find(task: &Task) -> Option<Self> {
        if !task.conditional.is_empty() || task.basic_variables < task.variables.len() {
            return None;
        }
        let (mut guards, mut guard_numbers) = (Lists::default(), FxHashMap::default());
        let mut is_central = vec![true; task.variables.len()];
        let mut leaves = Vec::new();
        let candidates = candidates(task);
        for (variables, operators) in candidates.iter().filter(|_| candidates.len() > 1) {
            let is_own = |fact: &Fact| variables.contains(&task.variable_of[*fact as usize]);
            let operators = operators.iter().map(|&operator| {
                let (needs, guard): (_, Vec<_>) =
                    task.operators.conditions[operator].iter().partition(|fact| is_own(fact));
                let guard = *guard_numbers.entry(guard).or_insert_with_key(|guard| {
                    guards.push(guard.iter().copied());
                    guards.len() as u32 - 1
                });
                LeafOperator { operator, needs, guard }
            });
            // A leaf that is too large is part of the centre, which does not change the others.
            if let Some(leaf) = Leaf::explore(task, variables, &operators.collect::<Vec<_>>()) {
                variables.iter().for_each(|&variable| is_central[variable as usize] = false);
                leaves.push(leaf);
            }
        }
        if leaves.len() < 2 {
            return None;
        }

        let variables = (0..task.variables.len()).filter(|&it| is_central[it]).collect();
        let is_central = |fact: &Fact| is_central[task.variable_of[*fact as usize] as usize];
        let mut centre = task.clone();
        centre.goal.retain(is_central);
        (centre.operators, centre.costs) = Default::default();
        let mut originals = Vec::new();
        for (operator, (conditions, effects)) in (0..).zip(task.operators.iter()) {
            if effects.first().is_some_and(is_central) {
                centre.operators.push(conditions, effects);
                centre.costs.push(task.costs[operator as usize]);
                originals.push(operator);
            }
        }
        Some(Self { centre, originals, variables, leaves, guards })
    }

    /// The set of the guards that hold in a state of the centre.
    pub(crate) fn open_guards(&self, state: &[Fact]) -> Vec<u64> {
        let holds =
            |&guard: &u32| self.guards[guard].iter().all(|&it| self.centre.holds(state, it));
        bits::of(self.guards.len(), (0..self.guards.len() as u32).filter(holds))
    }

    /// The cheapest plan that has the given operators of the centre, which must be part of some plan.
    pub(crate) fn complete(&self, path: &[Operator]) -> Vec<Operator> {
        let mut state = self.centre.initial.clone();
        let mut open_guards = vec![self.open_guards(&state)];
        for &operator in path {
            self.centre.apply(&state.clone(), operator, &mut state);
            open_guards.push(self.open_guards(&state));
        }
        let leaves = self.leaves.iter().flat_map(|leaf| leaf.cheapest_path(&open_guards));
        let centre = path.iter().map(|&operator| self.originals[operator as usize]).enumerate();
        // The sort is stable, so the leaves move before the centre leaves a state.
        let mut steps: Vec<_> = leaves.chain(centre).collect();
        steps.sort_by_key(|&(time, _)| time);
        steps.into_iter().map(|(_, operator)| operator).collect()
    }
}

/// The groups of variables that only their own operators read, each with those operators. Variables
/// that one operator changes together are in one group.
fn candidates(task: &Task) -> Vec<(Vec<u32>, Vec<Operator>)> {
    let variable = |fact: &Fact| task.variable_of[*fact as usize];
    let written: Lists = task.operators.effects.iter().map(|it| it.iter().map(variable)).collect();
    let writers = written.inverted(task.variables.len());
    let mut group_of = vec![None; task.variables.len()];
    let mut groups = Vec::new();
    for first in 0..task.variables.len() as u32 {
        let (mut variables, mut operators, mut pending) = (Vec::new(), Vec::new(), vec![first]);
        while let Some(next) = pending.pop() {
            if group_of[next as usize].is_none() {
                group_of[next as usize] = Some(groups.len());
                variables.push(next);
                pending.extend(writers[next].iter().flat_map(|&it| &written[it]));
                operators.extend(writers[next].iter().filter(|&&it| written[it][0] == next));
            }
        }
        if !variables.is_empty() {
            groups.push((variables, operators));
        }
    }

    let mut is_read_by_others = vec![false; groups.len()];
    for (own, (_, operators)) in groups.iter().enumerate() {
        let read = operators.iter().flat_map(|&it: &Operator| &task.operators.conditions[it]);
        for group in read.filter_map(|fact| group_of[variable(fact) as usize]) {
            is_read_by_others[group] |= group != own;
        }
    }
    groups.into_iter().zip(is_read_by_others).filter(|it| !it.1).map(|it| it.0).collect()
}
