//! The board, with its locks and keys.

use std::collections::VecDeque;

use bdl_generate::{Grid, Object, Random, Tree};

pub(crate) struct Board {
    pub(crate) cells: Vec<Object>,
    pub(crate) shapes: Vec<Object>,
    pub(crate) keys: Vec<Object>,
    /// For each cell, the shape of its lock.
    pub(crate) locks: Vec<Option<usize>>,
    /// For each key, where it lies.
    pub(crate) key_cells: Vec<usize>,
    /// For each shape, a key that can be reached before any lock of that shape is open.
    pub(crate) openers: Vec<usize>,
    /// The openers, in the order in which they come within reach.
    pub(crate) opening_order: Vec<usize>,
    /// How each cell is reached from the start.
    pub(crate) ways: Tree,
}

impl Board {
    /// Floods the board from the start. Whenever only locks hold the flood, one of them is drawn,
    /// the opener of its shape goes to a flooded cell, and all locks of that shape give way.
    pub(crate) fn place_openers(&mut self, grid: Grid, random: &mut Random) {
        let start = self.ways.nodes()[0];
        let mut is_seen = vec![false; grid.cells()];
        is_seen[start] = true;
        // These lists hold a cell and the neighbour from which it was first seen. Open cells go
        // before yielding locks, so that the ways pass few locks.
        let mut open = VecDeque::from([(start, start)]);
        let mut yielding = VecDeque::new();
        let mut holding = vec![Some(Vec::new()); self.shapes.len()];
        loop {
            while let Some((cell, from)) = open.pop_front().or_else(|| yielding.pop_front()) {
                self.ways.attach(cell, from);
                for next in grid.neighbours(cell) {
                    if !std::mem::replace(&mut is_seen[next], true) {
                        match self.locks[next].map(|shape| &mut holding[shape]) {
                            None => open.push_back((next, cell)),
                            Some(None) => yielding.push_back((next, cell)),
                            Some(Some(locks)) => locks.push((next, cell)),
                        }
                    }
                }
            }
            if self.ways.nodes().len() == grid.cells() {
                return;
            }
            let count = |locks: &Option<Vec<_>>| locks.as_ref().map_or(0, Vec::len) as f64;
            let shape = random.weighted(&holding.iter().map(count).collect::<Vec<_>>());
            self.key_cells[self.openers[shape]] = random.pick(self.ways.nodes());
            self.opening_order.push(self.openers[shape]);
            yielding.extend(holding[shape].take().into_iter().flatten());
        }
    }
}
