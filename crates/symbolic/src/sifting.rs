//! Finding a better order of the variables by sifting (Rudell, ICCAD 1993), and changing to it.
//!
//! The BDD library cannot reorder, so this works on a copy in which no edge skips a level. Swapping
//! two levels then rebuilds only the lower one.

use std::{cmp::Reverse, hash::BuildHasher, rc::Rc};

use biodivine_lib_bdd::{Bdd as Diagram, BddNode, BddPointer};
use rustc_hash::FxBuildHasher;

use crate::diagrams::{Bdd, variable};

/// A variable goes no further in one direction once the diagram has grown by this many percent.
const MAX_GROWTH: usize = 30;

/// BDDs over the old bits, level by level.
#[derive(Clone)]
pub(crate) struct Layered {
    /// Each node's children, as positions in the next level. Below the last, each BDD has its
    /// own pair of leaves, so that they share no nodes.
    levels: Vec<Vec<[u32; 2]>>,
    /// For each level, how many nodes a BDD would have there.
    sizes: Vec<usize>,
    /// The variables from the top down, and the number of bits of each.
    variables: Vec<(u32, usize)>,
}

/// Room for the work of swapping, and a count of it.
#[derive(Default)]
struct Scratch {
    slots: Vec<u32>,
    level: Vec<[u32; 2]>,
    steps: u64,
}

impl Layered {
    pub(crate) fn new(sets: &[Bdd], variables: &[(u32, usize)]) -> Self {
        let bits = variables.iter().map(|&(_, bits)| bits).sum();
        let mut levels = vec![Vec::new(); bits];
        for (index, set) in sets.iter().enumerate() {
            // A node's place in the level being filled. It is stale unless the level agrees.
            let mut places = vec![0; set.size()];
            let mut nodes = vec![set.root_pointer()];
            for bit in 0..bits {
                let start = levels.get(bit + 1).map(Vec::len);
                for node in std::mem::take(&mut nodes) {
                    let is_tested = set.var_of(node) == variable(bit as u32, false);
                    let children = if is_tested {
                        [set.low_link_of(node), set.high_link_of(node)]
                    } else {
                        [node; 2]
                    };
                    levels[bit].push(children.map(|child| {
                        let Some(start) = start else {
                            return (2 * index + child.to_index()) as u32;
                        };
                        let place = &mut places[child.to_index()];
                        if nodes.get(*place) != Some(&child) {
                            *place = nodes.len();
                            nodes.push(child);
                        }
                        (start + *place) as u32
                    }));
                }
            }
        }
        let sizes = levels.iter().map(|level| size(level)).collect();
        Self { levels, sizes, variables: variables.to_vec() }
    }

    /// A set under another order, unless getting there uses up the budget of steps.
    pub(crate) fn rearrange(
        set: &Bdd,
        variables: &[(u32, usize)],
        order: &[u32],
        budget: &mut u64,
    ) -> Option<Bdd> {
        if set.as_bool().is_some() {
            return Some(set.clone());
        }
        let copy = Self::new(std::slice::from_ref(set), variables).arranged(order, budget)?;
        let mut nodes = vec![BddNode::mk_zero(set.num_vars()), BddNode::mk_one(set.num_vars())];
        let mut below = vec![BddPointer::zero(), BddPointer::one()];
        for (bit, level) in copy.levels.iter().enumerate().rev() {
            let pointers = level.iter().map(|&[low, high]| {
                let (low, high) = (below[low as usize], below[high as usize]);
                if low == high {
                    return low;
                }
                nodes.push(BddNode::mk_node(variable(bit as u32, false), low, high));
                BddPointer::from_index(nodes.len() - 1)
            });
            below = pointers.collect();
        }
        Some(Rc::new(Diagram::from_nodes(&nodes).expect("the levels are in order")))
    }

    pub(crate) fn size(&self) -> usize {
        self.sizes.iter().sum()
    }

    pub(crate) fn order(&self) -> Vec<u32> {
        self.variables.iter().map(|&(variable, _)| variable).collect()
    }

    /// Moves one variable after another to its best place, until none moves or the steps run out.
    pub(crate) fn sift(&mut self, budget: u64) {
        let mut scratch = Scratch::default();
        loop {
            let before = self.size();
            let mut sizes = self.sizes.iter();
            let mut largest: Vec<_> = (self.variables.iter())
                .map(|&(variable, bits)| {
                    (Reverse(sizes.by_ref().take(bits).sum::<usize>()), variable)
                })
                .collect();
            largest.sort_unstable();
            for (_, variable) in largest {
                if scratch.steps > budget {
                    return;
                }
                self.sift_variable(variable, &mut scratch);
            }
            if self.size() * 100 >= before * 97 {
                return;
            }
        }
    }

    fn sift_variable(&mut self, variable: u32, scratch: &mut Scratch) {
        let start = self.position(variable);
        let trials = [self.clone(), self.clone()];
        scratch.steps += self.size() as u64 / 8;
        let swaps: [Vec<_>; 2] =
            [(0..start).rev().collect(), (start..self.variables.len() - 1).collect()];
        for (mut trial, swaps) in trials.into_iter().zip(swaps) {
            let mut least = trial.size();
            for upper in swaps {
                trial.swap_variables(upper, scratch);
                let size = trial.size();
                least = least.min(size);
                if size < self.size() {
                    self.clone_from(&trial);
                    scratch.steps += size as u64 / 16;
                } else if size * 100 > least * (100 + MAX_GROWTH) {
                    break;
                }
            }
        }
    }

    /// The same sets under another order, unless getting there takes more steps than the budget.
    pub(crate) fn arranged(mut self, order: &[u32], budget: &mut u64) -> Option<Self> {
        let mut scratch = Scratch::default();
        for (target, &variable) in order.iter().enumerate() {
            for upper in (target..self.position(variable)).rev() {
                self.swap_variables(upper, &mut scratch);
                *budget = budget.checked_sub(std::mem::take(&mut scratch.steps))?;
            }
        }
        Some(self)
    }

    fn position(&self, variable: u32) -> usize {
        self.variables.iter().position(|it| it.0 == variable).expect("a variable of the diagram")
    }

    /// Swaps the variable at a position with the one below it.
    fn swap_variables(&mut self, upper: usize, scratch: &mut Scratch) {
        let top: usize = self.variables[..upper].iter().map(|it| it.1).sum();
        let (above, below) = (self.variables[upper].1, self.variables[upper + 1].1);
        for bit in top..top + below {
            (bit..bit + above).rev().for_each(|level| self.swap_levels(level, scratch));
        }
        self.variables.swap(upper, upper + 1);
        scratch.steps += self.levels.len() as u64 / 8;
    }

    fn swap_levels(&mut self, top: usize, scratch: &mut Scratch) {
        let [upper, lower] = &mut self.levels[top..top + 2] else { unreachable!() };
        let Scratch { slots, level, steps } = scratch;
        slots.clear();
        slots.resize((4 * upper.len()).next_power_of_two(), u32::MAX);
        level.clear();
        for node in &mut *upper {
            let [low, high] = [lower[node[0] as usize], lower[node[1] as usize]];
            for (value, position) in node.iter_mut().enumerate() {
                let children = [low[value], high[value]];
                let mut index = FxBuildHasher.hash_one((children[0], children[1])) as usize;
                *position = loop {
                    index = (index + 1) & (slots.len() - 1);
                    if slots[index] == u32::MAX {
                        slots[index] = level.len() as u32;
                        level.push(children);
                        break slots[index];
                    }
                    if level[slots[index] as usize] == children {
                        break slots[index];
                    }
                };
            }
        }
        *steps += 2 * upper.len() as u64 + 8;
        lower.clone_from(level);
        self.sizes[top..top + 2].copy_from_slice(&[size(upper), size(lower)]);
    }
}

fn size(level: &[[u32; 2]]) -> usize {
    level.iter().filter(|[low, high]| low != high).count()
}
