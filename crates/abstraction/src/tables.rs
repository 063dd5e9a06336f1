//! The maximum over many cost partitionings, evaluated all at once.
//!
//! Each abstract state has a row with its distance in every partitioning, so one vector instruction
//! serves many of them. A state's sums are those of its parent, corrected for the
//! abstractions in which the two differ. Entries are as narrow as the estimates allow. An entry
//! that is cut off, or a sum that wraps around, only gets smaller, and so stays admissible.

use std::rc::Rc;

use bdl_ground::{Cost, Fact};

use crate::{
    cursor::{Cursor, Move},
    mapping::{AbstractState, Mapping},
    pool::Partitioning,
};

/// The partitionings in a block.
const LANES: usize = 16;

pub(crate) trait Tables {
    /// The estimate for a state, or `None` for a dead end.
    fn evaluate(&mut self, state: &[Fact]) -> Option<Cost>;

    /// Makes it cheap to evaluate states that are like this one.
    fn anchor(&mut self, state: &[Fact]);

    /// What each partitioning gives the state that was evaluated last.
    fn estimates(&self) -> Vec<Cost>;

    /// Whether estimates of about this size fit.
    fn fits(&self, estimate: Cost) -> bool;

    fn add(&mut self, partitioning: &Partitioning);

    /// Adds an abstraction only for its dead ends.
    fn add_dead_ends(&mut self, mapping: &Rc<Mapping>);

    fn get(&self, index: usize) -> Partitioning;

    fn bytes(&self) -> usize;

    /// The steps taken since the last call.
    fn take_steps(&mut self) -> usize;
}

/// Empty tables for estimates of about the given size. `state` is any state.
pub(crate) fn new(estimate: Cost, state: &[Fact]) -> Box<dyn Tables> {
    if fits::<u8>(estimate) {
        Box::new(Lanes::<u8>::new(state))
    } else if fits::<u16>(estimate) {
        Box::new(Lanes::<u16>::new(state))
    } else {
        Box::new(Lanes::<u32>::new(state))
    }
}

fn fits<T: Entry>(estimate: Cost) -> bool {
    size_of::<T>() == size_of::<Cost>() || estimate <= T::MAX.into() / 3 * 2
}

trait Entry: Copy + Default + Ord + Into<Cost> + TryFrom<Cost> {
    const MAX: Self;

    fn exchange(self, old: Self, new: Self) -> Self;
}

macro_rules! entry {
    ($($width:ty),*) => {$(
        impl Entry for $width {
            const MAX: Self = Self::MAX;

            #[inline]
            fn exchange(self, old: Self, new: Self) -> Self {
                self.wrapping_sub(old).wrapping_add(new)
            }
        }
    )*};
}
entry!(u8, u16, u32);

struct Lanes<T> {
    cursor: Cursor,
    blocks: Vec<Block<T>>,
    partitionings: usize,
    steps: usize,
}

struct Block<T> {
    /// A row of zeros, and then the rows of one abstraction after another.
    rows: Vec<[T; LANES]>,
    /// Where each abstraction of the cursor has its rows.
    parts: Vec<Part>,
    /// The sums for the cursor's anchor, and for the state that was evaluated last.
    anchored: [T; LANES],
    sums: [T; LANES],
}

/// The default gives the row of zeros for every state, so a missing abstraction needs no branch.
#[derive(Clone, Copy, Default)]
struct Part {
    start: u32,
    states: u32,
}

impl Part {
    #[inline]
    fn row(self, state: AbstractState) -> usize {
        (self.start + if self.states == 0 { 0 } else { state }) as usize
    }
}

impl<T: Entry> Lanes<T> {
    fn new(state: &[Fact]) -> Self {
        Self { cursor: Cursor::new(state), blocks: Vec::new(), partitionings: 0, steps: 0 }
    }

    fn position(&mut self, mapping: &Rc<Mapping>) -> usize {
        let position = self.cursor.position(mapping);
        let count = self.cursor.mappings().len();
        self.blocks.iter_mut().for_each(|block| block.parts.resize(count, Part::default()));
        position
    }
}

impl<T: Entry> Tables for Lanes<T> {
    fn evaluate(&mut self, state: &[Fact]) -> Option<Cost> {
        self.steps += self.cursor.visit(state);
        if self.cursor.is_dead_end() {
            return None;
        }
        let moves = self.cursor.moves();
        self.steps += (2 + moves.len() * (1 + size_of::<T>())) * self.blocks.len();
        let mut highest = [T::default(); LANES];
        for block in &mut self.blocks {
            block.sum(moves);
            highest = std::array::from_fn(|lane| highest[lane].max(block.sums[lane]));
        }
        Some(highest.into_iter().fold(T::default(), T::max).into())
    }

    fn anchor(&mut self, state: &[Fact]) {
        if !self.cursor.is_at(state) || self.cursor.is_dead_end() {
            self.steps += self.cursor.visit(state);
            self.blocks.iter_mut().for_each(|block| block.sum(self.cursor.moves()));
        }
        self.cursor.anchor();
        self.blocks.iter_mut().for_each(|block| block.anchored = block.sums);
    }

    fn estimates(&self) -> Vec<Cost> {
        let sums = self.blocks.iter().flat_map(|block| block.sums);
        sums.take(self.partitionings).map(T::into).collect()
    }

    fn fits(&self, estimate: Cost) -> bool {
        fits::<T>(estimate)
    }

    fn add(&mut self, partitioning: &Partitioning) {
        let (lane, zeros) = (self.partitionings % LANES, [T::default(); LANES]);
        self.partitionings += 1;
        if lane == 0 {
            let parts = vec![Part::default(); self.cursor.mappings().len()];
            self.blocks.push(Block { rows: vec![zeros], parts, anchored: zeros, sums: zeros });
        }
        for (mapping, distances) in partitioning {
            let position = self.position(mapping);
            let Block { rows, parts, anchored, .. } = self.blocks.last_mut().expect("one has room");
            let part = &mut parts[position];
            if part.states == 0 {
                *part = Part { start: rows.len() as u32, states: distances.len() as u32 };
                rows.resize(rows.len() + distances.len(), zeros);
                self.steps += 8 * distances.len();
            }
            for (row, &distance) in rows[part.row(0)..].iter_mut().zip(distances) {
                row[lane] = T::try_from(distance).unwrap_or(T::MAX);
            }
            let entry = rows[part.row(self.cursor.anchored(position))][lane];
            anchored[lane] = anchored[lane].exchange(T::default(), entry);
            self.steps += 50 + 2 * distances.len();
        }
        self.cursor.go_back();
        self.blocks.iter_mut().for_each(|block| block.sums = block.anchored);
    }

    fn add_dead_ends(&mut self, mapping: &Rc<Mapping>) {
        self.position(mapping);
        self.cursor.go_back();
        self.blocks.iter_mut().for_each(|block| block.sums = block.anchored);
    }

    fn get(&self, index: usize) -> Partitioning {
        let Block { rows, parts, .. } = &self.blocks[index / LANES];
        let distances = |(part, mapping): (&Part, &Rc<Mapping>)| {
            let rows = &rows[part.row(0)..][..part.states as usize];
            let distances = rows.iter().map(|row| row[index % LANES].into());
            distances.clone().any(|it| it > 0).then(|| (Rc::clone(mapping), distances.collect()))
        };
        parts.iter().zip(self.cursor.mappings()).filter_map(distances).collect()
    }

    fn bytes(&self) -> usize {
        let rows = self.blocks.iter().map(|block| size_of_val(&block.rows[..]));
        rows.chain(self.cursor.mappings().iter().map(|mapping| 4 * mapping.size())).sum()
    }

    fn take_steps(&mut self) -> usize {
        std::mem::take(&mut self.steps)
    }
}

impl<T: Entry> Block<T> {
    #[inline]
    fn sum(&mut self, moves: &[Move]) {
        let mut sums = self.anchored;
        for &Move { position, old, new, .. } in moves {
            let part = self.parts[position as usize];
            let (old, new) = (&self.rows[part.row(old)], &self.rows[part.row(new)]);
            for lane in 0..LANES {
                sums[lane] = sums[lane].exchange(old[lane], new[lane]);
            }
        }
        self.sums = sums;
    }
}
