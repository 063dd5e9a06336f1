//! A Cartesian abstraction whose states can be split.

use std::ops::Range;

use bdl_ground::{Fact, Lists, Operator, Task, bits};

use super::subtasks::{Index, Subtask};
use crate::{
    abstraction::{Draft, Transition},
    mapping::{self, AbstractState, LEAF, Mapping, Node},
};

/// Stands for all states outside the subtask's region, and for having achieved its target.
pub(super) const GOAL: AbstractState = 1;

/// An operator, and the state at the other end of its transition.
pub(super) type Edge = (Operator, AbstractState);

pub(super) struct System<'a> {
    index: &'a Index<'a>,
    target: Fact,
    pub(super) states: Vec<State>,
    /// The decision tree that finds a state.
    nodes: Vec<Node>,
    children: Vec<u32>,
    pub(super) transitions: usize,
    pub(super) steps: usize,
}

/// Self-loops are not stored. Few of them ever become transitions, and those are found when they do.
#[derive(Clone, Default)]
pub(super) struct State {
    pub(super) facts: Vec<u64>,
    pub(super) incoming: Vec<Edge>,
    pub(super) outgoing: Vec<Edge>,
    /// The node whose leaf it is.
    parent: usize,
}

impl<'a> System<'a> {
    /// An abstraction with one state for the whole region.
    pub(super) fn new(index: &'a Index<'a>, subtask: &Subtask) -> Self {
        let Subtask { target, region } = subtask;
        let mut system = Self {
            index,
            target: *target,
            states: vec![State::default(); 3],
            nodes: Vec::new(),
            children: Vec::new(),
            transitions: 0,
            steps: 500 + index.task.facts(),
        };
        let is_inside = |fact: &Fact| bits::contains(region, *fact);
        for (variable, facts) in (0..).zip(&index.task.variables) {
            let outside: Vec<_> = facts.clone().filter(|fact| !is_inside(fact)).collect();
            if !outside.is_empty() {
                system.branch(2, variable, &outside, GOAL);
            }
        }
        system.states[2].facts.clone_from(region);
        for &operator in &index.producers[*target] {
            if index.task.operators.conditions[operator].iter().all(is_inside) {
                system.connect(2, operator, GOAL);
            }
        }
        system
    }

    pub(super) fn state_of(&self, state: &[Fact]) -> AbstractState {
        mapping::descend(&self.nodes, &self.children, state)
    }

    pub(super) fn has(&self, state: AbstractState, fact: Fact) -> bool {
        bits::contains(&self.states[state as usize].facts, fact)
    }

    pub(super) fn size(&self) -> usize {
        let words = self.index.task.facts().div_ceil(64);
        self.transitions + self.children.len() / 2 + self.states.len() * (10 + words)
    }

    /// Moves some, but not all, of the facts that a state has of a variable to a new state.
    pub(super) fn split(
        &mut self,
        old: AbstractState,
        variable: u32,
        moved: &[Fact],
    ) -> AbstractState {
        let Task { operators, variables, .. } = self.index.task;
        let domain = &variables[variable as usize];
        let new = self.states.len() as AbstractState;
        let loops = self.loops_that_set(old, domain);

        let kept = |&fact: &Fact| self.has(old, fact) && !moved.contains(&fact);
        let kept: Vec<_> = domain.clone().filter(kept).collect();
        let mut facts = self.states[old as usize].facts.clone();
        kept.iter().for_each(|&fact| bits::toggle(&mut facts, fact));
        moved.iter().for_each(|&fact| bits::toggle(&mut self.states[old as usize].facts, fact));
        self.states.push(State { facts, ..State::default() });
        self.states[new as usize].parent = self.branch(old, variable, moved, new);

        let halves = [(old, &kept[..]), (new, moved)];
        let on_variable = |facts: &[Fact]| facts.iter().copied().find(|it| domain.contains(it));
        let condition = |operator| on_variable(&operators.conditions[operator]);
        let effect = |operator| on_variable(&operators.effects[operator]);
        let (incoming, outgoing) = self.disconnect(old);
        self.steps += 400 + 4 * domain.len() + 40 * (incoming.len() + outgoing.len() + loops.len());
        for (half, facts) in halves {
            let meets = |system: &Self, other| facts.iter().any(|&fact| system.has(other, fact));
            for &(operator, source) in &incoming {
                let after = effect(operator).or(condition(operator));
                if after.map_or_else(|| meets(self, source), |fact| self.has(half, fact)) {
                    self.connect(source, operator, half);
                }
            }
            for &(operator, target) in &outgoing {
                let is_free =
                    || target == GOAL || effect(operator).is_some() || meets(self, target);
                if condition(operator).map_or_else(is_free, |fact| self.has(half, fact)) {
                    self.connect(half, operator, target);
                }
            }
            for &(operator, after) in &loops {
                if !self.has(half, after) && condition(operator).is_none_or(|it| self.has(half, it))
                {
                    self.connect(half, operator, old + new - half);
                }
            }
        }
        new
    }

    /// The operators that loop in a state and set a variable, each with the fact that it sets.
    fn loops_that_set(
        &mut self,
        state: AbstractState,
        domain: &Range<Fact>,
    ) -> Vec<(Operator, Fact)> {
        let Index { task, producers, .. } = self.index;
        let facts = &self.states[state as usize].facts;
        let has_all = |list: &[Fact]| list.iter().all(|&fact| bits::contains(facts, fact));
        let mut loops = Vec::new();
        for fact in domain.clone().filter(|&fact| bits::contains(facts, fact)) {
            self.steps += 6 * producers[fact].len();
            let stays = |&&it: &&Operator| {
                has_all(&task.operators.conditions[it]) && has_all(&task.operators.effects[it])
            };
            loops.extend(producers[fact].iter().filter(stays).map(|&operator| (operator, fact)));
        }
        debug_assert!(!bits::contains(facts, self.target), "its achievers lead to the goal");
        loops
    }

    fn connect(&mut self, source: AbstractState, operator: Operator, target: AbstractState) {
        self.states[source as usize].outgoing.push((operator, target));
        self.states[target as usize].incoming.push((operator, source));
        self.transitions += 1;
    }

    /// Removes a state's transitions, and returns the incoming and the outgoing ones.
    fn disconnect(&mut self, state: AbstractState) -> (Vec<Edge>, Vec<Edge>) {
        let incoming = std::mem::take(&mut self.states[state as usize].incoming);
        let outgoing = std::mem::take(&mut self.states[state as usize].outgoing);
        self.transitions -= incoming.len() + outgoing.len();
        let mut forget = |arcs: &[Edge], back: fn(&mut State) -> &mut Vec<Edge>| {
            let mut neighbours: Vec<_> = arcs.iter().map(|arc| arc.1).collect();
            neighbours.sort_unstable();
            neighbours.dedup();
            for neighbour in neighbours {
                let arcs = back(&mut self.states[neighbour as usize]);
                self.steps += 10 + arcs.len();
                arcs.retain(|arc| arc.1 != state);
            }
        };
        forget(&incoming, |state| &mut state.outgoing);
        forget(&outgoing, |state| &mut state.incoming);
        (incoming, outgoing)
    }

    /// Makes the tree lead to `new` in place of `old` for some facts. Returns the node that decides.
    fn branch(
        &mut self,
        old: AbstractState,
        variable: u32,
        facts: &[Fact],
        new: AbstractState,
    ) -> usize {
        let variables = &self.index.task.variables;
        let parent = &mut self.states[old as usize].parent;
        let above = self.nodes.get(*parent).copied();
        if above.is_none_or(|node| node.variable != variable) {
            *parent = self.nodes.len();
            if let Some(Node { variable, offset }) = above {
                for fact in variables[variable as usize].clone() {
                    let child = &mut self.children[offset.wrapping_add(fact) as usize];
                    if *child == LEAF | old {
                        *child = *parent as u32;
                    }
                }
            }
            let domain = &variables[variable as usize];
            let offset = (self.children.len() as u32).wrapping_sub(domain.start);
            self.nodes.push(Node { variable, offset });
            self.children.extend(domain.clone().map(|_| LEAF | old));
        }
        let offset = self.nodes[*parent].offset;
        facts
            .iter()
            .for_each(|&fact| self.children[offset.wrapping_add(fact) as usize] = LEAF | new);
        *parent
    }

    /// Each operator is a label, and is taken to loop: the goal state hides its other transitions.
    pub(super) fn into_draft(self) -> Draft {
        let mut labels = vec![None; self.index.task.operators.len()];
        let mut operators = Lists::default();
        let mut transitions = Vec::with_capacity(self.transitions);
        for (source, state) in (0..).zip(&self.states) {
            for &(operator, target) in &state.outgoing {
                let label = *labels[operator as usize].get_or_insert_with(|| {
                    operators.push([operator]);
                    operators.len() as u32 - 1
                });
                transitions.push(Transition { source, label, target });
            }
        }
        Draft {
            mapping: Mapping::Cartesian { nodes: self.nodes, children: self.children },
            states: self.states.len(),
            goals: vec![GOAL],
            transitions,
            loops: vec![true; operators.len()],
            operators,
        }
    }
}
