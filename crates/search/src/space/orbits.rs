//! Keeping one state of each set of symmetric states (Domshlak, Katz and Shleyfman, 2012).
//!
//! The space then looks states up by their canonical state, but stores and expands the first real
//! state that it met of each orbit. A canonical state need not be reachable, so it would mislead
//! heuristics that rely on mutexes or on the path.

use bdl_ground::{Fact, Task};
use bdl_symmetry::Symmetries;

use super::{layout::Layout, registry::reserve_gently};
use crate::options::{Parameter, Values};

pub(crate) const SYMMETRIES: Parameter = Parameter {
    name: "symmetries",
    values: Values::Switch,
    description: "Treat states that differ only by a symmetry of the task as one",
};

pub(super) struct Orbits {
    pub(super) symmetries: Symmetries,
    /// The packed real state of each orbit.
    representatives: Vec<u64>,
    /// The state to canonicalize.
    pub(super) facts: Vec<Fact>,
    buffer: Vec<Fact>,
    pub(super) steps: u64,
}

impl Orbits {
    pub(super) fn new(task: &Task) -> Option<Self> {
        Some(Self {
            symmetries: Symmetries::find(task)?,
            representatives: Vec::new(),
            facts: Vec::new(),
            buffer: Vec::new(),
            steps: 0,
        })
    }

    /// Packs the canonical state of `self.facts`, given another state in both its forms.
    #[inline]
    pub(super) fn pack_canonical(&mut self, layout: &Layout, other: &[Fact], packed: &mut [u64]) {
        self.steps += self.symmetries.canonicalize(&mut self.facts, &mut self.buffer);
        for (&new, &old) in self.facts.iter().zip(other) {
            if new != old {
                layout.set(packed, new);
            }
        }
    }

    pub(super) fn representative(&self, id: u32, words: usize) -> &[u64] {
        &self.representatives[id as usize * words..][..words]
    }

    pub(super) fn push(&mut self, representative: &[u64]) {
        reserve_gently(&mut self.representatives, representative.len());
        self.representatives.extend_from_slice(representative);
    }

    pub(super) fn restart(&mut self, root: &[u64]) {
        self.representatives = root.to_vec();
    }
}
