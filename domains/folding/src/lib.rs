//! Folding: the goal is the shape that a straight chain has after folds at different random nodes.

use std::mem;

use bdl_generate::{Direction, Draft, Grid, Object, Random, Result, check_size};

bdl_generate::generator!("folding.bdl", "domain.pddl", draw);

/// The most passes over the nodes. A node whose fold would make the chain cross itself waits for the
/// next pass.
const ROUNDS: usize = 8;

/// The quarter turns clockwise that each of the two rotations amounts to.
const QUARTERS: [usize; 2] = [1, 3];

#[derive(Clone, Copy)]
struct Fold {
    node: usize,
    /// 0 is clockwise, and 1 is counterclockwise.
    rotation: usize,
}

/// The first node stays in the middle of a grid that the chain cannot leave.
#[derive(Clone)]
struct Chain {
    grid: Grid,
    /// The point of each node.
    points: Vec<usize>,
    /// The direction from each node to the next.
    headings: Vec<Direction>,
}

struct Objects {
    nodes: Vec<Object>,
    /// The two coordinates of each point.
    points: Vec<[Object; 2]>,
    directions: [Object; 4],
    rotations: [Object; 2],
}

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let grid = Grid::square(2 * params.nodes - 1);
    check_size(grid.cells() + params.folds * params.nodes)?;
    let objects = Objects::declare(task, params.nodes, grid);
    let mut chain = Chain::straight(params.nodes, grid);
    objects.state(task, &chain);

    for fold in draw_folds(params, chain.clone(), random) {
        let folded = chain.folded(fold);
        objects.play(task, fold, &chain, &folded);
        chain = folded;
    }
    for (&node, &point) in objects.nodes.iter().zip(&chain.points) {
        let [x, y] = objects.points[point];
        task.goal("at", &[node, x, y]);
    }
    task.goal_not("rotating", &[]);
    Ok(())
}

fn draw_folds(params: &Params, mut chain: Chain, random: &mut Random) -> Vec<Fold> {
    let mut folds = Vec::new();
    let mut unfolded = random.permutation(params.nodes - 1);
    for _ in 0..ROUNDS {
        for node in mem::take(&mut unfolded) {
            let fold = Fold { node, rotation: (!random.chance(params.clockwise.to_f64())).into() };
            let folded = chain.folded(fold);
            if folded.crosses_itself() {
                unfolded.push(node);
                continue;
            }
            chain = folded;
            folds.push(fold);
            if folds.len() == params.folds {
                return folds;
            }
        }
    }
    folds
}

impl Chain {
    fn straight(nodes: usize, grid: Grid) -> Self {
        Self::along(vec![Direction::North; nodes - 1], grid)
    }

    fn along(headings: Vec<Direction>, grid: Grid) -> Self {
        let mut points = vec![grid.cells() / 2];
        for (node, &heading) in headings.iter().enumerate() {
            points.push(grid.step(points[node], heading).expect("the grid has room"));
        }
        Self { grid, points, headings }
    }

    fn folded(&self, Fold { node, rotation }: Fold) -> Self {
        let mut headings = self.headings.clone();
        for heading in &mut headings[node..] {
            *heading = heading.turned(QUARTERS[rotation]);
        }
        Self::along(headings, self.grid)
    }

    fn crosses_itself(&self) -> bool {
        let mut points = self.points.clone();
        points.sort_unstable();
        points.windows(2).any(|pair| pair[0] == pair[1])
    }
}

impl Objects {
    fn declare(task: &mut Draft, nodes: usize, grid: Grid) -> Self {
        let nodes = task.objects("n", nodes, "node");
        let coords = task.objects("c", grid.width, "coord");
        task.chain("coord-inc", &coords);
        // The domain counts its rows upwards.
        let positions = (0..grid.cells()).map(|point| grid.position(point));
        Self {
            nodes,
            points: positions.map(|(x, y)| [coords[x], coords[grid.height - 1 - y]]).collect(),
            directions: ["up", "right", "down", "left"].map(|name| task.constant(name)),
            rotations: ["clockwise", "counterclockwise"].map(|name| task.constant(name)),
        }
    }

    fn direction(&self, direction: Direction) -> Object {
        self.directions[direction as usize]
    }

    /// Writes the initial state.
    fn state(&self, task: &mut Draft, chain: &Chain) {
        for old in Direction::ALL {
            for (rotation, quarters) in self.rotations.into_iter().zip(QUARTERS) {
                let [old, new] = [old, old.turned(quarters)].map(|way| self.direction(way));
                task.fact("next-direction", &[old, rotation, new]);
            }
        }
        task.chain("connected", &self.nodes);
        task.fact("end-node", &self.nodes[chain.headings.len()..]);
        let mut is_free = vec![true; self.points.len()];
        for (&node, &point) in self.nodes.iter().zip(&chain.points) {
            let [x, y] = self.points[point];
            task.fact("at", &[node, x, y]);
            is_free[point] = false;
        }
        for (&node, &heading) in self.nodes.iter().zip(&chain.headings) {
            task.fact("heading", &[node, self.direction(heading)]);
        }
        for (point, _) in self.points.iter().zip(is_free).filter(|&(_, is_free)| is_free) {
            task.fact("free", point);
        }
        task.value("rotate-cost", &[], 1);
        task.value("update-cost", &[], 0);
        task.minimize_cost();
    }

    /// Writes the steps of one fold.
    fn play(&self, task: &mut Draft, fold: Fold, before: &Chain, after: &Chain) {
        let (pivot, rotation) = (self.nodes[fold.node], self.rotations[fold.rotation]);
        let headings = |node: usize| [before, after].map(|it| self.direction(it.headings[node]));
        let last = self.nodes.len() - 1;

        let [old, new] = headings(fold.node);
        task.step("rotate", &[pivot, rotation, old, new]);
        for next in fold.node + 1..=last {
            let [x, y] = self.points[before.points[next]];
            let lifted = [pivot, rotation, self.nodes[next - 1], self.nodes[next], x, y];
            if next < last {
                task.step("rotate-first-pass", &[&lifted[..], &headings(next)].concat());
            } else {
                task.step("rotate-first-pass-end", &lifted);
            }
        }
        for node in fold.node..last {
            let [[x, y], [next_x, next_y]] =
                [node, node + 1].map(|it| self.points[after.points[it]]);
            let (way, next) = (self.direction(after.headings[node]), self.nodes[node + 1]);
            task.step("rotate-second-pass", &[self.nodes[node], x, y, way, next, next_x, next_y]);
        }
        task.step("rotate-second-pass-end", &[self.nodes[last]]);
    }
}
