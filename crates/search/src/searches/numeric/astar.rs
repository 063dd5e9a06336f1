//! A* on a numeric task, with reopening, and ties broken towards the goal.

use bdl_ground::{Cost, Operator, TOLERANCE};

use super::{
    dynamics::Dynamics,
    signs::has_no_negative_cost,
    states::{Move, States},
    subgoaling::Subgoaling,
};
use crate::{
    search::{Ending, GO_ON, Monitor, Search, Statistics, Step},
    searches::open_list::OpenList,
    space::{ROOT, StateId, push_gently},
};

pub(super) struct AStar<'a> {
    dynamics: &'a Dynamics<'a>,
    heuristic: Option<Subgoaling<'a>>,
    states: States,
    /// The cost to each state, and the estimate from it, which is infinite at a dead end.
    costs: Vec<(f64, f64)>,
    open: OpenList<(u64, u64), StateId>,
    statistics: Statistics,
    operators: Vec<Operator>,
    buffers: [Vec<u64>; 2],
}

impl<'a> AStar<'a> {
    pub(super) fn run(
        dynamics: &'a Dynamics<'a>,
        heuristic: Option<Subgoaling<'a>>,
        monitor: &mut Monitor<'_>,
    ) -> Ending {
        if !has_no_negative_cost(dynamics.task) {
            return Ending::Unsupported("actions that may improve the metric in an optimal search");
        }
        let initial = dynamics.initial();
        let (costs, statistics, operators, buffers) = Default::default();
        let mut search = Self {
            dynamics,
            heuristic,
            states: States::new(&initial),
            costs,
            open: OpenList::new(),
            statistics,
            operators,
            buffers,
        };
        search.evaluate(&initial);
        search.reach(ROOT, 0.0);
        monitor.run(search)
    }

    fn evaluate(&mut self, state: &[u64]) {
        let estimate = self.heuristic.as_mut().map_or(Some(0.0), |it| it.lower_bound(state));
        self.statistics.record(estimate.map(|it| it as Cost));
        push_gently(&mut self.costs, (f64::INFINITY, estimate.unwrap_or(f64::INFINITY)));
    }

    fn reach(&mut self, id: StateId, cost: f64) {
        self.costs[id as usize].0 = cost;
        if self.costs[id as usize].1.is_finite() {
            self.open.push(self.key(id), id);
        }
    }

    fn key(&self, id: StateId) -> (u64, u64) {
        let (cost, estimate) = self.costs[id as usize];
        // The noise of floating point must not decide a tie. The bits of positive numbers have their order.
        [cost + estimate, estimate]
            .map(|it| (it / (10.0 * TOLERANCE) + 0.5).floor().to_bits())
            .into()
    }
}

impl Search for AStar<'_> {
    fn step(&mut self) -> Step {
        let Some((key, id)) = self.open.pop() else { return Step::Break(Ending::Unsolvable) };
        if key != self.key(id) {
            return GO_ON;
        } else if self.dynamics.is_goal(self.states.get(id)) {
            return Step::Break(Ending::Solved(self.states.plan(id)));
        }
        let [mut state, mut successor] = std::mem::take(&mut self.buffers);
        self.states.get(id).clone_into(&mut state);
        self.dynamics.applicable(&state, &mut self.operators);
        self.statistics.expansions += 1;
        while let Some(operator) = self.operators.pop() {
            let Some(cost) = self.dynamics.apply(&state, operator, &mut successor) else {
                continue;
            };
            debug_assert!(cost > -10.0 * TOLERANCE, "the costs were proved not to be negative");
            self.statistics.generated += 1;
            let (next, is_new) = self.states.insert(&successor, id, &[Move::once(operator)]);
            if is_new {
                self.evaluate(&successor);
            }
            let cost = self.costs[id as usize].0 + cost.max(0.0);
            if cost + TOLERANCE < self.costs[next as usize].0 {
                if !is_new {
                    self.states.set_origin(next, id, &[Move::once(operator)]);
                }
                self.reach(next, cost);
            }
        }
        self.buffers = [state, successor];
        GO_ON
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }
}
