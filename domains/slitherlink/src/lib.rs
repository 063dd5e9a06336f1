//! Slitherlink: the loop is the outline of a random region, and random cells get their number. The
//! numbers may allow other loops too.

mod region;

use bdl_generate::{Direction, Draft, Grid, Random, Result, check_size};

bdl_generate::generator!("slitherlink.bdl", "domain.pddl", draw);

/// The capacity of a cell without a number, which is all of its sides.
const NO_LIMIT: usize = 4;

/// A line between two nodes.
#[derive(Clone, Copy)]
struct Edge {
    nodes: [usize; 2],
    cells: [usize; 2],
}

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let grid = Grid { width: params.x, height: params.y };
    let corners = Grid { width: params.x + 1, height: params.y + 1 };
    check_size(6 * corners.cells())?;
    let levels = task.counter("cap", NO_LIMIT, "cell-capacity-level");
    let nodes = corners.declare(task, "n", "node");
    let mut cells = grid.declare(task, "cell", "cell");
    cells.extend(task.objects("outside", 2 * (params.x + params.y), "cell"));

    let mut is_inside = region::draw(grid, random);
    is_inside.resize(cells.len(), false);
    let mut outline = Vec::new();
    let mut numbers = vec![0; cells.len()];
    for edge in edges(grid, corners) {
        let ([one, other], [a, b]) = (edge.cells, edge.nodes);
        task.fact("cell-edge", &[cells[one], cells[other], nodes[a], nodes[b]]);
        if is_inside[one] != is_inside[other] {
            edge.cells.iter().for_each(|&cell| numbers[cell] += 1);
            outline.push(edge);
        }
    }

    let mut capacities = vec![NO_LIMIT; grid.cells()];
    capacities.resize(cells.len(), 1);
    for cell in random.sample(params.clues.ceil_times(grid.cells()), grid.cells()) {
        capacities[cell] = numbers[cell];
        task.goal("cell-capacity", &[cells[cell], levels[0]]);
    }
    task.chain("cell-capacity-inc", &levels);
    for (&cell, &capacity) in cells.iter().zip(&capacities) {
        task.fact("cell-capacity", &[cell, levels[capacity]]);
    }
    task.each("node-degree0", &nodes);
    nodes.iter().for_each(|&node| task.goal_not("node-degree1", &[node]));

    let mut degrees = vec![0; nodes.len()];
    for edge in in_order(&outline, nodes.len()) {
        let [a, b] = edge.nodes;
        let mut arguments = vec![nodes[a], nodes[b]];
        for cell in edge.cells {
            capacities[cell] -= 1;
            arguments.extend([cells[cell], levels[capacities[cell] + 1], levels[capacities[cell]]]);
        }
        task.step(&format!("link-{}-{}", degrees[a], degrees[b]), &arguments);
        edge.nodes.iter().for_each(|&node| degrees[node] += 1);
    }
    Ok(())
}

/// All lines of the board. One on the border has a cell of its own outside, numbered after the grid's.
fn edges(grid: Grid, corners: Grid) -> Vec<Edge> {
    let mut outside = grid.cells()..;
    let mut edges = Vec::new();
    for cell in 0..grid.cells() {
        let (x, y) = grid.position(cell);
        let clockwise = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
        for side in Direction::ALL {
            let other = grid.step(cell, side).or_else(|| outside.next());
            if let Some(other) = other.filter(|&other| other > cell) {
                let ends = [side, side.turned(1)].map(|corner| clockwise[corner as usize]);
                let nodes = ends.map(|(x, y)| corners.cell(x, y));
                edges.push(Edge { nodes, cells: [cell, other] });
            }
        }
    }
    edges
}

/// The edges of a loop, each sharing a node with the one before.
fn in_order(outline: &[Edge], nodes: usize) -> Vec<Edge> {
    let mut at_node = vec![Vec::new(); nodes];
    for (index, edge) in outline.iter().enumerate() {
        edge.nodes.iter().for_each(|&node| at_node[node].push(index));
    }
    let other = |pair: &[usize], one| if pair[0] == one { pair[1] } else { pair[0] };
    let (mut index, mut node) = (0, outline[0].nodes[0]);
    let follow = |_| {
        index = other(&at_node[node], index);
        node = other(&outline[index].nodes, node);
        outline[index]
    };
    (0..outline.len()).map(follow).collect()
}
