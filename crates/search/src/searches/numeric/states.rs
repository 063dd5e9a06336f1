//! The states that a search of a numeric task has reached, and how.

use std::{iter::repeat_n, ops::Range};

use bdl_ground::Operator;

use crate::space::{ROOT, Registry, StateId, push_gently};

/// An operator, applied some times in a row.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub(super) operator: Operator,
    pub(super) times: u32,
}

pub(super) struct States {
    registry: Registry,
    /// Each state's parent, and the moves from there.
    origins: Vec<(StateId, Range<u32>)>,
    moves: Vec<Move>,
}

impl Move {
    pub(super) fn once(operator: Operator) -> Self {
        Self { operator, times: 1 }
    }
}

impl States {
    pub(super) fn new(initial: &[u64]) -> Self {
        let mut states =
            Self { registry: Registry::new(initial.len()), origins: Vec::new(), moves: Vec::new() };
        states.insert(initial, ROOT, &[]);
        states
    }

    pub(super) fn get(&self, id: StateId) -> &[u64] {
        self.registry.get(id)
    }

    pub(super) fn parent(&self, id: StateId) -> StateId {
        self.origins[id as usize].0
    }

    /// The number of a state, and whether it is new. A known state keeps its origin.
    pub(super) fn insert(
        &mut self,
        state: &[u64],
        parent: StateId,
        moves: &[Move],
    ) -> (StateId, bool) {
        let (id, is_new) = self.registry.insert(state);
        if is_new {
            push_gently(&mut self.origins, (parent, 0..0));
            self.set_origin(id, parent, moves);
        }
        (id, is_new)
    }

    pub(super) fn set_origin(&mut self, id: StateId, parent: StateId, moves: &[Move]) {
        let start = self.moves.len() as u32;
        moves.iter().for_each(|&each| push_gently(&mut self.moves, each));
        self.origins[id as usize] = (parent, start..self.moves.len() as u32);
    }

    pub(super) fn plan(&self, mut id: StateId) -> Vec<Operator> {
        let mut plan = Vec::new();
        while id != ROOT {
            let (parent, moves) = &self.origins[id as usize];
            let moves = self.moves[moves.start as usize..moves.end as usize].iter().rev();
            plan.extend(moves.flat_map(|it| repeat_n(it.operator, it.times as usize)));
            id = *parent;
        }
        plan.reverse();
        plan
    }
}
