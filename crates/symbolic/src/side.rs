//! Uniform-cost search in one direction, on sets of states.

use std::collections::BTreeMap;

use bdl_ground::Cost;

use crate::{
    diagrams::{Bdd, Diagrams, pick, valuation},
    encoded::Encoded,
    relation::{Direction, image},
};

/// The cost of a path, which may be too large for a [`Cost`].
pub(crate) type Distance = u64;

pub(crate) struct Side {
    way: Direction,
    /// The closed states by distance, and then by the number of free operators at their path's end.
    layers: BTreeMap<Distance, Vec<Bdd>>,
    closed: Bdd,
    /// The states that are generated but not closed.
    pub(crate) open: BTreeMap<Distance, Bdd>,
    /// The closed states that are not expanded yet, and their distance.
    pub(crate) frontier: Bdd,
    pub(crate) distance: Distance,
    /// The state invariants that have yet to be conjoined with the start, one in each step.
    invariants: Vec<Bdd>,
    phase: Phase,
    /// The set that the next step works on.
    input: Bdd,
    /// For each phase, the effort of its latest step and the size of that step's input.
    rates: [(u64, u64); 3],
    /// The effort since the distance last rose.
    layer_effort: u64,
    /// Earlier inputs with their efforts, each dearer than the one before.
    probes: Vec<(Bdd, u64)>,
}

/// What the next step does.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Restrict,
    /// Applies the free operators to the newest states of the frontier.
    Spread,
    /// Applies the other operators to the whole frontier.
    Expand,
}

/// What a step found.
pub(crate) enum Progress {
    Nothing,
    /// States that have joined the frontier by free operators.
    Spread(Bdd),
    /// The frontier's successors by distance, for [`Side::advance`].
    Expanded(Vec<(Distance, Bdd)>),
}

impl Side {
    pub(crate) fn new(
        way: Direction,
        start: Bdd,
        invariants: Vec<Bdd>,
        encoded: &Encoded<'_>,
    ) -> Self {
        let none = encoded.diagrams.constant(false);
        let mut side = Self {
            way,
            layers: BTreeMap::new(),
            closed: none.clone(),
            open: BTreeMap::new(),
            frontier: none.clone(),
            distance: 0,
            invariants,
            phase: Phase::Restrict,
            input: none,
            rates: [(0, 1); 3],
            layer_effort: 0,
            probes: Vec::new(),
        };
        side.close(&start, encoded);
        side
    }

    /// The effort that the present distance will have taken after the next step, going by the last.
    pub(crate) fn forecast(&self) -> u64 {
        let (effort, size) = self.rates[self.phase as usize];
        self.layer_effort + effort.saturating_mul(self.input.size() as u64) / size
    }

    /// Takes a step, unless that is over budget. Paths that cost `bound` or more are of no use.
    pub(crate) fn step(&mut self, budget: u64, bound: Distance, encoded: &Encoded<'_>) -> Progress {
        let Encoded { diagrams, transitions, .. } = encoded;
        let transitions = &transitions[self.way as usize];
        let start = diagrams.steps();
        let results: Option<Vec<_>> = diagrams.within(budget, || {
            let costs = match self.phase {
                Phase::Restrict => {
                    let invariant = self.invariants.last();
                    return vec![(
                        0,
                        diagrams.all(invariant.into_iter().chain([&self.input]).cloned()),
                    )];
                }
                Phase::Spread => transitions.range(..1),
                Phase::Expand => transitions.range(1..),
            };
            (costs.map(|(&cost, relations)| (self.distance + Distance::from(cost), relations)))
                .take_while(|&(distance, _)| distance < bound)
                .map(|(distance, it)| (distance, image(&self.input, it, self.way, diagrams)))
                .collect()
        });
        let effort = diagrams.steps() - start;
        let Some(results) = results else {
            self.rates[self.phase as usize] = (2 * effort, self.input.size() as u64);
            return Progress::Nothing;
        };
        self.rates[self.phase as usize] = (effort, self.input.size() as u64);
        self.layer_effort += effort;
        if self.phase != Phase::Restrict
            && self.probes.last().is_none_or(|last| 2 * effort > 3 * last.1)
        {
            self.probes.push((self.input.clone(), effort));
        }
        if self.phase == Phase::Expand {
            return Progress::Expanded(results);
        }

        if self.phase == Phase::Restrict {
            self.invariants.pop();
            self.layers.clear();
            (self.closed, self.frontier) = (diagrams.constant(false), diagrams.constant(false));
        }
        let found = diagrams.any(results.into_iter().map(|(_, states)| states));
        let new = diagrams.and_not(&found, &self.closed);
        if new.is_false() {
            self.phase = Phase::Expand;
            self.choose_input(self.frontier.clone());
            return Progress::Nothing;
        }
        let has_spread = self.phase == Phase::Spread;
        self.close(&new, encoded);
        if has_spread { Progress::Spread(new) } else { Progress::Nothing }
    }

    /// Opens the frontier's successors, and replaces it by the nearest new states, if there are any.
    pub(crate) fn advance(&mut self, successors: Vec<(Distance, Bdd)>, encoded: &Encoded<'_>) {
        for (distance, states) in successors.into_iter().filter(|(_, states)| !states.is_false()) {
            let open =
                self.open.entry(distance).or_insert_with(|| encoded.diagrams.constant(false));
            *open = encoded.diagrams.or(open, &states);
        }
        (self.frontier, self.layer_effort) = (encoded.diagrams.constant(false), 0);
        while let Some((distance, states)) = self.open.pop_first() {
            let new = encoded.diagrams.and_not(&states, &self.closed);
            if !new.is_false() {
                self.distance = distance;
                return self.close(&new, encoded);
            }
        }
    }

    fn close(&mut self, states: &Bdd, encoded: &Encoded<'_>) {
        self.closed = encoded.diagrams.or(&self.closed, states);
        self.frontier = encoded.diagrams.or(&self.frontier, states);
        self.layers.entry(self.distance).or_default().push(states.clone());
        self.choose_input(states.clone());
        self.phase = if !self.invariants.is_empty() {
            Phase::Restrict
        } else if encoded.transitions[self.way as usize].contains_key(&0) {
            Phase::Spread
        } else {
            Phase::Expand
        };
    }

    /// Expanding closed states again does no harm, and all of them may make a smaller BDD than some.
    fn choose_input(&mut self, states: Bdd) {
        self.input = if self.closed.size() < states.size() { self.closed.clone() } else { states };
    }

    /// Every set that it holds.
    pub(crate) fn sets(&mut self) -> impl Iterator<Item = &mut Bdd> {
        let lists = self
            .layers
            .values_mut()
            .flatten()
            .chain(self.open.values_mut())
            .chain(&mut self.invariants);
        let probes = self.probes.iter_mut().map(|(states, _)| states);
        lists.chain(probes).chain([&mut self.closed, &mut self.frontier, &mut self.input])
    }

    /// Sets like those that are still to come, once the search proper has begun.
    pub(crate) fn samples(&self) -> impl Iterator<Item = Bdd> {
        let dearest =
            self.probes.last().map(|(states, _)| states).filter(|_| !self.open.is_empty());
        let sets = dearest.into_iter().chain([&self.input]);
        sets.filter(|_| self.phase != Phase::Restrict).cloned()
    }

    /// Adds what it took to open, close and meet the successors to the last expansion's effort.
    pub(crate) fn charge(&mut self, effort: u64) {
        self.rates[Phase::Expand as usize].0 += effort;
    }

    /// The dearest earlier input that took at most some effort. Cheaper ones are forgotten.
    pub(crate) fn take_probe(&mut self, effort: u64, diagrams: &Diagrams) -> Bdd {
        let affordable = self.probes.partition_point(|probe| probe.1 <= effort);
        self.probes.drain(..affordable.saturating_sub(1));
        let probe = self.probes.first().filter(|_| affordable > 0);
        probe.map_or(diagrams.constant(false), |(states, _)| states.clone())
    }

    /// The states that lead from one generated at some distance back to the start, each with the
    /// cost of the operator that links it to the one before.
    pub(crate) fn trace(
        &self,
        state: &[bool],
        mut distance: Distance,
        encoded: &Encoded<'_>,
    ) -> Vec<(Cost, Vec<bool>)> {
        let Encoded { diagrams, transitions, .. } = encoded;
        let back = Direction::BOTH[1 - self.way as usize];
        let mut path: Vec<(Cost, Vec<bool>)> = Vec::new();
        loop {
            let state = path.last().map_or(state, |(_, state)| state);
            let layer = self.layers.get(&distance).map_or(&[][..], Vec::as_slice);
            let values = valuation(state);
            let depth = layer.iter().position(|it| it.eval_in(&values)).unwrap_or(0);
            if distance == 0 && depth == 0 {
                return path;
            }
            let here = diagrams.singleton(state);
            let parent = transitions[self.way as usize].iter().find_map(|(&cost, relations)| {
                let earlier = match cost {
                    0 => &layer[depth.checked_sub(1)?..depth],
                    _ => self.layers.get(&distance.checked_sub(cost.into())?)?,
                };
                let parents = image(&here, relations, back, diagrams);
                Some((cost, earlier.iter().find_map(|it| pick(&diagrams.and(it, &parents)))?))
            });
            let parent = parent.expect("a generated state has a closed parent");
            distance -= Distance::from(parent.0);
            path.push(parent);
        }
    }
}
