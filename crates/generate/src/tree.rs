//! Rooted trees, along which witness plans travel.

use std::mem;

/// A tree on some of the nodes `0..n`.
///
/// A route in a tree costs no more than its length to find, so a witness with many journeys takes
/// one search in all, not one each.
#[derive(Clone, Debug)]
pub struct Tree {
    links: Vec<Option<Link>>,
    nodes: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    parent: usize,
    depth: usize,
}

impl Tree {
    /// The root alone.
    pub fn new(nodes: usize, root: usize) -> Self {
        let mut links = vec![None; nodes];
        links[root] = Some(Link { parent: root, depth: 0 });
        Self { links, nodes: vec![root] }
    }

    /// All that can be reached from the root, by the fewest edges.
    pub fn breadth_first<I>(nodes: usize, root: usize, successors: impl Fn(usize) -> I) -> Self
    where
        I: Iterator<Item = usize>,
    {
        let mut tree = Self::new(nodes, root);
        tree.grow_from_last(successors);
        tree
    }

    /// Attaches all that can be reached from the newest node.
    pub(crate) fn grow_from_last<I>(&mut self, successors: impl Fn(usize) -> I)
    where
        I: Iterator<Item = usize>,
    {
        let mut expanded = self.nodes.len() - 1;
        while let Some(&node) = self.nodes.get(expanded) {
            for next in successors(node) {
                self.attach(next, node);
            }
            expanded += 1;
        }
    }

    /// Adds a node below `parent`, unless it is in the tree already. Says whether it did.
    pub fn attach(&mut self, node: usize, parent: usize) -> bool {
        let is_new = !self.contains(node);
        if is_new {
            self.links[node] = Some(Link { parent, depth: self.depth(parent) + 1 });
            self.nodes.push(node);
        }
        is_new
    }

    /// Whether a node is in the tree.
    pub fn contains(&self, node: usize) -> bool {
        self.links[node].is_some()
    }

    /// The nodes in the order in which they were attached, from the root on.
    pub fn nodes(&self) -> &[usize] {
        &self.nodes
    }

    /// The node above this one. The root is its own parent.
    pub fn parent(&self, node: usize) -> usize {
        self.link(node).parent
    }

    /// The number of edges between a node and the root.
    pub fn depth(&self, node: usize) -> usize {
        self.link(node).depth
    }

    /// The moves that lead from one node to another.
    pub fn route(&self, mut from: usize, mut to: usize) -> Vec<(usize, usize)> {
        let (mut ascent, mut descent) = (Vec::new(), Vec::new());
        while from != to {
            if self.depth(from) > self.depth(to) {
                ascent.push((from, self.parent(from)));
                from = self.parent(from);
            } else {
                descent.push((self.parent(to), to));
                to = self.parent(to);
            }
        }
        ascent.extend(descent.into_iter().rev());
        ascent
    }

    /// Takes a traveller from `position` to `target`, and returns its moves.
    pub fn travel(&self, position: &mut usize, target: usize) -> Vec<(usize, usize)> {
        self.route(mem::replace(position, target), target)
    }

    fn link(&self, node: usize) -> Link {
        self.links[node].expect("a node of the tree")
    }
}

/// Takes a traveller to `target` where every place is one move away. Returns the place that it
/// left, or nothing if it was there already.
pub fn hop<T: Copy + PartialEq>(position: &mut T, target: T) -> Option<T> {
    Some(mem::replace(position, target)).filter(|&left| left != target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_turns_at_the_lowest_common_node() {
        let children = |node: usize| (2 * node + 1..=2 * node + 2).filter(|&child| child < 9);
        let tree = Tree::breadth_first(9, 0, children);
        assert_eq!(tree.route(7, 4), [(7, 3), (3, 1), (1, 4)]);
        assert_eq!(tree.route(2, 3), [(2, 0), (0, 1), (1, 3)]);
        assert_eq!(tree.route(5, 5), []);
    }
}
