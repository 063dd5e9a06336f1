//! The cards, and how they are drawn and pushed.

use bdl_generate::{Direction, Grid, Random, Tree};

/// The robot's cell, in the corner opposite the exit.
pub(crate) const START: usize = 0;

/// In each round of thinning, a wall goes with this probability.
const OPENING_CHANCE: f64 = 0.25;

/// The rounds go on until a card has no more walls than this.
const MOST_WALLS: usize = 2;

pub(crate) struct Maze {
    pub(crate) grid: Grid,
    /// The card in each cell.
    pub(crate) cards: Vec<Card>,
}

#[derive(Clone, Copy)]
pub(crate) struct Card {
    pub(crate) number: usize,
    /// By [`Direction`].
    pub(crate) walls: [bool; 4],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Push {
    /// The row or the column.
    line: usize,
    pub(crate) direction: Direction,
}

impl Maze {
    /// A maze with a way out.
    pub(crate) fn draw(grid: Grid, random: &mut Random) -> Self {
        let cards = (0..grid.cells()).map(|number| Card { number, walls: [true; 4] }).collect();
        let mut maze = Self { grid, cards };
        let exit = maze.exit();
        maze.cards[exit].walls[Direction::South as usize] = false;
        for &[here, there] in maze.draw_path(random).array_windows() {
            maze.cards[here].walls[grid.direction(here, there) as usize] = false;
            maze.cards[there].walls[grid.direction(there, here) as usize] = false;
        }
        for Card { walls, .. } in &mut maze.cards {
            loop {
                *walls = walls.map(|wall| wall && !random.chance(OPENING_CHANCE));
                if walls.iter().filter(|&&wall| wall).count() <= MOST_WALLS {
                    break;
                }
            }
        }
        maze
    }

    /// A random walk from the start to the exit, which backs out of its dead ends.
    fn draw_path(&self, random: &mut Random) -> Vec<usize> {
        let mut is_visited = vec![false; self.grid.cells()];
        let mut path = vec![START];
        while let Some(&cell) = path.last().filter(|&&cell| cell != self.exit()) {
            is_visited[cell] = true;
            let options = self.grid.neighbours(cell).filter(|&next| !is_visited[next]);
            match &options.collect::<Vec<_>>()[..] {
                [] => drop(path.pop()),
                options => path.push(random.pick(options)),
            }
        }
        path
    }

    pub(crate) fn exit(&self) -> usize {
        self.grid.cells() - 1
    }

    /// Makes a random push of an inner line that leaves no way out, if there is one. It undoes the
    /// previous push only if nothing else will do.
    pub(crate) fn shuffle(&mut self, previous: Option<Push>, random: &mut Random) -> Option<Push> {
        let in_line = |line| Direction::ALL.map(|direction| Push { line, direction });
        // The smallest board has no inner line, so there the exit's own are pushed.
        let lines = 1..(self.grid.width - 1).max(2);
        let mut pushes: Vec<_> = lines.flat_map(in_line).collect();
        random.shuffle(&mut pushes);
        pushes.sort_by_key(|push| Some(push.inverse()) == previous);
        for push in pushes {
            self.push(push);
            if self.way_out().is_none() {
                return Some(push);
            }
            self.push(push.inverse());
        }
        None
    }

    pub(crate) fn push(&mut self, push: Push) {
        for (ahead, behind) in push.cells(self.grid).zip(push.cells(self.grid).skip(1)) {
            self.cards.swap(ahead, behind);
        }
    }

    /// The shortest walk from the start to the exit.
    pub(crate) fn way_out(&self) -> Option<Vec<(usize, usize)>> {
        let is_open = |cell: usize, side: Direction| !self.cards[cell].walls[side as usize];
        let reached = Tree::breadth_first(self.grid.cells(), START, |cell| {
            Direction::ALL.into_iter().filter_map(move |side| {
                let next = self.grid.step(cell, side)?;
                (is_open(cell, side) && is_open(next, side.opposite())).then_some(next)
            })
        });
        let can_leave = reached.contains(self.exit()) && is_open(self.exit(), Direction::South);
        can_leave.then(|| reached.route(START, self.exit()))
    }
}

impl Push {
    pub(crate) fn inverse(self) -> Self {
        Self { direction: self.direction.opposite(), ..self }
    }

    /// The cells of the line, from the one whose card is pushed off the board.
    pub(crate) fn cells(self, grid: Grid) -> impl Iterator<Item = usize> {
        (0..grid.width).map(move |index| match self.direction {
            Direction::North => grid.cell(self.line, index),
            Direction::East => grid.cell(grid.width - 1 - index, self.line),
            Direction::South => grid.cell(self.line, grid.width - 1 - index),
            Direction::West => grid.cell(index, self.line),
        })
    }
}
