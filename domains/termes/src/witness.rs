//! The plan: raise towers and ramps level by level, and then take the ramps away from the top.

use std::cmp::Ordering;

use bdl_generate::{Draft, Object, Tree};

use crate::board::Board;

pub(crate) fn write(
    task: &mut Draft,
    board: &Board,
    scaffold: &Tree,
    cells: &[Object],
    levels: &[Object],
) {
    let peaks = peaks(board, scaffold);
    let depot = board.depot;
    let mut robot =
        Robot { task, scaffold, cells, levels, heights: vec![0; cells.len()], position: depot };
    // The robot works on a cell from its parent, so deep cells are raised first and lowered last.
    for level in 1..=board.highest {
        for &cell in scaffold.nodes().iter().rev().filter(|&&cell| peaks[cell] >= level) {
            robot.use_depot(depot, "create-block");
            robot.stack("place-block", cell, level);
        }
    }
    for level in (1..=board.highest).rev() {
        let is_surplus = |&&cell: &&usize| board.heights[cell] < level && level <= peaks[cell];
        for &cell in scaffold.nodes().iter().filter(is_surplus) {
            robot.stack("remove-block", cell, level - 1);
            robot.use_depot(depot, "destroy-block");
        }
    }
}

/// How high each cell must rise for the way to every tower to have steps of at most one.
fn peaks(board: &Board, scaffold: &Tree) -> Vec<usize> {
    let mut peaks = board.heights.clone();
    let mut leads_to_tower: Vec<_> = peaks.iter().map(|&height| height > 0).collect();
    for &cell in scaffold.nodes().iter().rev() {
        let parent = scaffold.parent(cell);
        peaks[parent] = peaks[parent].max(peaks[cell].saturating_sub(1));
        leads_to_tower[parent] |= leads_to_tower[cell];
    }
    for &cell in scaffold.nodes().iter().filter(|&&cell| leads_to_tower[cell]) {
        peaks[cell] = peaks[cell].max(peaks[scaffold.parent(cell)].saturating_sub(1));
    }
    peaks
}

struct Robot<'a> {
    task: &'a mut Draft,
    scaffold: &'a Tree,
    cells: &'a [Object],
    levels: &'a [Object],
    heights: Vec<usize>,
    position: usize,
}

impl Robot<'_> {
    fn use_depot(&mut self, depot: usize, action: &str) {
        self.walk(depot);
        self.task.step(action, &[self.cells[depot]]);
    }

    /// Places or removes the block that brings a cell to a new height.
    fn stack(&mut self, action: &str, cell: usize, height: usize) {
        self.walk(self.scaffold.parent(cell));
        let (old, new) = (self.levels[self.heights[cell]], self.levels[height]);
        self.task.step(action, &[self.cells[self.position], self.cells[cell], old, new]);
        self.heights[cell] = height;
    }

    fn walk(&mut self, target: usize) {
        for (from, to) in self.scaffold.travel(&mut self.position, target) {
            let (here, there) = (self.cells[from], self.cells[to]);
            let (old, new) = (self.levels[self.heights[from]], self.levels[self.heights[to]]);
            match self.heights[to].cmp(&self.heights[from]) {
                Ordering::Equal => self.task.step("move", &[here, there, old]),
                Ordering::Greater => self.task.step("move-up", &[here, old, there, new]),
                Ordering::Less => self.task.step("move-down", &[here, old, there, new]),
            }
        }
    }
}
