//! Termes: towers stand on random cells. A board is kept only if it has a scaffold, and when too
//! many have none, the boards grow.

mod board;
mod scaffold;
mod witness;

use bdl_generate::{Draft, Grid, Random, Result, Tree, check_size};
use board::Board;

bdl_generate::generator!("termes.bdl", "domain.pddl", draw);

const BOARDS_PER_SIZE: usize = 20;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let (board, scaffold) = draw_buildable_board(params, random)?;
    let levels = task.counter("n", params.max_height, "numb");
    let cells = board.grid.declare(task, "pos", "position");

    task.chain_backwards("succ", &levels);
    board.grid.connect(task, "neighbor", &cells);
    task.fact("is-depot", &[cells[board.depot]]);
    task.fact("at", &[cells[board.depot]]);
    for (&cell, &height) in cells.iter().zip(&board.heights) {
        task.fact("height", &[cell, levels[0]]);
        task.goal("height", &[cell, levels[height]]);
    }
    task.goal_not("has-block", &[]);
    witness::write(task, &board, &scaffold, &cells, &levels);
    Ok(())
}

/// Ends at the latest when the board passes the size limit.
fn draw_buildable_board(params: &Params, random: &mut Random) -> Result<(Board, Tree)> {
    let Params { x, y, num_towers, max_height, .. } = *params;
    let mut grid = Grid { width: x, height: y };
    let mut widen = x < y;
    loop {
        // A tower needs a ramp, whose blocks all travel from the depot and back.
        let blocks = num_towers * max_height * max_height;
        let distance = grid.width + grid.height + max_height;
        check_size(blocks.saturating_mul(4 * distance).saturating_add(6 * grid.cells()))?;
        if grid.cells() > num_towers.max(max_height) {
            for _ in 0..BOARDS_PER_SIZE {
                let board = Board::draw(grid, params, random);
                if let Some(scaffold) = scaffold::find(&board, random) {
                    return Ok((board, scaffold));
                }
            }
        }
        *(if widen { &mut grid.width } else { &mut grid.height }) += 1;
        widen = !widen;
    }
}

impl Board {
    fn draw(grid: Grid, params: &Params, random: &mut Random) -> Self {
        let highest = params.max_height;
        let mut heights = vec![0; grid.cells()];
        for (tower, cell) in random.sample(params.num_towers, grid.cells()).into_iter().enumerate()
        {
            heights[cell] =
                if tower == 0 { highest } else { random.between(params.min_height, highest) };
        }
        // The depot is in the first row that has room, as near to the middle as it can be.
        let depot = (0..grid.cells()).filter(|&cell| heights[cell] == 0).min_by_key(|&cell| {
            let (x, y) = grid.position(cell);
            (y, grid.width.abs_diff(2 * x))
        });
        Self { grid, heights, highest, depot: depot.expect("more cells than towers") }
    }
}
