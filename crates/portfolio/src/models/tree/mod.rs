//! Decision trees.

mod grow;

use serde::{Deserialize, Serialize};

pub(crate) use self::grow::{Growth, Splits};
pub(super) use self::grow::{Soil, grow};

/// The nodes in a list, so that neither a file nor a walk nests as deep as the tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Tree<Leaf>(Vec<Node<Leaf>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Node<Leaf> {
    /// A feature, a threshold, and the node for tasks above it. The others go to the next node.
    Split(usize, f64, usize),
    Leaf(Leaf),
}

/// One test on the way to a leaf.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Condition {
    pub(crate) feature: usize,
    pub(crate) threshold: f64,
    pub(crate) is_above: bool,
}

impl<Leaf> Tree<Leaf> {
    pub(super) fn leaf(&self, features: &[f64]) -> &Leaf {
        let mut at = 0;
        loop {
            match self.0[at] {
                Node::Leaf(ref leaf) => return leaf,
                Node::Split(feature, threshold, above) if features[feature] > threshold => {
                    at = above
                }
                Node::Split(..) => at += 1,
            }
        }
    }

    /// Each leaf, and the conditions that lead to it.
    pub(crate) fn rules(&self) -> Vec<(Vec<Condition>, &Leaf)> {
        let (mut rules, mut open) = (Vec::new(), vec![(0, Vec::new())]);
        while let Some((at, path)) = open.pop() {
            match self.0[at] {
                Node::Leaf(ref leaf) => rules.push((path, leaf)),
                Node::Split(feature, threshold, above) => {
                    for (next, is_above) in [(above, true), (at + 1, false)] {
                        open.push((
                            next,
                            [&path[..], &[Condition { feature, threshold, is_above }]].concat(),
                        ));
                    }
                }
            }
        }
        rules
    }

    pub(super) fn map<New>(self, change: impl Fn(Leaf) -> New) -> Tree<New> {
        let changed = |node| match node {
            Node::Split(feature, threshold, above) => Node::Split(feature, threshold, above),
            Node::Leaf(leaf) => Node::Leaf(change(leaf)),
        };
        Tree(self.0.into_iter().map(changed).collect())
    }

    /// Whether the list is a tree, with each branch starting where the one before it ends.
    pub(super) fn fits(&self, features: usize, is_sound: impl Fn(&Leaf) -> bool) -> bool {
        let mut starts = vec![self.0.len()];
        let in_order = self.0.iter().enumerate().all(|(at, node)| match *node {
            Node::Split(feature, _, above) => {
                starts.push(above);
                feature < features
            }
            Node::Leaf(ref leaf) => starts.pop() == Some(at + 1) && is_sound(leaf),
        });
        in_order && starts.is_empty()
    }
}

impl Condition {
    pub(crate) fn holds(&self, features: &[f64]) -> bool {
        (features[self.feature] > self.threshold) == self.is_above
    }
}
