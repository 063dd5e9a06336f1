//! Undirected graphs, and the random ones that serve as maps.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::{Random, Tree};

/// A graph on the nodes `0..n`, without loops or parallel edges.
#[derive(Clone, Debug)]
pub struct Graph {
    neighbours: Vec<Vec<usize>>,
}

impl Graph {
    /// A graph without edges.
    pub fn new(nodes: usize) -> Self {
        Self { neighbours: vec![Vec::new(); nodes] }
    }

    /// A connected graph from `draws_per_node * nodes` random arcs.
    ///
    /// The repair follows the arcs only in their drawn direction, so it adds a few more edges than
    /// it must. The competition's driverlog and rovers maps have that density.
    pub fn from_pair_draws(nodes: usize, draws_per_node: usize, random: &mut Random) -> Self {
        let mut graph = Self::new(nodes);
        let mut successors = vec![Vec::new(); nodes];
        for _ in 0..draws_per_node * nodes {
            let (from, to) = (random.below(nodes), random.below(nodes));
            if graph.try_link(from, to) {
                successors[from].push(to);
            }
        }
        let successors = |node: usize| successors[node].iter().copied();
        let mut current = random.below(nodes);
        let mut reached = Tree::breadth_first(nodes, current, successors);
        for node in 0..nodes {
            if !reached.contains(node) {
                graph.try_link(current, node);
                reached.attach(node, current);
                reached.grow_from_last(successors);
                current = node;
            }
        }
        graph
    }

    /// A random tree, and further random edges until there are `edges` or no more fit.
    pub fn tree_with_chords(nodes: usize, edges: usize, random: &mut Random) -> Self {
        let mut graph = Self::new(nodes);
        let order = random.permutation(nodes);
        for joined in 1..nodes {
            graph.try_link(order[joined], random.pick(&order[..joined]));
        }
        graph.with_chords(edges, random)
    }

    /// A ring through the nodes in order, and further random edges until there are `edges` or no
    /// more fit.
    pub fn ring_with_chords(nodes: usize, edges: usize, random: &mut Random) -> Self {
        let mut graph = Self::new(nodes);
        for node in 0..nodes {
            graph.try_link(node, (node + 1) % nodes);
        }
        graph.with_chords(edges, random)
    }

    fn with_chords(mut self, edges: usize, random: &mut Random) -> Self {
        let nodes = self.nodes();
        for _ in self.edges().count()..edges.min(nodes * (nodes - 1) / 2) {
            while !self.try_link(random.below(nodes), random.below(nodes)) {}
        }
        self
    }

    /// Adds an edge, unless it would be a loop or is there already. Says whether it did.
    fn try_link(&mut self, a: usize, b: usize) -> bool {
        let is_new = a != b && !self.neighbours[a].contains(&b);
        if is_new {
            self.link(a, b);
        }
        is_new
    }

    /// Adds an edge between two nodes that have none yet.
    pub fn link(&mut self, a: usize, b: usize) {
        self.neighbours[a].push(b);
        self.neighbours[b].push(a);
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.neighbours.len()
    }

    /// The nodes that share an edge with this one.
    pub fn neighbours(&self, node: usize) -> &[usize] {
        &self.neighbours[node]
    }

    /// Every edge, in both directions.
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.nodes()).flat_map(|from| self.neighbours[from].iter().map(move |&to| (from, to)))
    }

    /// Every edge once, with its lower node first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.arcs().filter(|(from, to)| from < to)
    }

    /// The paths with the fewest edges from `root` to all nodes that it is connected with.
    pub fn spanning_tree(&self, root: usize) -> Tree {
        Tree::breadth_first(self.nodes(), root, |node| self.neighbours[node].iter().copied())
    }

    /// The shortest paths from `root` in a connected graph, and their lengths.
    pub fn shortest_paths(
        &self,
        root: usize,
        length: &dyn Fn(usize, usize) -> usize,
    ) -> (Tree, Vec<usize>) {
        let mut tree = Tree::new(self.nodes(), root);
        let mut distances = vec![0; self.nodes()];
        let mut open = BinaryHeap::from([Reverse((0, root, root))]);
        while let Some(Reverse((distance, node, parent))) = open.pop() {
            if node == root || tree.attach(node, parent) {
                distances[node] = distance;
                for &next in self.neighbours[node].iter().filter(|&&next| !tree.contains(next)) {
                    open.push(Reverse((distance + length(node, next), next, node)));
                }
            }
        }
        (tree, distances)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn random_maps_are_connected_and_have_their_size() {
        let mut random = Random::new(0);
        for nodes in 1..60 {
            let sparse = Graph::from_pair_draws(nodes, 1, &mut random);
            assert_eq!(sparse.spanning_tree(0).nodes().len(), nodes);
            let chorded = Graph::tree_with_chords(nodes, 2 * nodes, &mut random);
            assert_eq!(chorded.spanning_tree(0).nodes().len(), nodes);
            assert_eq!(chorded.edges().count(), (2 * nodes).min(nodes * (nodes - 1) / 2));
            let ring = Graph::ring_with_chords(nodes + 2, nodes + 2, &mut random);
            assert!((0..nodes + 2).all(|node| ring.neighbours(node).len() == 2));
        }
    }

    #[test]
    fn a_detour_can_be_the_shortest_path() {
        let triangle = Graph::tree_with_chords(3, 3, &mut Random::new(0));
        let (tree, distances) = triangle.shortest_paths(0, &|a, b| if a + b == 2 { 9 } else { 4 });
        assert_eq!(distances, [0, 4, 8]);
        assert_eq!(tree.route(0, 2), [(0, 1), (1, 2)]);
    }
}
