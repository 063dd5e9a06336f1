//! Boards with holes and walls.

use crate::{Direction, Draft, Grid, Object};

/// Some cells of a [`Grid`], numbered anew in its order. A step is one look-up, so a search can
/// afford many.
#[derive(Clone, Debug)]
pub struct Board {
    grid: Grid,
    /// The number of each cell in the grid.
    origins: Vec<usize>,
    sides: Vec<[Option<u32>; 4]>,
}

impl Board {
    /// The cells of the grid that are to be kept.
    pub fn new(grid: Grid, keep: impl Fn(usize) -> bool) -> Self {
        let origins: Vec<_> = (0..grid.cells()).filter(|&cell| keep(cell)).collect();
        let mut numbers = vec![None; grid.cells()];
        for (number, &origin) in (0..).zip(&origins) {
            numbers[origin] = Some(number);
        }
        let sides = |&origin| Direction::ALL.map(|side| numbers[grid.step(origin, side)?]);
        Self { grid, sides: origins.iter().map(sides).collect(), origins }
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.origins.len()
    }

    /// The cell in a column and a row of the grid, if it was kept.
    pub fn cell(&self, x: usize, y: usize) -> Option<usize> {
        self.origins.binary_search(&self.grid.cell(x, y)).ok()
    }

    /// The cell on one side of this one, unless there is none or a wall is in the way.
    #[inline]
    pub fn step(&self, cell: usize, direction: Direction) -> Option<usize> {
        self.sides[cell][direction as usize].map(|next| next as usize)
    }

    /// The cells one and two steps away in a straight line.
    #[inline]
    pub fn two_steps(&self, cell: usize, direction: Direction) -> Option<[usize; 2]> {
        let next = self.step(cell, direction)?;
        Some([next, self.step(next, direction)?])
    }

    /// The cells that are one step away.
    #[inline]
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        self.sides[cell].iter().flatten().map(|&next| next as usize)
    }

    /// The side of a cell on which a neighbour lies.
    pub fn direction(&self, cell: usize, neighbour: usize) -> Direction {
        self.grid.direction(self.origins[cell], self.origins[neighbour])
    }

    /// Every cell, with each direction that has a step.
    pub fn arcs(&self) -> impl Iterator<Item = (usize, Direction, usize)> {
        let sides = (0..self.cells()).flat_map(|cell| Direction::ALL.map(|side| (cell, side)));
        sides.filter_map(|(cell, side)| Some((cell, side, self.step(cell, side)?)))
    }

    /// Puts a wall on one side of a cell, which stops steps in both directions.
    pub fn add_wall(&mut self, cell: usize, side: Direction) {
        if let Some(next) = self.sides[cell][side as usize].take() {
            self.sides[next as usize][side.opposite() as usize] = None;
        }
    }

    /// Declares an object `prefix-X-Y` for each cell.
    pub fn declare(&self, task: &mut Draft, prefix: &str, kind: &str) -> Vec<Object> {
        task.declare(self.origins.iter().map(|&origin| self.grid.name(prefix, origin)), kind)
    }

    /// Draws the board in the comment above the problem, with `#` where there is no cell.
    pub fn sketch(&self, task: &mut Draft, symbol: impl Fn(usize) -> char) {
        for y in 0..self.grid.height {
            let row = (0..self.grid.width).map(|x| self.cell(x, y).map_or('#', &symbol));
            task.comment(&row.collect::<String>());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_end_at_borders_holes_and_walls() {
        let mut ring = Board::new(Grid::square(3), |cell| cell != 4);
        assert_eq!([ring.cell(1, 1), ring.cell(2, 1)], [None, Some(4)]);
        assert_eq!(ring.neighbours(1).collect::<Vec<_>>(), [2, 0]);
        assert_eq!(ring.two_steps(2, Direction::South), Some([4, 7]));
        assert_eq!(ring.direction(4, 2), Direction::North);
        ring.add_wall(7, Direction::North);
        assert_eq!(ring.two_steps(2, Direction::South), None);
        assert_eq!(ring.arcs().count(), 14);
    }
}
