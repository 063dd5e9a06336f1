//! A leaf as an explicit transition system.

use std::{cmp::Reverse, collections::BinaryHeap};

use bdl_ground::{Cost, Fact, Lists, Operator, Task, bits};
use rustc_hash::FxHashMap;

/// The cost of a path. Differences of prices are needed too, so it has a sign.
pub(crate) type Price = i64;

/// The price of what cannot be reached. A few of them can be added up.
pub(crate) const UNREACHED: Price = Price::MAX / 8;

/// Exploring a leaf may take this many steps, which is enough for some million transitions.
const MAX_STEPS: usize = 1 << 26;
const STEPS_PER_TRANSITION: usize = 16;

pub(super) struct LeafOperator {
    pub(super) operator: Operator,
    /// Its preconditions within the leaf.
    pub(super) needs: Vec<Fact>,
    pub(super) guard: u32,
}

/// The states that the leaf could reach if all guards held. The initial one is the first.
pub(super) struct Leaf {
    pub(super) states: Lists,
    pub(super) goal: Vec<Fact>,
    pub(super) goal_states: Vec<u32>,
    /// The transitions that leave each state.
    pub(super) transitions: Vec<Vec<Transition>>,
    /// What is left to pay from each state if all guards hold.
    pub(super) distances: Vec<Price>,
}

#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub(super) target: u32,
    pub(super) guard: u32,
    pub(super) cost: Cost,
    operator: Operator,
}

impl Leaf {
    /// The leaf of some variables, unless it is too large.
    pub(super) fn explore(
        task: &Task,
        variables: &[u32],
        operators: &[LeafOperator],
    ) -> Option<Self> {
        let variable = |fact: Fact| task.variable_of[fact as usize];
        let place = |fact: Fact| variables.iter().position(|&it| it == variable(fact));
        let mut by_first_need: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for operator in operators {
            by_first_need.entry(operator.needs.first()).or_default().push(operator);
        }
        let initial: Vec<_> = variables.iter().map(|&it| task.initial[it as usize]).collect();
        let mut states = Lists::from_iter([initial.clone()]);
        let mut numbers = FxHashMap::from_iter([(initial, 0)]);
        let (mut transitions, mut steps, mut successor) = (Vec::new(), 0, Vec::new());
        while transitions.len() < states.len() {
            let state = states[transitions.len() as u32].to_vec();
            let keys = state.iter().map(Some).chain([None]);
            let candidates = keys.filter_map(|key| by_first_need.get(&key)).flatten();
            let mut leaving = Vec::new();
            for &&LeafOperator { operator, guard, .. } in
                candidates.clone().filter(|it| it.needs.iter().all(|fact| state.contains(fact)))
            {
                successor.clone_from(&state);
                for &fact in &task.operators.effects[operator] {
                    successor[place(fact).expect("its effects are within the leaf")] = fact;
                }
                let target = numbers.get(&successor).copied().unwrap_or_else(|| {
                    numbers.insert(successor.clone(), states.len() as u32);
                    states.push(successor.iter().copied());
                    states.len() as u32 - 1
                });
                let cost = task.costs[operator as usize];
                leaving.push(Transition { target, guard, cost, operator });
            }
            steps += candidates.count() * variables.len() + STEPS_PER_TRANSITION * leaving.len();
            if steps > MAX_STEPS {
                return None;
            }
            transitions.push(leaving);
        }

        let goal: Vec<_> = task.goal.iter().copied().filter(|&it| place(it).is_some()).collect();
        let is_goal = |&state: &u32| goal.iter().all(|fact| states[state].contains(fact));
        let goal_states: Vec<_> = (0..states.len() as u32).filter(is_goal).collect();
        let distances = goal_distances(&transitions, &goal_states);
        Some(Self { states, goal, goal_states, transitions, distances })
    }

    /// The prices before any operator is applied.
    pub(super) fn initial_prices(&self) -> Vec<Price> {
        let mut prices = vec![UNREACHED; self.states.len()];
        prices[0] = 0;
        prices
    }

    /// A cheapest way to the goal while the sets of guards hold one after another. Each operator
    /// comes with the position of its set.
    pub(super) fn cheapest_path(&self, open_guards: &[Vec<u64>]) -> Vec<(usize, Operator)> {
        let mut prices = self.initial_prices();
        // Every step that has lowered a price, with the step before it, and each state's latest.
        let (mut steps, mut latest) = (Vec::new(), vec![None; prices.len()]);
        for (time, open) in open_guards.iter().enumerate() {
            let all = 0..prices.len() as u32;
            spread(&self.transitions, &mut prices, all, Some(open), |source, transition| {
                steps.push(((time, transition.operator), latest[source as usize]));
                latest[transition.target as usize] = Some(steps.len() - 1);
            });
        }
        let end = self.goal_states.iter().min_by_key(|&&state| prices[state as usize]);
        let last = end.and_then(|&state| latest[state as usize]);
        let path = std::iter::successors(last, |&step| steps[step].1);
        let mut path: Vec<_> = path.map(|step| steps[step].0).collect();
        path.reverse();
        path
    }
}

fn goal_distances(transitions: &[Vec<Transition>], goal_states: &[u32]) -> Vec<Price> {
    let mut reversed = vec![Vec::new(); transitions.len()];
    for (source, leaving) in (0..).zip(transitions) {
        for &transition in leaving {
            reversed[transition.target as usize].push(Transition { target: source, ..transition });
        }
    }
    let mut distances = vec![UNREACHED; transitions.len()];
    goal_states.iter().for_each(|&state| distances[state as usize] = 0);
    spread(&reversed, &mut distances, goal_states.iter().copied(), None, |_, _| {});
    distances
}

/// Lowers prices by Dijkstra's algorithm, from some states on. It takes the transitions whose guards
/// are `open`, or else all, and reports each that lowers a price, with its source.
pub(super) fn spread(
    transitions: &[Vec<Transition>],
    prices: &mut [Price],
    sources: impl Iterator<Item = u32>,
    open: Option<&[u64]>,
    mut report: impl FnMut(u32, &Transition),
) {
    let entries = sources.map(|state| Reverse((prices[state as usize], state)));
    let mut queue: BinaryHeap<_> = entries.filter(|entry| entry.0.0 < UNREACHED).collect();
    while let Some(Reverse((price, source))) = queue.pop() {
        if price > prices[source as usize] {
            continue;
        }
        for transition in &transitions[source as usize] {
            let offer = price + Price::from(transition.cost);
            if offer < prices[transition.target as usize]
                && open.is_none_or(|open| bits::contains(open, transition.guard))
            {
                prices[transition.target as usize] = offer;
                queue.push(Reverse((offer, transition.target)));
                report(source, transition);
            }
        }
    }
}
