//! An ordered partition of a graph's vertices, which colour refinement splits and undoing joins.

use std::collections::VecDeque;

use crate::graph::{Graph, Vertex};

/// A cell is named by the position of its first vertex. Splits never depend on how vertices are
/// numbered, so an automorphism maps the cells of one partition to the same cells of another.
pub(crate) type Cell = u32;

#[derive(Clone)]
pub(crate) struct Partition<'a> {
    graph: &'a Graph,
    vertices: Vec<Vertex>,
    positions: Vec<u32>,
    cells: Vec<Cell>,
    /// Where each cell ends.
    ends: Vec<u32>,
    /// Each cell that was split off, after the cell that it was part of.
    splits: Vec<(Cell, Cell)>,
    /// The cells whose neighbours have yet to be counted.
    splitters: VecDeque<Cell>,
    is_splitter: Vec<bool>,
    /// Arcs from the splitter in the lower half, and arcs to it in the upper half.
    counts: Vec<u64>,
    touched: Vec<(Cell, u64, Vertex)>,
    pub(crate) steps: u64,
}

impl<'a> Partition<'a> {
    /// The coarsest partition in which the vertices of a cell have the same colour, and the same
    /// number of neighbours in every cell.
    pub(crate) fn new(graph: &'a Graph) -> Self {
        let colour = |vertex: &Vertex| graph.colours[*vertex as usize];
        let mut vertices: Vec<_> = (0..graph.len() as Vertex).collect();
        vertices.sort_by_key(colour);
        let mut partition = Self {
            graph,
            vertices: vertices.clone(),
            positions: vec![0; graph.len()],
            cells: vec![0; graph.len()],
            ends: vec![0; graph.len()],
            splits: Vec::new(),
            splitters: VecDeque::new(),
            is_splitter: vec![false; graph.len()],
            counts: vec![0; graph.len()],
            touched: Vec::new(),
            steps: 0,
        };
        let mut cell = 0;
        for alike in vertices.chunk_by(|a, b| colour(a) == colour(b)) {
            for (position, &vertex) in (cell..).zip(alike) {
                partition.positions[vertex as usize] = position;
                partition.cells[vertex as usize] = cell;
            }
            partition.ends[cell as usize] = cell + alike.len() as u32;
            partition.enqueue(cell);
            cell += alike.len() as u32;
        }
        partition.refine();
        partition
    }

    pub(crate) fn cell_of(&self, vertex: Vertex) -> Cell {
        self.cells[vertex as usize]
    }

    pub(crate) fn members(&self, cell: Cell) -> &[Vertex] {
        &self.vertices[cell as usize..self.ends[cell as usize] as usize]
    }

    pub(crate) fn positions(&self) -> &[u32] {
        &self.positions
    }

    /// A point to which `undo` can return.
    pub(crate) fn mark(&self) -> usize {
        self.splits.len()
    }

    /// The vertices that have changed their cell since a mark.
    pub(crate) fn moved_since(&self, mark: usize) -> impl Iterator<Item = Vertex> {
        self.splits[mark..].iter().flat_map(|&(_, cell)| self.members(cell)).copied()
    }

    pub(crate) fn undo(&mut self, mark: usize) {
        for (whole, part) in self.splits.drain(mark..).rev() {
            let end = self.ends[part as usize];
            for &vertex in &self.vertices[part as usize..end as usize] {
                self.cells[vertex as usize] = whole;
            }
            self.ends[whole as usize] = self.ends[whole as usize].max(end);
        }
    }

    /// Gives a vertex a cell of its own and refines. Returns a hash of the splits that follow.
    pub(crate) fn individualize(&mut self, vertex: Vertex) -> u64 {
        self.split(&[(self.cell_of(vertex), 1, vertex)]);
        self.refine()
    }

    fn refine(&mut self) -> u64 {
        let mut trace = 0_u64;
        let mut touched = std::mem::take(&mut self.touched);
        while let Some(splitter) = self.splitters.pop_front() {
            self.is_splitter[splitter as usize] = false;
            self.count_neighbours(splitter, &mut touched);
            touched.sort_unstable_by_key(|&(cell, count, _)| (cell, count));
            for group in touched.chunk_by(|a, b| a.0 == b.0) {
                let (cell, count, _) = group[0];
                for number in [u64::from(cell), count, group.len() as u64] {
                    trace = (trace.rotate_left(23) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                }
                self.split(group);
            }
        }
        self.touched = touched;
        trace
    }

    fn count_neighbours(&mut self, splitter: Cell, touched: &mut Vec<(Cell, u64, Vertex)>) {
        touched.clear();
        for &vertex in &self.vertices[splitter as usize..self.ends[splitter as usize] as usize] {
            for (arcs, weight) in [(&self.graph.successors, 1), (&self.graph.predecessors, 1 << 32)]
            {
                self.steps += 1 + arcs[vertex].len() as u64;
                for &neighbour in &arcs[vertex] {
                    let cell = self.cells[neighbour as usize];
                    if self.ends[cell as usize] > cell + 1 {
                        if self.counts[neighbour as usize] == 0 {
                            touched.push((cell, 0, neighbour));
                        }
                        self.counts[neighbour as usize] += weight;
                    }
                }
            }
        }
        for (_, count, vertex) in touched {
            *count = std::mem::take(&mut self.counts[*vertex as usize]);
        }
    }

    /// Moves some vertices of one cell to its end, into a new cell for each of their counts.
    fn split(&mut self, group: &[(Cell, u64, Vertex)]) {
        let whole = group[0].0;
        let (first_split, mut end) = (self.splits.len(), self.ends[whole as usize]);
        for alike in group.chunk_by(|a, b| a.1 == b.1).rev() {
            let part = end - alike.len() as u32;
            if part == whole {
                break;
            }
            for (position, &(_, _, vertex)) in (part..).zip(alike) {
                let old = std::mem::replace(&mut self.positions[vertex as usize], position);
                self.vertices.swap(old as usize, position as usize);
                self.positions[self.vertices[old as usize] as usize] = old;
                self.cells[vertex as usize] = part;
            }
            self.ends[part as usize] = end;
            self.splits.push((whole, part));
            end = part;
        }
        self.ends[whole as usize] = end;

        // As in Hopcroft's algorithm, the counts for one part follow from those for the others.
        let mut spared = whole;
        for index in first_split..self.splits.len() {
            let mut part = self.splits[index].1;
            let is_larger = self.members(part).len() > self.members(spared).len();
            if is_larger && !self.is_splitter[spared as usize] {
                std::mem::swap(&mut part, &mut spared);
            }
            self.enqueue(part);
        }
    }

    fn enqueue(&mut self, cell: Cell) {
        self.is_splitter[cell as usize] = true;
        self.splitters.push_back(cell);
    }
}
