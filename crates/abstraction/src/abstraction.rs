//! An abstraction as an explicit transition system.

use std::rc::Rc;

use bdl_ground::{Cost, Fact, Lists};

use crate::{
    effort::Effort,
    mapping::{AbstractState, DEAD_END, Mapping},
};

/// Costs and distances stop here, so that their sums and differences fit 32 bits.
pub(crate) const MAX_COST: Cost = (1 << 30) - 1;

/// A group of operators that have the same transitions.
pub(crate) type Label = u32;

#[derive(Clone, Copy)]
pub(crate) struct Transition {
    pub(crate) source: AbstractState,
    pub(crate) label: Label,
    pub(crate) target: AbstractState,
}

/// An abstraction as its builder leaves it. State 0 is `DEAD_END`, and has no transitions.
pub(crate) struct Draft {
    pub(crate) mapping: Mapping,
    pub(crate) states: usize,
    pub(crate) goals: Vec<AbstractState>,
    /// Without self-loops.
    pub(crate) transitions: Vec<Transition>,
    /// The operators of each label. All other operators only have self-loops.
    pub(crate) operators: Lists,
    /// Whether each label has a self-loop.
    pub(crate) loops: Vec<bool>,
}

pub(crate) struct Abstraction {
    pub(crate) mapping: Rc<Mapping>,
    pub(crate) goals: Vec<AbstractState>,
    pub(crate) operators: Lists,
    /// Whether it shows some states to be dead ends.
    has_dead_ends: bool,
    /// Whether each label has a self-loop.
    pub(crate) loops: Vec<bool>,
    /// The sources and labels of the transitions, by target.
    incoming: Vec<(AbstractState, Label)>,
    bounds: Vec<u32>,
}

impl Abstraction {
    /// Merges the states that cannot reach a goal, and numbers the others from the goals outwards.
    pub(crate) fn new(draft: Draft, effort: &mut Effort) -> Self {
        let Draft { mut mapping, states, goals, transitions, operators, loops } = draft;
        effort.spend(300 + mapping.size() + 8 * (states + transitions.len()));
        let mut bounds = vec![0; states + 1];
        transitions.iter().for_each(|it| bounds[it.target as usize] += 1);
        (1..=states).for_each(|state| bounds[state] += bounds[state - 1]);
        let mut by_target = vec![(0, 0); transitions.len()];
        for Transition { source, label, target } in transitions {
            bounds[target as usize] -= 1;
            by_target[bounds[target as usize]] = (source, label);
        }

        let mut names = vec![DEAD_END; states];
        let mut alive = vec![DEAD_END];
        let mut name = |state: AbstractState, alive: &mut Vec<_>| {
            if names[state as usize] == DEAD_END {
                names[state as usize] = alive.len() as AbstractState;
                alive.push(state);
            }
            names[state as usize]
        };
        let goals = goals.iter().map(|&goal| name(goal, &mut alive)).collect();
        let mut incoming = Vec::with_capacity(by_target.len());
        let mut new_bounds = vec![0];
        while let Some(&target) = alive.get(new_bounds.len() - 1) {
            let old = &by_target[bounds[target as usize]..bounds[target as usize + 1]];
            incoming.extend(old.iter().map(|&(source, label)| (name(source, &mut alive), label)));
            new_bounds.push(incoming.len() as u32);
        }
        mapping.rename(&names);
        let (mapping, has_dead_ends) = (Rc::new(mapping), alive.len() < states);
        Self { mapping, goals, operators, has_dead_ends, loops, incoming, bounds: new_bounds }
    }

    pub(crate) fn states(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(crate) fn transitions(&self) -> usize {
        self.incoming.len()
    }

    /// Whether it shows a state to be a dead end.
    pub(crate) fn refutes(&self, state: &[Fact]) -> bool {
        self.has_dead_ends && self.mapping.of(state) == DEAD_END
    }

    /// A measure of both its memory and the time that saturating it takes.
    pub(crate) fn size(&self) -> usize {
        let tables = self.mapping.size() / 2 + self.operators.items().len();
        50 + tables + 2 * self.states() + self.incoming.len()
    }

    #[inline]
    pub(crate) fn incoming(&self, target: AbstractState) -> &[(AbstractState, Label)] {
        let bounds = &self.bounds[target as usize..target as usize + 2];
        &self.incoming[bounds[0] as usize..bounds[1] as usize]
    }
}
