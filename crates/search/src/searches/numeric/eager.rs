//! Greedy search on a numeric task that evaluates every successor.
//!
//! States are long, so only those that are expanded are stored.

use bdl_ground::{Cost, Operator};

use super::{
    dynamics::Dynamics,
    novelty::{News, Novelty},
    states::{Move, States},
};
use crate::{
    search::{Ending, GO_ON, Search, Statistics, Step},
    searches::{open_list::OpenList, team::Teammate},
    space::{ROOT, StateId},
};

/// The steps that a successor takes besides its estimate and its words: the queues and the novelty.
const EFFORT_PER_SUCCESSOR: u64 = 30;

pub(super) struct Eager<'a, Heuristic> {
    dynamics: &'a Dynamics<'a>,
    estimate: Heuristic,
    effort_per_estimate: u64,
    novelty: Option<Novelty>,
    states: States,
    all: OpenList<u64, (StateId, Operator)>,
    novel: OpenList<(News, u64), (StateId, Operator)>,
    statistics: Statistics,
    effort: u64,
    operators: Vec<Operator>,
    buffer: Vec<u64>,
}

impl<'a, Heuristic: FnMut(&[u64]) -> Option<f64>> Eager<'a, Heuristic> {
    pub(super) fn new(
        dynamics: &'a Dynamics<'a>,
        estimate: Heuristic,
        effort_per_estimate: u64,
        has_novelty: bool,
    ) -> Self {
        Self {
            dynamics,
            estimate,
            effort_per_estimate,
            novelty: has_novelty.then(|| Novelty::new(dynamics)),
            states: States::new(&dynamics.initial()),
            all: OpenList::new(),
            novel: OpenList::new(),
            statistics: Statistics::default(),
            effort: 0,
            operators: Vec::new(),
            buffer: Vec::new(),
        }
    }

    /// The two queues take turns.
    fn next_state(&mut self) -> Option<StateId> {
        if self.statistics.expansions == 0 {
            return Some(ROOT);
        }
        loop {
            let novel =
                self.statistics.expansions.is_multiple_of(2).then(|| self.novel.pop()).flatten();
            let (parent, operator) = novel.map(|it| it.1).or_else(|| Some(self.all.pop()?.1))?;
            self.dynamics.apply(self.states.get(parent), operator, &mut self.buffer);
            self.effort += EFFORT_PER_SUCCESSOR + 2 * self.buffer.len() as u64;
            if let (id, true) = self.states.insert(&self.buffer, parent, &[Move::once(operator)]) {
                return Some(id);
            }
        }
    }
}

impl<Heuristic: FnMut(&[u64]) -> Option<f64>> Search for Eager<'_, Heuristic> {
    fn step(&mut self) -> Step {
        let Some(id) = self.next_state() else { return Step::Break(Ending::Unsolvable) };
        let state = self.states.get(id);
        if self.dynamics.is_goal(state) {
            return Step::Break(Ending::Solved(self.states.plan(id)));
        }
        self.statistics.expansions += 1;
        self.effort += 2 * self.dynamics.applicable(state, &mut self.operators);
        for &operator in &self.operators {
            if self.dynamics.apply(state, operator, &mut self.buffer).is_none() {
                continue;
            }
            let estimate = (self.estimate)(&self.buffer);
            self.statistics.generated += 1;
            self.statistics.record(estimate.map(|it| it as Cost));
            self.effort += EFFORT_PER_SUCCESSOR + self.effort_per_estimate + state.len() as u64;
            let Some(estimate) = estimate else { continue };
            self.all.push(estimate.to_bits(), (id, operator));
            if let Some(news) =
                self.novelty.as_mut().and_then(|it| it.record(state, &self.buffer, estimate))
            {
                self.novel.push((news, estimate.to_bits()), (id, operator));
            }
        }
        GO_ON
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }
}

impl<Heuristic: FnMut(&[u64]) -> Option<f64>> Teammate for Eager<'_, Heuristic> {
    fn effort(&self) -> u64 {
        self.effort
    }
}
