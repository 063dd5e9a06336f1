//! A search of bounded effort, which finds states far from where it starts.
//!
//! A random walk soon doubles back, so the task at its end is easier than its length suggests.
//! This search never returns to a state. It plays a puzzle forwards from the initial state to find
//! a goal, or backwards from the goal to find an initial state.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::Random;

/// The rules that a [`Beam`] plays by.
pub trait Puzzle {
    /// A position.
    type State: Clone + Eq + Hash;
    /// What leads from one position to another.
    type Move: Copy;

    /// Offers each move of a state, with a rank for the state that it leads to. Low ranks are kept.
    fn moves(&mut self, state: &Self::State, offer: impl FnMut(Self::Move, i64));

    /// The state after a move. This is called only for the best moves, so it may be slow.
    fn apply(&self, state: &Self::State, action: Self::Move) -> Self::State;
}

/// A breadth-first search that keeps at most `width` states of each depth. Until a layer is cut to
/// that width, a state's depth is its true distance from the starts.
pub struct Beam<P: Puzzle> {
    width: usize,
    seen: FxHashSet<P::State>,
    layer: Vec<(P::State, Trail)>,
    /// The last move of each trail, and the trail before it.
    links: Vec<(P::Move, Trail)>,
}

/// How a [`Beam`] came to a state. It stays valid as the search goes on.
#[derive(Clone, Copy, Debug)]
pub struct Trail(Option<usize>);

impl<P: Puzzle> Beam<P> {
    /// A search whose first layer is the starts.
    pub fn new(starts: Vec<P::State>, width: usize) -> Self {
        let seen = starts.iter().cloned().collect();
        let layer = starts.into_iter().map(|state| (state, Trail(None))).collect();
        Self { width, seen, layer, links: Vec::new() }
    }

    /// Goes one move deeper, and breaks ties between ranks at random. If no new state lies there, it
    /// stays where it is and returns false.
    pub fn advance(&mut self, puzzle: &mut P, random: &mut Random) -> bool {
        let mut offers = Vec::new();
        for (index, (state, _)) in self.layer.iter().enumerate() {
            puzzle.moves(state, |action, rank| offers.push((rank, index, action)));
        }
        random.shuffle(&mut offers);
        offers.sort_by_key(|&(rank, ..)| rank);

        let mut layer = Vec::new();
        for (_, index, action) in offers {
            let (parent, trail) = &self.layer[index];
            let state = puzzle.apply(parent, action);
            if self.seen.insert(state.clone()) {
                layer.push((state, Trail(Some(self.links.len()))));
                self.links.push((action, *trail));
            }
            if layer.len() == self.width {
                break;
            }
        }
        if layer.is_empty() {
            return false;
        }
        self.layer = layer;
        true
    }

    /// The deepest states, from the lowest rank up.
    pub fn layer(&self) -> &[(P::State, Trail)] {
        &self.layer
    }

    /// The number of states that were kept so far.
    pub fn states(&self) -> usize {
        self.seen.len()
    }

    /// The moves of a trail, the last one first. That is the order of a plan if the puzzle was played
    /// backwards.
    pub fn retrace(&self, mut trail: Trail) -> Vec<P::Move> {
        let mut moves = Vec::new();
        while let Trail(Some(link)) = trail {
            moves.push(self.links[link].0);
            trail = self.links[link].1;
        }
        moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts up to 10 in steps of 1 or 3, and prefers low numbers.
    struct Counting;

    impl Puzzle for Counting {
        type State = i64;
        type Move = i64;

        fn moves(&mut self, state: &i64, mut offer: impl FnMut(i64, i64)) {
            for step in [1, 3].into_iter().filter(|step| state + step <= 10) {
                offer(step, state + step);
            }
        }

        fn apply(&self, state: &i64, step: i64) -> i64 {
            state + step
        }
    }

    /// The best of the deepest states, and its moves.
    fn farthest(width: usize) -> (i64, Vec<i64>) {
        let (mut beam, mut random) = (Beam::new(vec![0], width), Random::new(0));
        while beam.advance(&mut Counting, &mut random) {}
        let (state, trail) = beam.layer()[0];
        (state, beam.retrace(trail))
    }

    #[test]
    fn a_wide_beam_finds_true_distances_and_a_narrow_one_follows_the_ranks() {
        let (state, moves) = farthest(100);
        assert_eq!((state, moves.len(), moves.iter().sum()), (8, 4, 8));
        assert_eq!(farthest(1), (10, vec![1; 10]));
    }
}
