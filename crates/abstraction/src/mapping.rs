//! Abstraction functions: from a state of the task to an abstract state.

use bdl_ground::Fact;

/// The number of an abstract state.
pub(crate) type AbstractState = u32;

/// In every abstraction, this one stands for all states from which the goal cannot be reached.
pub(crate) const DEAD_END: AbstractState = 0;

/// Marks an entry of a decision tree's table as an abstract state, and not another node.
pub(crate) const LEAF: u32 = 1 << 31;

/// What an abstraction adds to the mean evaluation, and each level of a decision tree on top of that.
const LOOKUP_STEPS: f64 = 2.5;
const LEVEL_STEPS: f64 = 4.0;

pub(crate) enum Mapping {
    /// The facts of a pattern, read as a number with mixed radix, are an index into a table.
    Projection { digits: Vec<Digit>, states: Vec<AbstractState> },
    /// A decision tree. Its root is the first node.
    Cartesian { nodes: Vec<Node>, children: Vec<u32> },
}

#[derive(Clone, Copy)]
pub(crate) struct Digit {
    pub(crate) variable: u32,
    pub(crate) first_fact: Fact,
    pub(crate) weight: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub(crate) variable: u32,
    /// What to add to the variable's fact to find its child. It may wrap around.
    pub(crate) offset: u32,
}

impl Node {
    #[inline]
    pub(crate) fn child(self, children: &[u32], state: &[Fact]) -> u32 {
        children[self.offset.wrapping_add(state[self.variable as usize]) as usize]
    }
}

impl Mapping {
    #[inline]
    pub(crate) fn of(&self, state: &[Fact]) -> AbstractState {
        match self {
            Self::Projection { digits, states } => states[index(digits, state)],
            Self::Cartesian { nodes, children } => descend(nodes, children, state),
        }
    }

    pub(crate) fn is_cartesian(&self) -> bool {
        matches!(self, Self::Cartesian { .. })
    }

    /// About the steps that it adds to the evaluation of states like these.
    pub(crate) fn price(&self, states: &[Vec<Fact>]) -> f64 {
        let Self::Cartesian { nodes, children } = self else { return LOOKUP_STEPS };
        let levels: usize = states.iter().map(|state| path(nodes, children, state).count()).sum();
        LOOKUP_STEPS + LEVEL_STEPS * levels as f64 / states.len() as f64
    }

    /// The variables that it looks at, perhaps with repeats.
    pub(crate) fn variables(&self) -> Vec<u32> {
        match self {
            Self::Projection { digits, .. } => digits.iter().map(|it| it.variable).collect(),
            Self::Cartesian { nodes, .. } => nodes.iter().map(|it| it.variable).collect(),
        }
    }

    /// The number of entries in its table.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Projection { states, .. } => states.len(),
            Self::Cartesian { children, .. } => children.len(),
        }
    }

    pub(crate) fn rename(&mut self, names: &[AbstractState]) {
        match self {
            Self::Projection { states, .. } => {
                states.iter_mut().for_each(|state| *state = names[*state as usize]);
            }
            Self::Cartesian { children, .. } => {
                let leaves = children.iter_mut().filter(|child| **child & LEAF != 0);
                leaves.for_each(|leaf| *leaf = LEAF | names[(*leaf ^ LEAF) as usize]);
            }
        }
    }
}

#[inline]
pub(crate) fn index(digits: &[Digit], state: &[Fact]) -> usize {
    let term = |it: &Digit| (state[it.variable as usize] - it.first_fact) * it.weight;
    digits.iter().map(term).sum::<u32>() as usize
}

#[inline]
pub(crate) fn descend(nodes: &[Node], children: &[u32], state: &[Fact]) -> AbstractState {
    path(nodes, children, state).last().expect("a path has the root") ^ LEAF
}

/// The nodes from the root on, and then the leaf.
#[inline]
fn path(nodes: &[Node], children: &[u32], state: &[Fact]) -> impl Iterator<Item = u32> {
    let next =
        |&node: &u32| (node & LEAF == 0).then(|| nodes[node as usize].child(children, state));
    std::iter::successors(Some(0), next)
}
