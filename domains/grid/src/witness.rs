//! The plan: open a way to every cell that matters, and then deliver the keys.

use bdl_generate::Draft;

use crate::board::Board;

/// Writes a plan that takes each key of `deliveries` to its cell.
pub(crate) fn write(task: &mut Draft, board: Board, deliveries: &[(usize, usize)]) {
    let start = board.ways.nodes()[0];
    // Each opener lies behind locks that only the openers before it must open.
    let mut targets: Vec<_> = board.opening_order.iter().map(|&key| board.key_cells[key]).collect();
    // Taking the others in the order of the tree keeps the openers near the next lock.
    let mut others: Vec<_> =
        deliveries.iter().flat_map(|&(key, cell)| [board.key_cells[key], cell]).collect();
    others.sort_by_cached_key(|&cell| board.ways.route(start, cell));
    targets.extend(others);

    let mut robot = Robot { task, board, position: start, key: None };
    let mut reached = start;
    for target in targets {
        for (from, to) in robot.board.ways.travel(&mut reached, target) {
            robot.open(from, to);
        }
    }
    for &(key, cell) in deliveries {
        robot.fetch(key);
        robot.walk(cell);
    }
    robot.put_down();
}

struct Robot<'a> {
    task: &'a mut Draft,
    board: Board,
    position: usize,
    key: Option<usize>,
}

impl Robot<'_> {
    /// Opens a cell from its neighbour, if it is locked.
    fn open(&mut self, neighbour: usize, cell: usize) {
        if let Some(shape) = self.board.locks[cell].take() {
            let key = self.board.openers[shape];
            self.fetch(key);
            self.walk(neighbour);
            let Board { cells, keys, shapes, .. } = &self.board;
            self.task.step("unlock", &[cells[neighbour], cells[cell], keys[key], shapes[shape]]);
        }
    }

    fn fetch(&mut self, key: usize) {
        if self.key != Some(key) {
            self.put_down();
            self.walk(self.board.key_cells[key]);
            self.task.step("pickup", &[self.board.cells[self.position], self.board.keys[key]]);
            self.key = Some(key);
        }
    }

    fn put_down(&mut self) {
        if let Some(key) = self.key.take() {
            self.board.key_cells[key] = self.position;
            self.task.step("putdown", &[self.board.cells[self.position], self.board.keys[key]]);
        }
    }

    fn walk(&mut self, target: usize) {
        for (from, to) in self.board.ways.travel(&mut self.position, target) {
            self.task.step("move", &[self.board.cells[from], self.board.cells[to]]);
        }
    }
}
