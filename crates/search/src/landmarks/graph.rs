//! The landmarks of the goal, by chaining backwards as Richter, Helmert and Westphal do.

use std::collections::VecDeque;

use bdl_ground::{Fact, Lists, Task};

use super::labels::Labels;
use crate::heuristics::Relaxation;

/// A landmark with more alternatives says too little. The bound is LAMA's.
const MAX_ALTERNATIVES: usize = 4;

#[derive(Default)]
pub(super) struct Landmark {
    /// One of these has to hold.
    pub(super) facts: Vec<Fact>,
    pub(super) is_goal: bool,
    /// Whether it holds in the initial state.
    pub(super) is_initial: bool,
    /// The landmarks that it must hold right before, when they are first achieved.
    pub(super) enables: Vec<u32>,
    /// Landmarks that come before it in every plan.
    pub(super) parents: Vec<u32>,
    /// Facts that hold whenever it has just been achieved for the first time.
    pub(super) side_effects: Vec<Fact>,
}

pub(super) fn find(task: &Task, relaxation: &Relaxation) -> Vec<Landmark> {
    let mut builder = Builder {
        task,
        relaxation,
        labels: Labels::new(task, relaxation),
        achievers: relaxation.network.rules.effects.inverted(relaxation.network.facts()),
        landmarks: Vec::new(),
        landmark_of: vec![None; task.facts()],
        disjunctions: VecDeque::new(),
    };
    for &fact in &task.goal {
        let goal = builder.add(&[fact]);
        builder.landmarks[goal as usize].is_goal = true;
    }
    // Single facts go first, as a disjunction is of no use if one of its facts is a landmark.
    let mut next = 0;
    loop {
        if next < builder.landmarks.len() {
            builder.chain_back(next as u32);
            next += 1;
        } else if let Some((facts, enabled)) = builder.disjunctions.pop_front() {
            builder.add_disjunction(&facts, enabled);
        } else {
            return builder.landmarks;
        }
    }
}

struct Builder<'a> {
    task: &'a Task,
    relaxation: &'a Relaxation,
    labels: Labels,
    achievers: Lists,
    landmarks: Vec<Landmark>,
    /// For each fact, the latest landmark that has it.
    landmark_of: Vec<Option<u32>>,
    /// Sets of facts that wait to become landmarks, each with the landmark that it enables.
    disjunctions: VecDeque<(Vec<Fact>, u32)>,
}

impl Builder<'_> {
    fn known(&self, facts: &[Fact]) -> Option<u32> {
        self.landmark_of[facts[0] as usize].filter(|&id| self.landmarks[id as usize].facts == facts)
    }

    fn add(&mut self, facts: &[Fact]) -> u32 {
        self.known(facts).unwrap_or_else(|| {
            let id = self.landmarks.len() as u32;
            facts.iter().for_each(|&fact| self.landmark_of[fact as usize] = Some(id));
            let is_initial = facts.iter().any(|&fact| self.labels.is_initial(fact));
            self.landmarks.push(Landmark {
                facts: facts.into(),
                is_initial,
                ..Landmark::default()
            });
            id
        })
    }

    fn add_enabler(&mut self, facts: &[Fact], enabled: u32) {
        let id = self.add(facts);
        self.landmarks[id as usize].enables.push(enabled);
        self.landmarks[enabled as usize].parents.push(id);
    }

    fn add_disjunction(&mut self, facts: &[Fact], enabled: u32) {
        let is_unused = |&fact: &Fact| self.landmark_of[fact as usize].is_none();
        if self.known(facts).is_some() || facts.iter().all(is_unused) {
            self.add_enabler(facts, enabled);
        }
    }

    /// Adds what all rules need that can be the first to achieve a landmark.
    fn chain_back(&mut self, id: u32) {
        let Landmark { facts, is_initial: false, .. } = &self.landmarks[id as usize] else {
            return;
        };
        let (task, rules, labels) = (self.task, &self.relaxation.network.rules, &self.labels);
        let can_be_first = |&rule: &u32| {
            let conditions = &rules.conditions[rule];
            conditions.iter().all(|&fact| labels.is_reachable(fact))
                && !labels.needed_for(conditions).any(|fact| facts.contains(&fact))
        };
        let achievers = facts.iter().flat_map(|&fact| &self.achievers[fact]).copied();
        let first: Vec<_> = achievers.filter(can_be_first).collect();
        let is_real = |&fact: &Fact| (fact as usize) < task.facts();
        let conditions = shared(first.iter().map(|&rule| &rules.conditions[rule]));
        let earlier =
            if let [fact] = facts[..] { labels.before(fact).to_vec() } else { Vec::new() };

        let is_operator = |rule: u32| (rule as usize) < task.operators.len();
        let effects =
            |&rule: &u32| if is_operator(rule) { &task.operators.effects[rule] } else { &[] };
        self.landmarks[id as usize].side_effects = shared(first.iter().map(effects));
        for facts in self.alternatives(&first, &conditions) {
            self.disjunctions.push_back((facts, id));
        }
        for fact in conditions.into_iter().filter(is_real) {
            self.add_enabler(&[fact], id);
        }
        for fact in earlier.into_iter().filter(is_real) {
            let parent = self.add(&[fact]);
            self.landmarks[id as usize].parents.push(parent);
        }
    }

    /// Small sets of facts of one predicate, of which each of the rules needs one.
    fn alternatives(&self, rules: &[u32], shared: &[Fact]) -> Vec<Vec<Fact>> {
        let conditions = |rule: u32| {
            let own = self.relaxation.network.rules.conditions[rule]
                .iter()
                .filter(|it| !shared.contains(it));
            own.filter_map(|&fact| Some(((*self.task.predicates.get(fact as usize)?)?, fact)))
        };
        let mut predicates: Vec<_> =
            rules.iter().take(1).flat_map(|&rule| conditions(rule)).map(|it| it.0).collect();
        predicates.sort_unstable();
        predicates.dedup();
        let alternatives = |predicate| {
            let mut facts = Vec::new();
            for &rule in rules {
                let known = facts.len();
                facts.extend(conditions(rule).filter(|it| it.0 == predicate).map(|it| it.1));
                let has_one = facts.len() > known;
                facts.sort_unstable();
                facts.dedup();
                if !has_one || facts.len() > MAX_ALTERNATIVES {
                    return None;
                }
            }
            facts.iter().all(|&fact| !self.labels.is_initial(fact)).then_some(facts)
        };
        predicates.into_iter().filter_map(alternatives).collect()
    }
}

/// The facts that are in all of the lists. There are none if there is no list.
fn shared<'a>(mut lists: impl Iterator<Item = &'a [Fact]>) -> Vec<Fact> {
    let mut facts = lists.next().unwrap_or_default().to_vec();
    lists.for_each(|list| facts.retain(|fact| list.contains(fact)));
    facts
}
