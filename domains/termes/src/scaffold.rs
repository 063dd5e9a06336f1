//! The search for a scaffold: a tree that leads from the depot to every tower, along which the
//! goal heights never fall, and in which each tower is at least as deep as it is high.

use bdl_generate::{Random, Tree};

use crate::board::Board;

/// A search that fails this often finds next to no scaffold that a longer one would.
const ATTEMPTS: usize = 100;

pub(crate) fn find(board: &Board, random: &mut Random) -> Option<Tree> {
    let cells = board.grid.cells();
    let is_complete =
        |tree: &Tree| (0..cells).all(|cell| board.heights[cell] == 0 || tree.contains(cell));
    // Most boards fail at once, as some tower is walled in by higher ones.
    if !is_complete(&Tree::breadth_first(cells, board.depot, |cell| ascents(board, cell))) {
        return None;
    }
    let winding = (0..ATTEMPTS).map(|_| wander(board, random)).find(is_complete)?;
    Some(straighten(board, &winding))
}

/// The neighbours whose goal is no lower.
fn ascents(board: &Board, cell: usize) -> impl Iterator<Item = usize> {
    board.grid.neighbours(cell).filter(move |&next| board.heights[next] >= board.heights[cell])
}

/// A random depth-first tree. Its paths are long, which is what high towers need.
fn wander(board: &Board, random: &mut Random) -> Tree {
    let mut tree = Tree::new(board.grid.cells(), board.depot);
    let mut path = vec![board.depot];
    let mut options = Vec::new();
    while let Some(&cell) = path.last() {
        let fits = |&next: &usize| !tree.contains(next) && board.heights[next] <= path.len();
        options.clear();
        options.extend(ascents(board, cell).filter(fits));
        if options.is_empty() {
            path.pop();
        } else {
            let next = random.pick(&options);
            tree.attach(next, cell);
            path.push(next);
        }
    }
    tree
}

/// A scaffold with shorter paths. It keeps each cell's depth up to that of the highest tower.
fn straighten(board: &Board, winding: &Tree) -> Tree {
    let mut tree = Tree::new(board.grid.cells(), board.depot);
    for expanded in 0.. {
        let Some(&cell) = tree.nodes().get(expanded) else { break };
        for next in ascents(board, cell).filter(|&next| winding.contains(next)) {
            if tree.depth(cell) + 1 >= winding.depth(next).min(board.highest) {
                tree.attach(next, cell);
            }
        }
    }
    tree
}
