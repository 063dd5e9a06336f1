//! Keeping states with mutexes out of the search (Torralba, Alcázar, Kissmann and Edelkamp, AIJ 2017).
//!
//! They are taken out of the goal once. After that, each operator only has to rule out the mutexes
//! that it could bring about itself.

use bdl_ground::{Fact, Lists, Operator, Task};

use crate::{
    diagrams::{Bdd, Diagrams},
    encoding::Encoding,
    relation::Direction,
};

/// An operator goes without its constraints if they take more steps than this for each.
const STEPS_PER_MUTEX: u64 = 500;

pub(crate) struct Constraints<'a> {
    task: &'a Task,
    encoding: &'a Encoding,
    /// The mutexes of each fact that a forward search can meet, and those that a backward one can.
    mutexes: [Lists; 2],
    /// For each fact, the last call of `restrict` in which it could not hold at the source.
    excluded: Vec<u32>,
    calls: u32,
}

impl<'a> Constraints<'a> {
    pub(crate) fn new(task: &'a Task, encoding: &'a Encoding) -> Self {
        let (mut backward, mut forward) = (Lists::default(), Lists::default());
        for (all, dead_ends) in task.mutexes.iter().zip(task.backward_mutexes.iter()) {
            backward.push(all.iter().copied().filter(|it| dead_ends.binary_search(it).is_err()));
            forward.push(dead_ends.iter().copied());
        }
        let mut mutexes = [forward, backward];
        for lists in &mut mutexes {
            (lists.len()..task.facts()).for_each(|_| lists.push([]));
        }
        Self { task, encoding, mutexes, excluded: vec![0; task.facts()], calls: 0 }
    }

    /// Sets that together hold just the states that no invariant rules out, lowest in the BDDs last.
    pub(crate) fn invariants(&self, diagrams: &Diagrams) -> Vec<Bdd> {
        let Self { task, encoding, .. } = self;
        let position = |fact: Fact| encoding.bits[task.variable_of[fact as usize] as usize].start;
        let set = |fact: &Fact| encoding.old[*fact as usize].clone();
        let mut invariants = Vec::new();
        for variable in encoding.order() {
            let mut cases = Vec::new();
            for fact in task.variables[variable as usize].clone() {
                let mutexes = self.mutexes[Direction::Backward as usize][fact].iter();
                let below = mutexes.filter(|&&other| position(other) > position(fact));
                let below = diagrams.any(below.map(set));
                cases.push(diagrams.and_not(&set(&fact), &below));
            }
            invariants.push((encoding.bits[variable as usize].start, diagrams.any(cases)));
        }
        for group in task.exhaustive_groups().iter() {
            let top = group.iter().map(|&fact| position(fact)).min().unwrap_or_default();
            invariants.push((top, diagrams.any(group.iter().map(set))));
        }
        invariants.sort_by_key(|&(top, _)| top);
        invariants.into_iter().map(|(_, states)| states).filter(|it| !it.is_true()).collect()
    }

    /// Those of an operator's transitions that take a search in one direction to no new mutex, or
    /// `None` to keep them all. The state that the search comes from is the *source*.
    pub(crate) fn restrict(
        &mut self,
        transitions: &Bdd,
        operator: Operator,
        changed: &[u32],
        way: Direction,
        diagrams: &Diagrams,
    ) -> Option<Bdd> {
        let (task, encoding) = (self.task, self.encoding);
        let mutexes = &self.mutexes[way as usize];
        if mutexes.items().is_empty() {
            return None;
        }
        let variable = |fact: Fact| task.variable_of[fact as usize];
        let is_changed = |fact: Fact| changed.binary_search(&variable(fact)).is_ok();
        let before = &task.operators.conditions[operator];
        let mut after: Vec<_> = before.iter().copied().filter(|&it| !is_changed(it)).collect();
        if task.conditional_of(operator).is_empty() {
            after.extend(&task.operators.effects[operator]);
        }
        let (source, target) =
            if way == Direction::Forward { (before, &after[..]) } else { (&after[..], before) };

        self.calls += 1;
        for &fact in source {
            let rivals = self.mutexes.iter().flat_map(|mutexes| &mutexes[fact]);
            rivals.for_each(|&other| self.excluded[other as usize] = self.calls);
        }
        let is_open = |fact: Fact| !target.iter().any(|&it| variable(it) == variable(fact));
        let may_hold = |&fact: &Fact| {
            (is_changed(fact) || self.excluded[fact as usize] != self.calls) && is_open(fact)
        };
        let at_target = |fact: Fact| {
            let is_new = way == Direction::Forward && is_changed(fact);
            &(if is_new { &encoding.new } else { &encoding.old })[fact as usize]
        };
        let mut threats = Vec::new();
        for &changed in changed {
            let known = target.iter().find(|&&fact| variable(fact) == changed);
            for fact in known.map_or(task.variables[changed as usize].clone(), |&it| it..it + 1) {
                let mut others: Vec<_> = mutexes[fact].iter().copied().filter(may_hold).collect();
                if known.is_none() {
                    others.extend(target.iter().filter(|it| mutexes[fact].contains(it)));
                }
                if !others.is_empty() {
                    threats.push((fact, others));
                }
            }
        }
        let count: usize = threats.iter().map(|(_, others)| others.len()).sum();
        if count == 0 {
            return None;
        }
        diagrams.within(STEPS_PER_MUTEX * (count + before.len()) as u64, || {
            threats.iter().fold(transitions.clone(), |transitions, (fact, others)| {
                let others = diagrams.any(others.iter().map(|&it| at_target(it).clone()));
                let mutex = diagrams.and(at_target(*fact), &others);
                diagrams.and_not(&transitions, &mutex)
            })
        })
    }
}
