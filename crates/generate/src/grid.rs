//! Rectangular boards.

use std::fmt;

use crate::{Draft, Object};

/// A board whose cells are numbered row by row, each with up to four neighbours.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Grid {
    /// The number of cells.
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// The cell in a column and a row.
    pub fn cell(self, x: usize, y: usize) -> usize {
        y * self.width + x
    }

    /// The column and the row of a cell.
    pub fn position(self, cell: usize) -> (usize, usize) {
        (cell % self.width, cell / self.width)
    }

    /// The cells that share a side with this one.
    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        let (x, y) = self.position(cell);
        let sides = [
            (y > 0).then(|| cell - self.width),
            (x > 0).then(|| cell - 1),
            (x + 1 < self.width).then(|| cell + 1),
            (y + 1 < self.height).then(|| cell + self.width),
        ];
        sides.into_iter().flatten()
    }

    /// Declares an object `prefix-X-Y` for each cell.
    pub fn declare(self, task: &mut Draft, prefix: &str, kind: &str) -> Vec<Object> {
        let positions = (0..self.cells()).map(|cell| self.position(cell));
        task.declare(
            positions.map(|(x, y)| fmt::from_fn(move |f| write!(f, "{prefix}-{x}-{y}"))),
            kind,
        )
    }

    /// Relates each cell to its neighbours.
    pub fn connect(self, task: &mut Draft, predicate: &str, cells: &[Object]) {
        for (cell, &object) in cells.iter().enumerate() {
            for neighbour in self.neighbours(cell) {
                task.fact(predicate, &[object, cells[neighbour]]);
            }
        }
    }
}
