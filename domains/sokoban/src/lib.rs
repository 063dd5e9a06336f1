//! Sokoban: the stones are pulled away from their goals, as far as a bounded search gets. Of several
//! rooms, the one where it gets farthest becomes the task.

mod pulling;
mod room;

use bdl_generate::{Direction, Draft, Random, Result, Tree, check_work};
use pulling::{Level, Push};

bdl_generate::generator!("sokoban.bdl", "domain.pddl", draw);

/// Most random rooms jam after a few pulls. The best of so many seldom does.
const ROOMS: usize = 12;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_work(&[ROOMS, 4, params.cells, params.cells + pulling::most_states(params.stones)])?;
    let draw_level = |_| {
        let floor = room::draw_floor(params.cells, random);
        let goals = room::draw_goals(&floor, params.stones, random);
        Level::pull_apart(floor, goals, random)
    };
    let level = (0..ROOMS).map(draw_level).max_by_key(|level| level.merit).expect("a room");
    let Level { floor, is_goal, stones, mut player, pushes, .. } = level;

    let cells = floor.declare(task, "pos", "location");
    let directions = task.named(["dir-up", "dir-right", "dir-down", "dir-left"], "direction");
    let way = |direction: Direction| directions[direction as usize];
    let [man] = task.named(["player1"], "player");
    let mut stone_at = vec![None; floor.cells()];
    for (stone, cell) in task.objects("stone", params.stones, "stone").into_iter().zip(stones) {
        stone_at[cell] = Some(stone);
        task.fact("at", &[stone, cells[cell]]);
        if is_goal[cell] {
            task.fact("at-goal", &[stone]);
        }
        task.goal("at-goal", &[stone]);
    }
    task.fact("at", &[man, cells[player]]);
    for (cell, &object) in cells.iter().enumerate() {
        task.fact(if is_goal[cell] { "is-goal" } else { "is-nongoal" }, &[object]);
        if stone_at[cell].is_none() && cell != player {
            task.fact("clear", &[object]);
        }
    }
    for (here, direction, there) in floor.arcs() {
        task.fact("move-dir", &[cells[here], cells[there], way(direction)]);
    }
    task.minimize_cost();
    floor.sketch(task, |cell| {
        let content = if cell == player { 2 } else { usize::from(stone_at[cell].is_some()) };
        [['-', '$', '@'], ['.', '*', '+']][usize::from(is_goal[cell])][content]
    });

    for Push { line: [behind, here, ahead], direction } in pushes {
        let free = |cell| floor.neighbours(cell).filter(|&next| stone_at[next].is_none());
        for (from, to) in Tree::breadth_first(floor.cells(), player, free).route(player, behind) {
            task.step("move", &[man, cells[from], cells[to], way(floor.direction(from, to))]);
        }
        let stone = stone_at[here].expect("it was pulled here");
        let action = if is_goal[ahead] { "push-to-goal" } else { "push-to-nongoal" };
        task.step(action, &[man, stone, cells[behind], cells[here], cells[ahead], way(direction)]);
        stone_at.swap(here, ahead);
        player = here;
    }
    Ok(())
}
