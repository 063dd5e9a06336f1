//! The abstract states of one state, the *anchor*, and how those of other states differ from them.

use std::rc::Rc;

use bdl_ground::Fact;
use rustc_hash::FxHashMap;

use crate::mapping::{self, AbstractState, DEAD_END, LEAF, Mapping};

pub(crate) struct Cursor {
    mappings: Vec<Rc<Mapping>>,
    positions: FxHashMap<*const Mapping, usize>,
    places: Vec<Place>,
    readers: Vec<Readers>,
    anchor: Vec<Fact>,
    /// How many abstractions take the anchor for a dead end.
    anchor_refutations: usize,
    /// The state that was visited last.
    state: Vec<Fact>,
    refutations: usize,
    /// Its moves come first. The vector has room for one of each abstraction.
    moves: Vec<Move>,
    moved: usize,
    /// A bit for each abstraction that has yet to be looked up.
    stale: Vec<u64>,
    /// The moves whose `new` is still a node of a decision tree.
    descents: Vec<u32>,
}

/// Where the anchor lies in an abstraction.
#[derive(Clone, Copy)]
struct Place {
    state: AbstractState,
    /// For a projection, its index, and what the visited state adds to it.
    index: u32,
    rise: u32,
}

/// The abstractions that look at a variable.
#[derive(Clone, Default)]
struct Readers {
    bits: Vec<u64>,
    /// The projections among them, each with the variable's weight.
    weights: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Move {
    pub(crate) position: u32,
    pub(crate) old: AbstractState,
    pub(crate) new: AbstractState,
    index: u32,
}

impl Cursor {
    pub(crate) fn new(state: &[Fact]) -> Self {
        Self {
            mappings: Vec::new(),
            positions: FxHashMap::default(),
            places: Vec::new(),
            readers: vec![Readers::default(); state.len()],
            anchor: state.to_vec(),
            anchor_refutations: 0,
            state: state.to_vec(),
            refutations: 0,
            moves: Vec::new(),
            moved: 0,
            stale: Vec::new(),
            descents: Vec::new(),
        }
    }

    pub(crate) fn mappings(&self) -> &[Rc<Mapping>] {
        &self.mappings
    }

    /// Finds an abstraction among `mappings`, or appends it. Call `go_back` after a new one.
    pub(crate) fn position(&mut self, mapping: &Rc<Mapping>) -> usize {
        *self.positions.entry(Rc::as_ptr(mapping)).or_insert_with(|| {
            let position = self.mappings.len();
            self.stale.resize(position / 64 + 1, 0);
            for variable in mapping.variables() {
                let bits = &mut self.readers[variable as usize].bits;
                bits.resize(self.stale.len(), 0);
                bits[position / 64] |= 1 << (position % 64);
            }
            let mut index = 0;
            if let Mapping::Projection { digits, .. } = &**mapping {
                index = mapping::index(digits, &self.anchor) as u32;
                for digit in digits {
                    self.readers[digit.variable as usize]
                        .weights
                        .push((position as u32, digit.weight));
                }
            }
            let state = mapping.of(&self.anchor);
            self.anchor_refutations += usize::from(state == DEAD_END);
            self.places.push(Place { state, index, rise: 0 });
            self.moves.push(Move::default());
            self.mappings.push(Rc::clone(mapping));
            position
        })
    }

    /// Finds the moves from the anchor to a state, and returns the steps that this took.
    #[inline]
    pub(crate) fn visit(&mut self, state: &[Fact]) -> usize {
        let Self { mappings, places, moves, stale, descents, .. } = self;
        let mut steps = 20 + state.len() / 2;
        self.state.copy_from_slice(state);
        for ((&old, &new), readers) in self.anchor.iter().zip(state).zip(&self.readers) {
            if old != new {
                steps += 5 + readers.weights.len();
                stale.iter_mut().zip(&readers.bits).for_each(|(stale, bits)| *stale |= bits);
                for &(position, weight) in &readers.weights {
                    let rise = &mut places[position as usize].rise;
                    *rise = rise.wrapping_add(new.wrapping_sub(old).wrapping_mul(weight));
                }
            }
        }
        let mut moved = 0;
        for (first, word) in (0..).step_by(64).zip(stale) {
            while *word != 0 {
                let position = first + word.trailing_zeros();
                *word &= *word - 1;
                let place = &mut places[position as usize];
                let index = place.index.wrapping_add(std::mem::take(&mut place.rise));
                let new = match &*mappings[position as usize] {
                    Mapping::Projection { states, .. } => states[index as usize],
                    Mapping::Cartesian { .. } => {
                        descents.push(moved as u32);
                        0
                    }
                };
                moves[moved] = Move { position, old: place.state, new, index };
                moved += 1;
            }
        }
        // A step down a tree waits for the step before it, so all trees go down side by side.
        while !descents.is_empty() {
            steps += 2 * descents.len();
            let mut left = 0;
            for index in 0..descents.len() {
                let descent = descents[index];
                let Move { position, new, .. } = &mut moves[descent as usize];
                if let Mapping::Cartesian { nodes, children } = &*mappings[*position as usize] {
                    let child = nodes[*new as usize].child(children, state);
                    (*new, descents[left]) = (child & !LEAF, descent);
                    left += usize::from(child & LEAF == 0);
                }
            }
            descents.truncate(left);
        }
        let count = |end: fn(&Move) -> AbstractState| {
            moves[..moved].iter().filter(|it| end(it) == DEAD_END).count()
        };
        self.refutations = self.anchor_refutations + count(|it| it.new) - count(|it| it.old);
        self.moved = moved;
        steps + 3 * moved
    }

    #[inline]
    pub(crate) fn moves(&self) -> &[Move] {
        &self.moves[..self.moved]
    }

    #[inline]
    pub(crate) fn is_dead_end(&self) -> bool {
        self.refutations > 0
    }

    pub(crate) fn is_at(&self, state: &[Fact]) -> bool {
        self.state == state
    }

    /// Makes the visited state the anchor.
    pub(crate) fn anchor(&mut self) {
        for &Move { position, new, index, .. } in &self.moves[..self.moved] {
            self.places[position as usize] = Place { state: new, index, rise: 0 };
        }
        self.anchor.copy_from_slice(&self.state);
        (self.moved, self.anchor_refutations) = (0, self.refutations);
    }

    /// Makes the anchor the visited state.
    pub(crate) fn go_back(&mut self) {
        self.state.copy_from_slice(&self.anchor);
        (self.moved, self.refutations) = (0, self.anchor_refutations);
    }

    pub(crate) fn anchored(&self, position: usize) -> AbstractState {
        self.places[position].state
    }
}
