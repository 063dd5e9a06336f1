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

/// A side of a cell. Rows are numbered from the north, and columns from the west.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To the row before.
    North,
    /// To the next column.
    East,
    /// To the next row.
    South,
    /// To the column before.
    West,
}

impl Direction {
    /// Clockwise from the north, which is the order of `direction as usize`.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The direction after so many quarter turns clockwise.
    pub fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    /// The way back.
    pub fn opposite(self) -> Self {
        self.turned(2)
    }

    /// `north`, `east`, `south` or `west`.
    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }
}

impl Grid {
    /// A board with equal sides.
    pub fn square(side: usize) -> Self {
        Self { width: side, height: side }
    }

    /// The narrowest board with so many cells or more that is at least as wide as it is high.
    pub fn holding(cells: usize) -> Self {
        let width = (cells - 1).isqrt() + 1;
        Self { width, height: cells.div_ceil(width) }
    }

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

    /// The cell on one side of this one, unless the board ends there.
    pub fn step(self, cell: usize, direction: Direction) -> Option<usize> {
        let (x, y) = self.position(cell);
        match direction {
            Direction::North => (y > 0).then(|| cell - self.width),
            Direction::East => (x + 1 < self.width).then(|| cell + 1),
            Direction::South => (y + 1 < self.height).then(|| cell + self.width),
            Direction::West => (x > 0).then(|| cell - 1),
        }
    }

    /// The cells that share a side with this one, from the lowest number up.
    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        let sides = [Direction::North, Direction::West, Direction::East, Direction::South];
        sides.map(|side| self.step(cell, side)).into_iter().flatten()
    }

    /// The side of a cell on which a neighbour lies.
    pub fn direction(self, cell: usize, neighbour: usize) -> Direction {
        let leads_there = |&side: &Direction| self.step(cell, side) == Some(neighbour);
        Direction::ALL.into_iter().find(leads_there).expect("a neighbour")
    }

    /// All cells, each a neighbour of the one before: along the rows, back and forth.
    pub fn sweep(self) -> impl Iterator<Item = usize> {
        (0..self.cells()).map(move |cell| match self.position(cell) {
            (_, y) if y % 2 == 0 => cell,
            (x, y) => self.cell(self.width - 1 - x, y),
        })
    }

    /// Declares an object `prefix-X-Y` for each cell.
    pub fn declare(self, task: &mut Draft, prefix: &str, kind: &str) -> Vec<Object> {
        task.declare((0..self.cells()).map(|cell| self.name(prefix, cell)), kind)
    }

    pub(crate) fn name(self, prefix: &str, cell: usize) -> impl fmt::Display {
        let (x, y) = self.position(cell);
        fmt::from_fn(move |f| write!(f, "{prefix}-{x}-{y}"))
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
