//! A trie over the operators' preconditions, which finds the applicable ones without trying each.

use std::ops::Range;

use bdl_ground::{Fact, Operator, Task};

/// Facts of one variable that lie further apart than this get separate tables.
const MAX_GAP: u32 = 8;

/// The root is nobody's child.
const NO_CHILD: u32 = 0;

pub(super) struct MatchTree {
    nodes: Vec<Node>,
    switches: Vec<Switch>,
    children: Vec<u32>,
    /// All operators, in the order of their preconditions.
    operators: Vec<Operator>,
}

struct Node {
    /// The operators that have no further precondition.
    operators: Range<u32>,
    switches: Range<u32>,
}

/// A table of children for consecutive facts of one variable.
struct Switch {
    variable: u32,
    first_fact: Fact,
    len: u32,
    first_child: u32,
}

impl MatchTree {
    pub(super) fn new(task: &Task) -> Self {
        let conditions = &task.operators.conditions;
        let mut operators: Vec<_> = (0..conditions.len() as Operator).collect();
        operators.sort_by_key(|&operator| &conditions[operator]);
        let (mut nodes, mut switches, mut children) =
            (Vec::new(), Vec::<Switch>::new(), Vec::new());
        // For each node, its operators and how many of their preconditions are known to hold.
        let mut planned = vec![(0..operators.len(), 0)];
        while let Some((range, depth)) = planned.get(nodes.len()).cloned() {
            let next_fact = |operator: &Operator| conditions[*operator].get(depth).copied();
            let first_switch = switches.len();
            let (mut start, mut done) = (range.start, range.start);
            for group in operators[range.clone()].chunk_by(|a, b| next_fact(a) == next_fact(b)) {
                let members = start..start + group.len();
                start = members.end;
                let Some(fact) = next_fact(&group[0]) else {
                    done = members.end;
                    continue;
                };
                let variable = task.variable_of[fact as usize];
                let is_near =
                    |s: &Switch| s.variable == variable && fact < s.first_fact + s.len + MAX_GAP;
                if !switches[first_switch..].last().is_some_and(is_near) {
                    let first_child = children.len() as u32;
                    switches.push(Switch { variable, first_fact: fact, len: 0, first_child });
                }
                let switch = switches.last_mut().expect("there is a near switch");
                switch.len = fact - switch.first_fact + 1;
                children.resize((switch.first_child + switch.len - 1) as usize, NO_CHILD);
                children.push(planned.len() as u32);
                planned.push((members, depth + 1));
            }
            nodes.push(Node {
                operators: range.start as u32..done as u32,
                switches: first_switch as u32..switches.len() as u32,
            });
        }
        Self { nodes, switches, children, operators }
    }

    pub(super) fn applicable(
        &self,
        state: &[Fact],
        queue: &mut Vec<u32>,
        found: &mut Vec<Operator>,
    ) {
        let widen = |range: &Range<u32>| range.start as usize..range.end as usize;
        found.clear();
        queue.clear();
        queue.push(0);
        let mut next = 0;
        while let Some(&node) = queue.get(next) {
            next += 1;
            let node = &self.nodes[node as usize];
            self.operators[widen(&node.operators)].iter().for_each(|&each| found.push(each));
            for switch in &self.switches[widen(&node.switches)] {
                let offset = state[switch.variable as usize].wrapping_sub(switch.first_fact);
                if offset < switch.len {
                    let child = self.children[(switch.first_child + offset) as usize];
                    if child != NO_CHILD {
                        queue.push(child);
                    }
                }
            }
        }
    }
}
