//! Visitall: a robot starts anywhere on a full grid, and each cell is a goal by chance.

use bdl_generate::{Draft, Grid, Random, Result, check_size};

bdl_generate::generator!("visitall.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let grid = Grid { width: params.x, height: params.y };
    check_size(6 * grid.cells())?;
    let cells = grid.declare(task, "loc", "place");

    let start = random.below(grid.cells());
    task.fact("at-robot", &[cells[start]]);
    task.fact("visited", &[cells[start]]);
    grid.connect(task, "connected", &cells);
    let expected_goals = params.r.ceil_times(grid.cells());
    for (cell, &place) in cells.iter().enumerate() {
        if cell == start || random.below(grid.cells()) < expected_goals {
            task.goal("visited", &[place]);
        }
    }

    // The witness walks to the first corner and sweeps the rows back and forth.
    let (x, y) = grid.position(start);
    let to_corner = (1..=x).rev().map(|x| (x, y)).chain((1..=y).rev().map(|y| (0, y)));
    let to_corner = to_corner.map(|(x, y)| grid.cell(x, y));
    let walk: Vec<_> = to_corner.chain(grid.sweep()).map(|cell| cells[cell]).collect();
    for pair in walk.windows(2) {
        task.step("move", pair);
    }
    Ok(())
}
