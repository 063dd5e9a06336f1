//! Floortile: all rows but an extra one at the bottom are painted. Only the starts are random.

use std::cmp::Ordering;

use bdl_generate::{Draft, Grid, Object, Random, Result, check_size, hop};

bdl_generate::generator!("floortile.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let grid = Grid { width: params.num_columns, height: params.num_rows + 1 };
    check_size(10 * grid.cells())?;
    let floor = Floor { grid, tiles: grid.declare(task, "tile", "tile") };
    let names = task.objects("robot", params.num_robots, "robot");
    let colors = task.named(["white", "black"], "color");

    task.minimize_cost();
    task.each("available-color", &colors);
    let mut is_clear = vec![true; grid.cells()];
    let mut robots = Vec::new();
    for (index, x) in random.sample(names.len(), grid.width).into_iter().enumerate() {
        let y = random.below(grid.height);
        let robot = Robot { name: names[index], color: colors[index % 2], x, y };
        task.fact("robot-at", &[robot.name, floor.tile(x, y)]);
        task.fact("robot-has", &[robot.name, robot.color]);
        is_clear[grid.cell(x, y)] = false;
        robots.push(robot);
    }
    for (cell, &tile) in floor.tiles.iter().enumerate() {
        if is_clear[cell] {
            task.fact("clear", &[tile]);
        }
        for neighbour in grid.neighbours(cell) {
            task.fact(floor.direction(cell, neighbour), &[floor.tiles[neighbour], tile]);
        }
    }

    // In the witness each robot paints its own column, and those up to the next robot. It climbs
    // a column from the bottom row, and paints behind itself on the way down.
    robots.sort_unstable_by_key(|robot| robot.x);
    let mut borders: Vec<_> = robots.iter().map(|robot| robot.x).chain([grid.width]).collect();
    borders[0] = 0;
    for (robot, &[first, end]) in robots.iter_mut().zip(borders.array_windows()) {
        floor.walk(task, robot, robot.x, 0);
        for x in first..end {
            for y in (1..grid.height).rev() {
                let (tile, color) = (floor.tile(x, y), colors[(x + y + 1) % 2]);
                task.goal("painted", &[tile, color]);
                floor.walk(task, robot, x, y - 1);
                if let Some(old) = hop(&mut robot.color, color) {
                    task.step("change-color", &[robot.name, old, color]);
                }
                task.step("paint-up", &[robot.name, tile, floor.tile(x, y - 1), color]);
            }
        }
    }
    Ok(())
}

struct Robot {
    name: Object,
    color: Object,
    x: usize,
    y: usize,
}

struct Floor {
    grid: Grid,
    tiles: Vec<Object>,
}

impl Floor {
    fn tile(&self, x: usize, y: usize) -> Object {
        self.tiles[self.grid.cell(x, y)]
    }

    /// The name of both the predicate and the action that lead to a neighbour.
    fn direction(&self, cell: usize, neighbour: usize) -> &'static str {
        let row = |cell| self.grid.position(cell).1;
        match row(neighbour).cmp(&row(cell)) {
            Ordering::Greater => "up",
            Ordering::Less => "down",
            Ordering::Equal if neighbour > cell => "right",
            Ordering::Equal => "left",
        }
    }

    /// Moves a robot along its row, and then along the column.
    fn walk(&self, task: &mut Draft, robot: &mut Robot, x: usize, y: usize) {
        while (robot.x, robot.y) != (x, y) {
            let from = self.grid.cell(robot.x, robot.y);
            let (coordinate, target) =
                if robot.x == x { (&mut robot.y, y) } else { (&mut robot.x, x) };
            *coordinate = if *coordinate < target { *coordinate + 1 } else { *coordinate - 1 };
            let to = self.grid.cell(robot.x, robot.y);
            task.step(self.direction(from, to), &[robot.name, self.tiles[from], self.tiles[to]]);
        }
    }
}
