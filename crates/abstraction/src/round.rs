//! One round of making abstractions that complement each other.

use bdl_ground::{Cost, Fact};
use rand_chacha::ChaCha8Rng;

use crate::{abstraction::Abstraction, distances::Distances, effort::Effort, pool::Pool};

/// Each abstraction of a round is made for the costs that the earlier ones have left.
pub(crate) struct Round<'a> {
    pub(crate) costs: Vec<Cost>,
    /// States that the search has expanded lately. There is at least one.
    pub(crate) samples: &'a [Vec<Fact>],
    /// The size that one abstraction may have.
    pub(crate) size_limit: usize,
    /// The size that it may still add to the pool.
    pub(crate) room: usize,
    pub(crate) distances: Distances,
    pub(crate) effort: &'a mut Effort,
    pub(crate) random: &'a mut ChaCha8Rng,
    pub(crate) pool: &'a mut Pool,
}

impl Round<'_> {
    pub(crate) fn goes_on(&self) -> bool {
        self.effort.left() > 0 && self.room > 0
    }

    /// Computes an abstraction's distances under the costs that are left.
    pub(crate) fn measure(&mut self, abstraction: &Abstraction) {
        self.distances.compute(abstraction, &self.costs, None, self.effort);
    }

    /// Adds the abstraction that was measured last to the pool, if it gets anything out of the costs
    /// that were left or knows a new dead end.
    pub(crate) fn offer(&mut self, abstraction: Abstraction) -> bool {
        let is_news =
            |state: &Vec<Fact>| abstraction.refutes(state) && self.pool.refute(state).is_none();
        let is_useful = self.distances.radius > 0 || self.samples.iter().any(is_news);
        if is_useful {
            self.distances.consume(&abstraction, &mut self.costs, self.effort);
            self.room = self.room.saturating_sub(abstraction.size());
            self.pool.add(abstraction, self.effort);
        }
        is_useful
    }
}
