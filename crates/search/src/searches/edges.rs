//! Open lists of edges, for searches that generate a state only when it is to be expanded.
//!
//! A list holds one entry for all edges of a state that have the same key, and several lists can
//! share the operators. A state with a thousand successors is thus cheap to queue.

use bdl_ground::Operator;

use super::open_list::OpenList;
use crate::space::{Edge, StateId, push_gently};

/// The operators of the edges in some open lists.
#[derive(Default)]
pub(super) struct EdgeStore(Vec<Operator>);

/// Edges that leave one state. Their operators lie side by side in a store.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    parent: StateId,
    len: u32,
    start: usize,
}

impl EdgeStore {
    pub(super) fn add(
        &mut self,
        parent: StateId,
        operators: impl IntoIterator<Item = Operator>,
    ) -> Edges {
        let start = self.0.len();
        operators.into_iter().for_each(|operator| push_gently(&mut self.0, operator));
        Edges { parent, len: (self.0.len() - start) as u32, start }
    }
}

impl Edges {
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Removes the first edge. There must be one.
    pub(super) fn take(&mut self, store: &EdgeStore) -> Edge {
        let operator = store.0[self.start];
        (self.start, self.len) = (self.start + 1, self.len - 1);
        Edge { parent: self.parent, operator }
    }
}

/// Lowest key first, and among equal keys the oldest edge.
pub(super) struct EdgeList<Key>(OpenList<Key, Edges>);

impl<Key: Ord + Copy> EdgeList<Key> {
    pub(super) fn new() -> Self {
        Self(OpenList::new())
    }

    pub(super) fn push(&mut self, key: Key, edges: Edges) {
        if !edges.is_empty() {
            self.0.push(key, edges);
        }
    }

    pub(super) fn pop(&mut self, store: &EdgeStore) -> Option<Edge> {
        let edges = self.0.first_mut()?;
        let edge = edges.take(store);
        if edges.is_empty() {
            self.0.pop();
        }
        Some(edge)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
