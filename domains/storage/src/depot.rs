//! One depot: a roughly square room with a door to the load area.

use std::mem;

use bdl_generate::{Draft, Grid, Object, Random, Tree};

pub(crate) struct Depot {
    pub(crate) name: Object,
    pub(crate) cells: Vec<Object>,
    /// The hoist on each cell at the start.
    pub(crate) hoists: Vec<Option<Object>>,
    load_area: Object,
    /// The shortest ways from the door.
    ways: Tree,
}

impl Depot {
    /// Lays out the cells row by row. The door is the last, anywhere in the last row.
    pub(crate) fn draw(
        task: &mut Draft,
        name: Object,
        cells: Vec<Object>,
        load_area: Object,
        random: &mut Random,
    ) -> Self {
        let (door, height) = (cells.len() - 1, cells.len().isqrt());
        let grid = Grid { width: cells.len().div_ceil(height), height };
        let door_spot = grid.cell(random.below(grid.width), height - 1);
        let mut spots: Vec<_> = (0..grid.cells()).filter(|&spot| spot != door_spot).collect();
        spots.truncate(door);
        spots.push(door_spot);
        let mut cell_at = vec![None; grid.cells()];
        spots.iter().enumerate().for_each(|(cell, &spot)| cell_at[spot] = Some(cell));
        let neighbours =
            |cell: usize| grid.neighbours(spots[cell]).filter_map(|spot| cell_at[spot]);

        for (cell, &object) in cells.iter().enumerate() {
            task.fact("in", &[object, name]);
            for neighbour in neighbours(cell) {
                task.fact("connected", &[object, cells[neighbour]]);
            }
        }
        task.fact("connected", &[cells[door], load_area]);
        task.fact("connected", &[load_area, cells[door]]);
        let ways = Tree::breadth_first(cells.len(), door, neighbours);
        Self { name, hoists: vec![None; cells.len()], cells, load_area, ways }
    }

    /// Takes all hoists to the load area, the nearest first.
    pub(crate) fn vacate(&mut self, task: &mut Draft) {
        let hoists = mem::take(&mut self.hoists);
        for &cell in self.ways.nodes() {
            if let Some(hoist) = hoists[cell] {
                self.leave(task, hoist, cell);
            }
        }
    }

    /// A hoist in the load area sets down its crate on the cell with this rank by distance from the
    /// door, and comes back. All nearer cells must be clear.
    pub(crate) fn store(&self, task: &mut Draft, hoist: Object, load: Object, rank: usize) {
        let cell = self.ways.nodes()[rank];
        if cell == self.door() {
            return task.step("drop", &[hoist, load, self.cells[cell], self.load_area, self.name]);
        }
        let stand = self.ways.parent(cell);
        task.step("go-in", &[hoist, self.load_area, self.cells[self.door()]]);
        self.walk(task, hoist, self.door(), stand);
        task.step("drop", &[hoist, load, self.cells[cell], self.cells[stand], self.name]);
        self.leave(task, hoist, stand);
    }

    fn leave(&self, task: &mut Draft, hoist: Object, cell: usize) {
        self.walk(task, hoist, cell, self.door());
        task.step("go-out", &[hoist, self.cells[self.door()], self.load_area]);
    }

    fn walk(&self, task: &mut Draft, hoist: Object, from: usize, to: usize) {
        for (from, to) in self.ways.route(from, to) {
            task.step("move", &[hoist, self.cells[from], self.cells[to]]);
        }
    }

    fn door(&self) -> usize {
        self.cells.len() - 1
    }
}
