//! The landmarks of every fact, by Zhu and Givan's propagation of labels through the relaxed task.

use std::{collections::VecDeque, mem::replace};

use bdl_ground::{Fact, Task};

use crate::heuristics::{Network, Relaxation};

/// Labels are cut to this length, or a long chain of facts would take quadratic memory. A label with
/// fewer facts is still right, and chaining back through the labels finds the earlier links again.
const MAX_LABEL: usize = 128;

pub(super) struct Labels {
    /// For each reachable fact, those that have to be achieved before it.
    before: Vec<Option<Vec<Fact>>>,
    is_initial: Vec<bool>,
}

impl Labels {
    pub(super) fn new(task: &Task, relaxation: &Relaxation) -> Self {
        let Relaxation { network: Network { rules, users, .. }, truth, .. } = relaxation;
        let facts = relaxation.network.facts();
        let mut labels = Self { before: vec![None; facts], is_initial: vec![false; facts] };
        let mut missing: Vec<_> = rules.conditions.iter().map(|it| it.len() as u32).collect();
        // A rule waits here until it has passed on the latest labels of its conditions.
        let (mut queue, mut is_queued) = (VecDeque::new(), vec![false; rules.len()]);
        // Facts with a new label, and whether that is their first.
        let mut changed = Vec::new();
        for &fact in task.initial.iter().chain([truth]) {
            labels.before[fact as usize] = Some(Vec::new());
            labels.is_initial[fact as usize] = true;
            changed.push((fact, true));
        }
        let (mut needed, mut is_needed) = (Vec::new(), vec![false; facts]);
        loop {
            for (fact, is_first) in changed.drain(..) {
                for &rule in &users[fact] {
                    missing[rule as usize] -= u32::from(is_first);
                    if missing[rule as usize] == 0 && !replace(&mut is_queued[rule as usize], true)
                    {
                        queue.push_back(rule);
                    }
                }
            }
            let Some(rule) = queue.pop_front() else { return labels };
            is_queued[rule as usize] = false;
            let is_settled =
                |&fact: &Fact| labels.is_reachable(fact) && labels.before(fact).is_empty();
            if rules.effects[rule].iter().all(is_settled) {
                continue;
            }
            labels.needed_for(&rules.conditions[rule]).for_each(|fact| {
                if !replace(&mut is_needed[fact as usize], true) {
                    needed.push(fact);
                }
            });
            for &effect in &rules.effects[rule] {
                let label = &mut labels.before[effect as usize];
                let old = label.as_ref().map(Vec::len);
                let kept = &needed[needed.len().saturating_sub(MAX_LABEL)..];
                let label = label.get_or_insert_with(|| kept.into());
                label.retain(|&fact| is_needed[fact as usize]);
                changed.extend((old != Some(label.len())).then_some((effect, old.is_none())));
            }
            needed.drain(..).for_each(|fact| is_needed[fact as usize] = false);
        }
    }

    pub(super) fn is_initial(&self, fact: Fact) -> bool {
        self.is_initial[fact as usize]
    }

    pub(super) fn is_reachable(&self, fact: Fact) -> bool {
        self.before[fact as usize].is_some()
    }

    pub(super) fn before(&self, fact: Fact) -> &[Fact] {
        self.before[fact as usize].as_deref().unwrap_or_default()
    }

    /// What has to be achieved for all these facts to hold, with repeats.
    pub(super) fn needed_for<'a>(&'a self, facts: &'a [Fact]) -> impl Iterator<Item = Fact> {
        let achieved = facts.iter().filter(|&&fact| !self.is_initial(fact));
        achieved.flat_map(|fact| self.before(*fact).iter().chain([fact])).copied()
    }
}
