//! Grid: keys are placed so that each shape in turn opens more of the board.

mod witness;

use std::collections::VecDeque;

use bdl_generate::{Draft, Grid, Object, Random, Result, Tree, UNTYPED, check_size};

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

struct Board {
    cells: Vec<Object>,
    shapes: Vec<Object>,
    keys: Vec<Object>,
    /// For each cell, the shape of its lock.
    locks: Vec<Option<usize>>,
    /// For each key, where it lies.
    key_cells: Vec<usize>,
    /// For each shape, a key that can be reached before any lock of that shape is open.
    openers: Vec<usize>,
    /// The openers, in the order in which they come within reach.
    opening_order: Vec<usize>,
    /// How each cell is reached from the start.
    ways: Tree,
}

impl Board {
    /// Floods the board from the start. Whenever only locks hold the flood, one of them is drawn,
    /// the opener of its shape goes to a flooded cell, and all locks of that shape give way.
    fn place_openers(&mut self, grid: Grid, random: &mut Random) {
        let start = self.ways.nodes()[0];
        let mut is_seen = vec![false; grid.cells()];
        is_seen[start] = true;
        // These lists hold a cell and the neighbour from which it was first seen. Open cells go
        // before yielding locks, so that the ways pass few locks.
        let mut open = VecDeque::from([(start, start)]);
        let mut yielding = VecDeque::new();
        let mut holding = vec![Some(Vec::new()); self.shapes.len()];
        loop {
            while let Some((cell, from)) = open.pop_front().or_else(|| yielding.pop_front()) {
                self.ways.attach(cell, from);
                for next in grid.neighbours(cell) {
                    if !std::mem::replace(&mut is_seen[next], true) {
                        match self.locks[next].map(|shape| &mut holding[shape]) {
                            None => open.push_back((next, cell)),
                            Some(None) => yielding.push_back((next, cell)),
                            Some(Some(locks)) => locks.push((next, cell)),
                        }
                    }
                }
            }
            if self.ways.nodes().len() == grid.cells() {
                return;
            }
            let count = |locks: &Option<Vec<_>>| locks.as_ref().map_or(0, Vec::len) as f64;
            let shape = random.weighted(&holding.iter().map(count).collect::<Vec<_>>());
            self.key_cells[self.openers[shape]] = random.pick(self.ways.nodes());
            self.opening_order.push(self.openers[shape]);
            yielding.extend(holding[shape].take().into_iter().flatten());
        }
    }
}
