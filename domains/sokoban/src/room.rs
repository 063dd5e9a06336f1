//! The floor and its goal cells.

use bdl_generate::{Board, Grid, Random, Tree};

/// The walls inside a room, for every hundred cells of floor.
const WALLS_PERCENT: usize = 40;

/// The goals are among so many times their number of cells round one spot.
const GOAL_SPREAD: usize = 2;

/// A connected floor, made from a rectangle by walling up one cell at a time.
pub(crate) fn draw_floor(cells: usize, random: &mut Random) -> Board {
    let grid = Grid::holding(cells + cells * WALLS_PERCENT / 100);
    let mut is_floor = vec![true; grid.cells()];
    let mut floor: Vec<_> = (0..grid.cells()).collect();
    while floor.len() > cells {
        // Dead ends are of little use, so they are tried first, from the end of the list.
        random.shuffle(&mut floor);
        floor.sort_by_key(|&cell| grid.neighbours(cell).filter(|&it| is_floor[it]).count() <= 1);
        for index in (0..floor.len()).rev() {
            let wall = floor[index];
            let open = |cell| grid.neighbours(cell).filter(|&next| is_floor[next] && next != wall);
            let rest = Tree::breadth_first(grid.cells(), floor[usize::from(index == 0)], open);
            if rest.nodes().len() == floor.len() - 1 {
                is_floor[floor.swap_remove(index)] = false;
                break;
            }
        }
    }
    Board::new(grid, |cell| is_floor[cell])
}

/// Goals lie close together, as in hand-made levels, so that the order of filling them matters.
pub(crate) fn draw_goals(floor: &Board, stones: usize, random: &mut Random) -> Vec<usize> {
    let centre = random.below(floor.cells());
    let paths = Tree::breadth_first(floor.cells(), centre, |cell| floor.neighbours(cell));
    random.sample(stones, GOAL_SPREAD * stones).into_iter().map(|it| paths.nodes()[it]).collect()
}
