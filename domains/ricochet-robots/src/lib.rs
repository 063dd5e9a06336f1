//! Ricochet robots: walls and robots are anywhere. A search plays from there, and the target is one
//! of the last cells that it finds the first robot to stop on.

mod search;

use std::mem;

use bdl_generate::{Board, Direction, Draft, Error, Grid, Random, Result, check_size, check_work};
use search::{BEAM_WIDTH, ROBOTS, Slide, State, path};

bdl_generate::generator!("ricochet-robots.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let grid = Grid::square(params.side);
    check_size(6 * grid.cells() + params.moves * params.side)?;
    let slide_length = grid.cells() / (params.side + params.walls / 2);
    check_work(&[params.moves, BEAM_WIDTH, 4 * ROBOTS, 20 + slide_length])?;
    let mut board = Board::new(grid, |_| true);
    let cells = board.declare(task, "cell", "cell");
    let robots = task.objects("robot", ROBOTS, "robot");
    let directions = task.named(Direction::ALL.map(Direction::name), "direction");

    let mut inner_sides = Vec::new();
    for (cell, side, next) in board.arcs() {
        task.fact("next", &[cells[cell], cells[next], directions[side as usize]]);
        inner_sides.extend((cell < next).then_some((cell, side)));
    }
    for index in random.sample(params.walls, inner_sides.len()) {
        let (cell, side) = inner_sides[index];
        board.add_wall(cell, side);
    }
    let mut state: State = random.sample(ROBOTS, grid.cells()).try_into().expect("one for each");
    for (cell, &object) in cells.iter().enumerate() {
        for side in Direction::ALL.into_iter().filter(|&side| board.step(cell, side).is_none()) {
            task.fact("blocked", &[object, directions[side as usize]]);
        }
        match state.iter().position(|&place| place == cell) {
            Some(robot) => task.fact("at", &[robots[robot], object]),
            None => task.fact("free", &[object]),
        }
    }
    task.fact("nothing-is-moving", &[]);
    for (function, cost) in [("go-cost", 1), ("step-cost", 0), ("stop-cost", 0)] {
        task.value(function, &[], cost);
    }
    task.minimize_cost();

    let slides = search::draw_slides(&board, state, params.moves, random).ok_or(Error::Unusable)?;
    task.goal("at", &[robots[0], cells[slides[0].end]]);
    task.goal("nothing-is-moving", &[]);

    for Slide { start, direction, end } in slides.into_iter().rev() {
        let robot = state.iter().position(|&cell| cell == start).expect("a robot slides");
        let (mover, way) = (robots[robot], directions[direction as usize]);
        task.step("go", &[mover, way]);
        let mut here = start;
        for there in path(&board, &state, start, direction) {
            task.step("step", &[mover, cells[mem::replace(&mut here, there)], cells[there], way]);
        }
        match board.step(end, direction) {
            Some(ahead) => task.step("stop-at-robot", &[mover, cells[end], cells[ahead], way]),
            None => task.step("stop-at-barrier", &[mover, cells[end], way]),
        }
        state[robot] = end;
    }
    Ok(())
}
