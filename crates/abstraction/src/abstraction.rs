//! An abstraction as an explicit transition system: its goal distances and saturated costs.

use std::{cmp::Reverse, rc::Rc};

use bdl_ground::{Cost, Fact, Lists};
use radix_heap::RadixHeapMap;

use crate::{
    effort::Effort,
    mapping::{AbstractState, DEAD_END, Mapping},
};

/// Costs and distances stop here, so that their sums and differences fit 32 bits.
pub(crate) const MAX_COST: Cost = (1 << 30) - 1;

/// A group of operators that have the same transitions.
pub(crate) type Label = u32;

#[derive(Clone, Copy)]
pub(crate) struct Transition {
    pub(crate) source: AbstractState,
    pub(crate) label: Label,
    pub(crate) target: AbstractState,
}

/// An abstraction as its builder leaves it. State 0 is `DEAD_END`, and has no transitions.
pub(crate) struct Draft {
    pub(crate) mapping: Mapping,
    pub(crate) states: usize,
    pub(crate) goals: Vec<AbstractState>,
    /// Without self-loops.
    pub(crate) transitions: Vec<Transition>,
    /// The operators of each label. All other operators only have self-loops.
    pub(crate) operators: Lists,
    /// Whether each label has a self-loop.
    pub(crate) loops: Vec<bool>,
}

pub(crate) struct Abstraction {
    pub(crate) mapping: Rc<Mapping>,
    pub(crate) goals: Vec<AbstractState>,
    pub(crate) operators: Lists,
    /// Whether it shows some states to be dead ends.
    has_dead_ends: bool,
    loops: Vec<bool>,
    /// The sources and labels of the transitions, by target.
    incoming: Vec<(AbstractState, Label)>,
    bounds: Vec<u32>,
}

/// The goal distances in an abstraction under some costs. Its buffers serve one after another.
#[derive(Default)]
pub(crate) struct Distances {
    pub(crate) of_states: Vec<Cost>,
    pub(crate) label_costs: Vec<Cost>,
    /// The lowest cost of each label that keeps all distances. It may be negative.
    pub(crate) saturated: Vec<i32>,
    /// The largest distance.
    pub(crate) radius: Cost,
    queue: RadixHeapMap<Reverse<Cost>, AbstractState>,
    /// States as close as the one that is being expanded.
    layer: Vec<AbstractState>,
}

impl Abstraction {
    /// Merges the states that cannot reach a goal, and numbers the others from the goals outwards.
    pub(crate) fn new(draft: Draft, effort: &mut Effort) -> Self {
        let Draft { mut mapping, states, goals, transitions, operators, loops } = draft;
        effort.spend(300 + mapping.size() + 8 * (states + transitions.len()));
        let mut bounds = vec![0; states + 1];
        transitions.iter().for_each(|it| bounds[it.target as usize] += 1);
        (1..=states).for_each(|state| bounds[state] += bounds[state - 1]);
        let mut by_target = vec![(0, 0); transitions.len()];
        for Transition { source, label, target } in transitions {
            bounds[target as usize] -= 1;
            by_target[bounds[target as usize]] = (source, label);
        }

        let mut names = vec![DEAD_END; states];
        let mut alive = vec![DEAD_END];
        let mut name = |state: AbstractState, alive: &mut Vec<_>| {
            if names[state as usize] == DEAD_END {
                names[state as usize] = alive.len() as AbstractState;
                alive.push(state);
            }
            names[state as usize]
        };
        let goals = goals.iter().map(|&goal| name(goal, &mut alive)).collect();
        let mut incoming = Vec::with_capacity(by_target.len());
        let mut new_bounds = vec![0];
        while let Some(&target) = alive.get(new_bounds.len() - 1) {
            let old = &by_target[bounds[target as usize]..bounds[target as usize + 1]];
            incoming.extend(old.iter().map(|&(source, label)| (name(source, &mut alive), label)));
            new_bounds.push(incoming.len() as u32);
        }
        mapping.rename(&names);
        let (mapping, has_dead_ends) = (Rc::new(mapping), alive.len() < states);
        Self { mapping, goals, operators, has_dead_ends, loops, incoming, bounds: new_bounds }
    }

    pub(crate) fn states(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether it shows a state to be a dead end.
    pub(crate) fn refutes(&self, state: &[Fact]) -> bool {
        self.has_dead_ends && self.mapping.of(state) == DEAD_END
    }

    /// A measure of both its memory and the time that saturating it takes.
    pub(crate) fn size(&self) -> usize {
        let tables = self.mapping.size() / 2 + self.operators.items().len();
        50 + tables + 2 * self.states() + self.incoming.len()
    }

    #[inline]
    pub(crate) fn incoming(&self, target: AbstractState) -> &[(AbstractState, Label)] {
        let bounds = &self.bounds[target as usize..target as usize + 2];
        &self.incoming[bounds[0] as usize..bounds[1] as usize]
    }
}

impl Distances {
    /// Dijkstra's algorithm. With a `perimeter`, no state counts as further away than that one.
    pub(crate) fn compute(
        &mut self,
        abstraction: &Abstraction,
        costs: &[Cost],
        perimeter: Option<AbstractState>,
        effort: &mut Effort,
    ) {
        let Self { of_states, label_costs, queue, layer, .. } = self;
        let cheapest = |operators: &[u32]| {
            operators.iter().fold(MAX_COST, |least, &it| least.min(costs[it as usize]))
        };
        label_costs.clear();
        label_costs.extend(abstraction.operators.iter().map(cheapest));
        of_states.clear();
        of_states.resize(abstraction.states(), MAX_COST);
        abstraction.goals.iter().for_each(|&goal| of_states[goal as usize] = 0);
        queue.clear();
        layer.clone_from(&abstraction.goals);

        let mut steps = 50 + of_states.len() + 2 * label_costs.len();
        let mut radius = 0;
        while perimeter.is_none_or(|state| of_states[state as usize] > radius) {
            let Some(target) = layer.pop() else {
                let Some((Reverse(distance), state)) = queue.pop() else { break };
                if of_states[state as usize] == distance {
                    radius = distance;
                    layer.push(state);
                }
                steps += 14;
                continue;
            };
            let incoming = abstraction.incoming(target);
            steps += 14 + 3 * incoming.len();
            for &(source, label) in incoming {
                let distance = radius + label_costs[label as usize];
                if distance < of_states[source as usize] {
                    of_states[source as usize] = distance;
                    if distance == radius {
                        layer.push(source);
                    } else {
                        queue.push(Reverse(distance), source);
                    }
                }
            }
        }
        of_states.iter_mut().for_each(|distance| *distance = radius.min(*distance));
        of_states[DEAD_END as usize] = 0;
        self.radius = radius;
        effort.spend(steps + abstraction.operators.items().len());
    }

    /// Finds the saturated costs for the distances that were computed last.
    pub(crate) fn saturate(&mut self, abstraction: &Abstraction, effort: &mut Effort) {
        let Self { of_states, saturated, .. } = self;
        saturated.clear();
        saturated.extend(abstraction.loops.iter().map(|&loops| if loops { 0 } else { i32::MIN }));
        for (target, &distance) in (0..).zip(&*of_states) {
            for &(source, label) in abstraction.incoming(target) {
                let fall = of_states[source as usize] as i32 - distance as i32;
                saturated[label as usize] = saturated[label as usize].max(fall);
            }
        }
        saturated.iter_mut().filter(|cost| **cost == i32::MIN).for_each(|cost| *cost = 0);
        effort.spend(4 * of_states.len() + abstraction.incoming.len() + 2 * saturated.len());
    }

    /// Takes from `costs` what the distances that were computed last need, and leaves the rest.
    pub(crate) fn consume(&mut self, from: &Abstraction, costs: &mut [Cost], effort: &mut Effort) {
        if self.radius == 0 {
            return;
        }
        self.saturate(from, effort);
        effort.spend(from.operators.items().len());
        for (operators, &needed) in from.operators.iter().zip(&self.saturated) {
            for &operator in operators.iter().filter(|_| needed != 0) {
                let cost = &mut costs[operator as usize];
                *cost = cost.strict_sub_signed(needed).min(MAX_COST);
            }
        }
    }
}
