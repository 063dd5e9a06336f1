//! Snake: the snake and all apples, present and future, lie on different cells of an empty board.

mod witness;

use bdl_generate::{Draft, Error, Grid, Random, Result, UNTYPED, check_size};
use witness::Game;

bdl_generate::generator!("snake.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let grid = Grid { width: params.x_grid, height: params.y_grid };
    let (initial, later) = count_apples(params, grid.cells())?;
    // The witness takes about one lap of the board for as many apples as lie there at a time.
    check_size(grid.cells().saturating_mul(6 + later / initial))?;
    let mut is_blocked = vec![false; grid.cells()];
    let body = draw_body(grid, params.snake_size + 1, &mut is_blocked, random)?;
    let cells = grid.declare(task, "pos", UNTYPED);
    let dummy = task.constant("dummypoint");

    grid.connect(task, "isadjacent", &cells);
    let objects = |list: &[usize]| list.iter().map(|&cell| cells[cell]).collect::<Vec<_>>();
    task.fact("headsnake", &[cells[body[0]]]);
    task.fact("tailsnake", &[cells[body[params.snake_size]]]);
    task.chain("nextsnake", &objects(&body));
    task.each("blocked", &objects(&body));

    let mut apples = random.permutation(grid.cells());
    apples.retain(|&cell| !is_blocked[cell]);
    apples.truncate(initial + later);
    let mut spawns = objects(&apples[initial..]);
    spawns.push(dummy);
    task.each("ispoint", &objects(&apples[..initial]));
    task.fact("spawn", &[spawns[0]]);
    task.chain("nextspawn", &spawns);
    for &apple in &apples {
        task.goal_not("ispoint", &[cells[apple]]);
    }

    witness::write(task, Game { grid, cells, body, is_blocked, apples, initial, spawns })
}

/// How many apples are there from the start, and how many appear later.
fn count_apples(params: &Params, cells: usize) -> Result<(usize, usize)> {
    let share = &params.num_spawn_apples;
    let percent = share.strip_suffix('%').and_then(|number| number.parse::<usize>().ok());
    let percent = percent.filter(|&percent| percent <= 100).ok_or_else(|| {
        Error::Parameters(format!("`num_spawn_apples` must be from 0% to 100%, not `{share}`"))
    })?;
    let (length, initial) = (params.snake_size + 1, params.num_initial_apples);
    let room = (cells * percent / 100).saturating_sub(length);
    // A closed path has an even length, so a board with an odd number of cells gets one apple less.
    let odd = cells % 2;
    if room > initial {
        Ok((initial, room - initial - odd))
    } else {
        Ok((room.min(cells - odd - length).max(2) - 1, 1))
    }
}

/// A random walk that never crosses itself.
fn draw_body(
    grid: Grid,
    length: usize,
    is_blocked: &mut [bool],
    random: &mut Random,
) -> Result<Vec<usize>> {
    let mut body = Vec::new();
    let mut options = vec![random.below(grid.cells())];
    while body.len() < length {
        if options.is_empty() {
            return Err(Error::Unusable);
        }
        let cell = random.pick(&options);
        is_blocked[cell] = true;
        body.push(cell);
        options = grid.neighbours(cell).filter(|&next| !is_blocked[next]).collect();
    }
    Ok(body)
}
