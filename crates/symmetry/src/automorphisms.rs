//! Finding generators of a graph's automorphism group, by individualisation and refinement.
//!
//! One path singles out fact after fact, the *base*, until all facts are told apart. Then, from the
//! last base point to the first, a second partition singles out another fact in its place, and the
//! difference between the two partitions suggests a permutation. Each is checked against the graph.
//! The search does not backtrack and its steps are limited, so it may find only a subgroup.

use std::cmp::Reverse;

use crate::{
    graph::{Graph, Vertex},
    partition::Partition,
};

/// The search ends after this many steps for each arc and vertex.
const STEPS_PER_ITEM: u64 = 200;

/// The vertices that a permutation moves, each with its image.
pub(crate) type Permutation = Vec<(Vertex, Vertex)>;

pub(crate) struct Automorphisms {
    pub(crate) generators: Vec<Permutation>,
    /// A rank for each vertex. Where objects are interchangeable, the generators swap those that are
    /// next to each other in this order, so that applying them greedily sorts the objects.
    pub(crate) ranks: Vec<u32>,
    /// For each vertex, one vertex that stands for its orbit.
    pub(crate) orbits: Vec<Vertex>,
}

struct BasePoint {
    vertex: Vertex,
    /// The partition before the vertex was singled out.
    mark: usize,
    trace: u64,
}

pub(crate) fn find(graph: &Graph) -> Automorphisms {
    let mut left = Partition::new(graph);
    let mut base = Vec::new();
    for vertex in 0..graph.variables.start {
        if left.members(left.cell_of(vertex)).len() > 1 {
            base.push(BasePoint { vertex, mark: left.mark(), trace: left.individualize(vertex) });
        }
    }
    let ranks: Vec<_> = left.positions().iter().map(|position| !position).collect();
    let identity: Vec<_> = (0..graph.len() as Vertex).collect();
    let mut orbits = UnionFind(identity.clone());
    let mut search = Search {
        graph,
        ranks: &ranks,
        right: left.clone(),
        left,
        images: identity,
        limit: STEPS_PER_ITEM * (graph.len() + graph.successors.items().len()) as u64,
    };
    let mut generators = Vec::new();
    for (level, point) in base.iter().enumerate().rev() {
        if search.is_spent() {
            break;
        }
        search.undo(point.mark);
        let mut tried = vec![point.vertex];
        for candidate in search.candidates(point.vertex) {
            if search.is_spent() {
                break;
            }
            if tried.iter().any(|&vertex| orbits.find(vertex) == orbits.find(candidate)) {
                continue;
            }
            match search.extend(&base[level..], candidate) {
                Some(generator) => {
                    generator.iter().for_each(|&(vertex, image)| orbits.join(vertex, image));
                    generators.push(generator);
                }
                None => tried.push(candidate),
            }
            search.undo(point.mark);
        }
    }
    generators.reverse();
    let orbits = (0..graph.len() as Vertex).map(|vertex| orbits.find(vertex)).collect();
    Automorphisms { generators, ranks, orbits }
}

struct Search<'a> {
    graph: &'a Graph,
    ranks: &'a [u32],
    /// Follows the base.
    left: Partition<'a>,
    /// Follows the images of the base.
    right: Partition<'a>,
    /// The identity, except while a permutation is checked.
    images: Vec<Vertex>,
    limit: u64,
}

impl Search<'_> {
    fn undo(&mut self, mark: usize) {
        self.left.undo(mark);
        self.right.undo(mark);
    }

    fn is_spent(&self) -> bool {
        self.left.steps + self.right.steps > self.limit
    }

    /// What a vertex may be mapped to. First come those that keep the permutation small: the vertex
    /// itself, and then those that have to move anyway.
    fn candidates(&mut self, vertex: Vertex) -> Vec<Vertex> {
        let cell = self.left.cell_of(vertex);
        let mut candidates = self.right.members(cell).to_vec();
        self.right.steps += candidates.len() as u64;
        candidates.sort_unstable_by_key(|&image| {
            let must_move = self.left.cell_of(image) != cell;
            (image != vertex, Reverse(must_move), self.ranks[image as usize])
        });
        candidates
    }

    /// An automorphism that maps the first point of `base` to `image`.
    fn extend(&mut self, base: &[BasePoint], image: Vertex) -> Option<Permutation> {
        for (depth, point) in (1_usize..).zip(base) {
            let candidates = if depth == 1 { vec![image] } else { self.candidates(point.vertex) };
            let mark = self.right.mark();
            candidates.into_iter().find(|&candidate| {
                self.right.undo(mark);
                !self.is_spent() && self.right.individualize(candidate) == point.trace
            })?;
            self.left.individualize(point.vertex);
            // A guess costs as much as all the steps before it, so they get rarer.
            if depth.is_power_of_two() || depth == base.len() {
                let guess = self.guess(base[0].mark);
                if self.is_automorphism(&guess) {
                    return Some(guess);
                }
            }
        }
        None
    }

    /// Maps each left cell to the right one, in the order of ranks, and fixes what they share.
    fn guess(&mut self, mark: usize) -> Permutation {
        let Self { left, right, ranks, .. } = self;
        let mut sources: Vec<_> = left.moved_since(mark).chain(right.moved_since(mark)).collect();
        left.steps += sources.len() as u64;
        sources.retain(|&vertex| left.cell_of(vertex) != right.cell_of(vertex));
        sources.sort_unstable_by_key(|&vertex| (left.cell_of(vertex), ranks[vertex as usize]));
        sources.dedup();
        let mut images = sources.clone();
        images.sort_unstable_by_key(|&vertex| (right.cell_of(vertex), ranks[vertex as usize]));
        sources.into_iter().zip(images).collect()
    }

    fn is_automorphism(&mut self, permutation: &Permutation) -> bool {
        let Graph { colours, successors, predecessors, .. } = self.graph;
        permutation.iter().for_each(|&(vertex, image)| self.images[vertex as usize] = image);
        let mut mapped = Vec::new();
        let holds = permutation.iter().all(|&(vertex, image)| {
            colours[vertex as usize] == colours[image as usize]
                && [successors, predecessors].into_iter().all(|arcs| {
                    mapped.clear();
                    mapped.extend(arcs[vertex].iter().map(|&other| self.images[other as usize]));
                    mapped.sort_unstable();
                    self.left.steps += mapped.len() as u64;
                    mapped == arcs[image]
                })
        });
        permutation.iter().for_each(|&(vertex, _)| self.images[vertex as usize] = vertex);
        holds
    }
}

/// A union-find forest.
struct UnionFind(Vec<Vertex>);

impl UnionFind {
    fn find(&mut self, mut vertex: Vertex) -> Vertex {
        while self.0[vertex as usize] != vertex {
            let grandparent = self.0[self.0[vertex as usize] as usize];
            self.0[vertex as usize] = grandparent;
            vertex = grandparent;
        }
        vertex
    }

    fn join(&mut self, a: Vertex, b: Vertex) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
