//! A cheapest path from every abstract state, repaired after each split (Seipp, von Allmen and Helmert, 2020).

use std::{cmp::Reverse, collections::BinaryHeap};

use bdl_ground::{Cost, Operator};

use super::system::{Edge, GOAL, System};
use crate::mapping::AbstractState;

/// A cost in the upper bits, and a number of steps in the lower ones, so that no step is free.
type Distance = u64;
const STEP_BITS: u32 = 24;
const UNKNOWN: Distance = Distance::MAX;

pub(super) struct Paths<'a> {
    costs: &'a [Cost],
    distances: Vec<Distance>,
    /// The first step from each state, unless it is the goal or a dead end.
    pub(super) next: Vec<Option<Edge>>,
    queue: BinaryHeap<Reverse<(Distance, AbstractState)>>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(system: &mut System<'_>, costs: &'a [Cost]) -> Self {
        let states = system.states.len();
        let (distances, next) = (vec![UNKNOWN; states], vec![None; states]);
        let mut paths = Self { costs, distances, next, queue: BinaryHeap::new() };
        paths.distances[GOAL as usize] = 0;
        paths.recompute(system, &[states as AbstractState - 1]);
        paths
    }

    /// Distances only rise with a split, and only for states whose path led through the old state.
    pub(super) fn repair(
        &mut self,
        system: &mut System<'_>,
        old: AbstractState,
        new: AbstractState,
    ) {
        let distance = self.distances[old as usize];
        self.distances.push(distance);
        self.next.push(None);
        self.queue.extend([old, new].map(|state| Reverse((distance, state))));
        for half in [old, new] {
            for &(operator, source) in &system.states[half as usize].incoming {
                if self.next[source as usize] == Some((operator, old)) {
                    self.next[source as usize] = Some((operator, half));
                }
            }
        }

        let mut orphans = Vec::new();
        while let Some(Reverse((distance, state))) = self.queue.pop() {
            let arcs = &system.states[state as usize];
            system.steps += 30 + arcs.outgoing.len();
            let is_as_good = |&arc: &Edge| self.through(arc.0, arc.1) == distance;
            self.next[state as usize] = arcs.outgoing.iter().copied().find(is_as_good);
            if self.next[state as usize].is_none() {
                self.distances[state as usize] = UNKNOWN;
                orphans.push(state);
                system.steps += arcs.incoming.len();
                for &(operator, source) in &arcs.incoming {
                    if self.next[source as usize] == Some((operator, state)) {
                        self.queue.push(Reverse((self.distances[source as usize], source)));
                    }
                }
            }
        }
        self.recompute(system, &orphans);
    }

    /// Dijkstra's algorithm on the states whose distance is unknown.
    fn recompute(&mut self, system: &mut System<'_>, orphans: &[AbstractState]) {
        for &state in orphans {
            let outgoing = &system.states[state as usize].outgoing;
            system.steps += 20 + 2 * outgoing.len();
            if let Some(&arc) = outgoing.iter().min_by_key(|arc| self.through(arc.0, arc.1)) {
                self.offer(state, arc);
            }
        }
        while let Some(Reverse((distance, target))) = self.queue.pop() {
            if distance == self.distances[target as usize] {
                let incoming = &system.states[target as usize].incoming;
                system.steps += 30 + 2 * incoming.len();
                incoming
                    .iter()
                    .for_each(|&(operator, source)| self.offer(source, (operator, target)));
            }
        }
    }

    fn offer(&mut self, state: AbstractState, arc: Edge) {
        let distance = self.through(arc.0, arc.1);
        if distance < self.distances[state as usize] {
            self.distances[state as usize] = distance;
            self.next[state as usize] = Some(arc);
            self.queue.push(Reverse((distance, state)));
        }
    }

    fn through(&self, operator: Operator, target: AbstractState) -> Distance {
        let step = Distance::from(self.costs[operator as usize]) << STEP_BITS | 1;
        self.distances[target as usize].saturating_add(step)
    }
}
