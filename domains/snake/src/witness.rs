//! The plan: go round and round a closed path that covers the board.

use std::{collections::VecDeque, mem};

use bdl_generate::{Draft, Error, Grid, Object, Result};

/// A drawn task, which the witness plays to its end.
pub(crate) struct Game {
    pub(crate) grid: Grid,
    pub(crate) cells: Vec<Object>,
    /// From the head to the tail.
    pub(crate) body: Vec<usize>,
    pub(crate) is_blocked: Vec<bool>,
    /// In the order of their appearance. The first `initial` are there from the start.
    pub(crate) apples: Vec<usize>,
    pub(crate) initial: usize,
    /// The other apples, and then the dummy.
    pub(crate) spawns: Vec<Object>,
}

/// The cell that the path leaves out where the number of cells is odd.
const CORNER: usize = 0;

/// Once the whole snake is on the path it cannot hit itself. A crash before that voids the draw.
pub(crate) fn write(task: &mut Draft, game: Game) -> Result {
    let Game { grid, cells, body, mut is_blocked, apples, initial, spawns } = game;
    // The corner can stand in for this cell of the path, as both touch the cells on either side.
    let diagonal = (grid.cells() % 2 == 1).then(|| grid.cell(1, 1));
    let on_path = |cell| diagonal.filter(|_| cell == CORNER).unwrap_or(cell);
    let mut path = closed_path(grid);
    let head = path.iter().position(|&cell| cell == on_path(body[0])).expect("a cell of the path");
    path.rotate_left(head);
    if path[1] == on_path(body[1]) {
        path[1..].reverse();
    }

    let mut has_apple = vec![false; grid.cells()];
    apples[..initial].iter().for_each(|&apple| has_apple[apple] = true);
    let mut body = VecDeque::from(body);
    let mut eaten = 0;
    for &cell in path.iter().cycle().skip(1) {
        let next = if Some(cell) == diagonal && has_apple[CORNER] { CORNER } else { cell };
        if mem::replace(&mut is_blocked[next], true) {
            return Err(Error::Unusable);
        }
        let (here, there) = (cells[body[0]], cells[next]);
        body.push_front(next);
        if !mem::take(&mut has_apple[next]) {
            let tail = body.pop_back().expect("a tail");
            is_blocked[tail] = false;
            task.step("move", &[here, there, cells[tail], cells[body[body.len() - 1]]]);
            continue;
        }
        if let Some(&apple) = apples.get(initial + eaten) {
            has_apple[apple] = true;
            task.step("move-and-eat-spawn", &[here, there, spawns[eaten], spawns[eaten + 1]]);
        } else {
            task.step("move-and-eat-no-spawn", &[here, there]);
        }
        eaten += 1;
        if eaten == apples.len() {
            break;
        }
    }
    Ok(())
}

/// A cycle through all cells, or all but the corner. It runs along the top, winds down through the
/// rows, and returns up the first column. With an odd number of rows it zigzags along the top two.
fn closed_path(grid: Grid) -> Vec<usize> {
    let Grid { width, height } = grid;
    let top = height % 2;
    let mut path = Vec::new();
    for x in 0..width {
        let rows: &[usize] = match x.checked_sub(width % 2) {
            Some(zigzag) if top == 1 && zigzag % 2 == 0 => &[1, 0],
            Some(_) if top == 1 => &[0, 1],
            _ => &[top],
        };
        path.extend(rows.iter().map(|&y| grid.cell(x, y)));
    }
    for y in top + 1..height {
        let is_leftward = (y - top) % 2 == 1;
        path.extend((1..width).map(|x| grid.cell(if is_leftward { width - x } else { x }, y)));
    }
    path.extend((top + 1..height).rev().map(|y| grid.cell(0, y)));
    path
}
