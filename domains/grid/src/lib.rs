//! Grid: keys are placed so that each shape in turn opens more of the board.

mod board;
mod witness;

use bdl_generate::{Draft, Grid, Random, Result, Tree, UNTYPED, check_size};
use board::Board;

bdl_generate::generator!("grid.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let grid = Grid { width: params.x, height: params.y };
    check_size(8 * grid.cells() + params.keys * params.shapes * (params.x + params.y))?;
    let cells = grid.declare(task, "pos", UNTYPED);
    let shapes = task.objects("shape", params.shapes, UNTYPED);
    let keys = task.objects("key", params.keys, UNTYPED);

    task.each("place", &cells);
    task.each("shape", &shapes);
    task.each("key", &keys);
    grid.connect(task, "conn", &cells);
    let chosen = random.sample(params.locks + 1, grid.cells());
    let start = chosen[params.locks];
    let mut locks = vec![None; grid.cells()];
    for (&cell, shape) in chosen.iter().zip(random.covering(params.locks, shapes.len())) {
        locks[cell] = Some(shape);
    }
    for (&cell, &lock) in cells.iter().zip(&locks) {
        task.fact(if lock.is_some() { "locked" } else { "open" }, &[cell]);
        if let Some(shape) = lock {
            task.fact("lock-shape", &[cell, shapes[shape]]);
        }
    }
    let mut keys_by_shape = vec![Vec::new(); shapes.len()];
    for (key, shape) in random.covering(keys.len(), shapes.len()).into_iter().enumerate() {
        task.fact("key-shape", &[keys[key], shapes[shape]]);
        keys_by_shape[shape].push(key);
    }
    let mut board = Board {
        key_cells: keys.iter().map(|_| random.below(grid.cells())).collect(),
        openers: keys_by_shape.iter().map(|keys| random.pick(keys)).collect(),
        opening_order: Vec::new(),
        ways: Tree::new(grid.cells(), start),
        cells,
        shapes,
        keys,
        locks,
    };
    board.place_openers(grid, random);
    for (&key, &cell) in board.keys.iter().zip(&board.key_cells) {
        task.fact("at", &[key, board.cells[cell]]);
    }
    task.fact("at-robot", &[board.cells[start]]);
    task.fact("arm-empty", &[]);

    let goal_chance = params.prob_key_in_goal.to_f64();
    let mut wanted: Vec<_> = (0..params.keys).filter(|_| random.chance(goal_chance)).collect();
    if wanted.is_empty() {
        wanted.push(random.below(params.keys));
    }
    let mut deliveries = Vec::new();
    for key in wanted {
        let cell = random.other_than(board.key_cells[key], grid.cells());
        task.goal("at", &[board.keys[key], board.cells[cell]]);
        deliveries.push((key, cell));
    }
    witness::write(task, board, &deliveries);
    Ok(())
}
