//! The goal distances in an abstraction, and the costs that it takes to keep them.

use std::cmp::Reverse;

use bdl_ground::Cost;
use radix_heap::RadixHeapMap;

use crate::{
    abstraction::{Abstraction, MAX_COST},
    effort::Effort,
    mapping::{AbstractState, DEAD_END},
};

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
        effort.spend(4 * of_states.len() + abstraction.transitions() + 2 * saturated.len());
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
