//! A region whose outline is one loop that winds through the whole board.

use bdl_generate::{Direction, Grid, Random};

/// A cell that would touch the region on several sides joins it with this probability. The others
/// always do, as they make the outline longer.
const THICKENING_CHANCE: f64 = 0.1;

/// Whether each cell is in the region. It grows from a random cell, in random order, as far as it can.
pub(crate) fn draw(grid: Grid, random: &mut Random) -> Vec<bool> {
    let mut is_inside = vec![false; grid.cells()];
    let first = random.below(grid.cells());
    is_inside[first] = true;
    let mut frontier: Vec<_> = grid.neighbours(first).collect();
    while !frontier.is_empty() {
        let cell = frontier.swap_remove(random.below(frontier.len()));
        let contacts = grid.neighbours(cell).filter(|&next| is_inside[next]).count();
        if !is_inside[cell]
            && keeps_one_outline(grid, &is_inside, cell)
            && (contacts == 1 || random.chance(THICKENING_CHANCE))
        {
            is_inside[cell] = true;
            frontier.extend(grid.neighbours(cell));
        }
    }
    is_inside
}

/// Whether those of the eight cells round this one that are inside form one unbroken run. Otherwise
/// it would close a ring, or touch the region by a corner only.
fn keeps_one_outline(grid: Grid, is_inside: &[bool], cell: usize) -> bool {
    let around = Direction::ALL.map(|side| {
        let next = grid.step(cell, side);
        let diagonal = next.and_then(|next| grid.step(next, side.turned(1)));
        [next, diagonal].map(|cell| cell.is_some_and(|cell| is_inside[cell]))
    });
    let around = around.as_flattened();
    (0..8).filter(|&index| around[index] && !around[(index + 1) % 8]).count() == 1
}
