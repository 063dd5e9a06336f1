//! Labyrinth: a maze with a random way out is shuffled by pushes, each of which leaves it blocked.

mod maze;

use bdl_generate::{Direction, Draft, Error, Grid, Object, Random, Result, check_size, check_work};
use maze::{Maze, Push, START};

bdl_generate::generator!("labyrinth.bdl", "domain.pddl", draw);

struct Objects {
    cards: Vec<Object>,
    positions: Vec<Object>,
    sides: [Object; 4],
}

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let grid = Grid::square(params.side);
    check_size(4 * grid.cells() + params.pushes * params.side)?;
    check_work(&[params.pushes, grid.cells()])?;
    let objects = Objects {
        cards: task.objects("card", grid.cells(), "card"),
        positions: task.objects("pos", params.side, "gridpos"),
        sides: ["n", "e", "s", "w"].map(|name| task.constant(name)),
    };
    let mut maze = Maze::draw(grid, random);
    let mut pushes = Vec::new();
    for _ in 0..params.pushes {
        pushes.push(maze.shuffle(pushes.last().copied(), random).ok_or(Error::Unusable)?);
    }
    objects.state(task, &maze);
    task.goal("left", &[]);

    for push in pushes.into_iter().rev().map(Push::inverse) {
        objects.push(task, &maze, push);
        maze.push(push);
    }
    objects.walk_out(task, &maze);
    Ok(())
}

impl Objects {
    /// The card in a cell, and its two coordinates.
    fn card_at(&self, maze: &Maze, cell: usize) -> [Object; 3] {
        let (x, y) = maze.grid.position(cell);
        [self.cards[maze.cards[cell].number], self.positions[x], self.positions[y]]
    }

    fn state(&self, task: &mut Draft, maze: &Maze) {
        task.chain_backwards("next", &self.positions);
        task.fact("min-pos", &self.positions[..1]);
        task.fact("max-pos", &self.positions[self.positions.len() - 1..]);
        for (cell, card) in maze.cards.iter().enumerate() {
            task.fact("card-at", &self.card_at(maze, cell));
            for (side, _) in self.sides.into_iter().zip(card.walls).filter(|&(_, wall)| wall) {
                task.fact("blocked", &[self.cards[card.number], side]);
            }
        }
        task.fact("robot-at", &self.card_at(maze, START)[..1]);
        task.value("move-robot-cost", &[], 1);
        task.value("move-card", &[], 1);
        task.minimize_cost();
    }

    fn push(&self, task: &mut Draft, maze: &Maze, push: Push) {
        let line: Vec<_> = push.cells(maze.grid).map(|cell| self.card_at(maze, cell)).collect();
        let is_row = matches!(push.direction, Direction::East | Direction::West);
        let along = |[_, x, y]: [Object; 3]| if is_row { x } else { y };
        let mut step = |stage: &str, card: [Object; 3], others: &[Object]| {
            let action = format!("{stage}move-card-{}", push.direction.name());
            task.step(&action, &[&card, others].concat());
        };
        step("start-", line[0], &[line[1][0], along(line[1])]);
        for &[ahead, card, behind] in line.array_windows() {
            step("", card, &[behind[0], along(behind), along(ahead)]);
        }
        step("stop-", line[line.len() - 1], &[along(line[line.len() - 2]), line[0][0]]);
    }

    fn walk_out(&self, task: &mut Draft, maze: &Maze) {
        for (here, there) in maze.way_out().expect("the pushes are undone") {
            let direction = maze.grid.direction(here, there);
            let ends = [(here, direction), (there, direction.opposite())].map(|(cell, side)| {
                let [card, x, y] = self.card_at(maze, cell);
                [card, x, y, self.sides[side as usize]]
            });
            task.step(&format!("move-{}", direction.name()), ends.as_flattened());
        }
        task.step("leave", &self.card_at(maze, maze.exit()));
    }
}
