//! Lazy greedy search on a numeric task, which takes turns between queues and follows relaxed plans.

use std::mem::swap;

use bdl_ground::{Cost, Operator};

use super::{
    dynamics::Dynamics,
    novelty::{News, Novelty},
    states::{Move, States},
    subgoaling::{Estimates, Subgoaling},
};
use crate::{
    search::{Ending, GO_ON, Search, Statistics, Step},
    searches::{open_list::OpenList, team::Teammate},
    space::{ROOT, StateId},
};

/// The queues. The first two have only helpful moves, by the relaxed plan's length and by the sum.
const HELPFUL: usize = 0;
const HELPFUL_BY_SUM: usize = 1;
const ALL: usize = 2;
const NOVEL: usize = 3;

/// The turns that the helpful queues gain with each progress, as in LAMA.
const BOOST: i64 = 1000;
/// A move is repeated at most so often at once, so that a step of the search stays short.
const MOST_REPEATS: u32 = 10_000;

pub(super) struct Lazy<'a> {
    dynamics: &'a Dynamics<'a>,
    heuristic: Subgoaling<'a>,
    novelty: Option<Novelty>,
    looks_ahead: bool,
    states: States,
    queues: [OpenList<(Option<News>, u64), Entry>; 4],
    turns_taken: [i64; 4],
    lowest: [f64; 2],
    statistics: Statistics,
    effort: u64,
    operators: Vec<Operator>,
    buffers: [Vec<u64>; 2],
}

#[derive(Clone, Copy)]
enum Entry {
    /// A state that is stored, and not yet evaluated.
    State(StateId),
    Move(StateId, Move),
    /// The successors of a state, from the one at this position on.
    Successors(StateId, u32),
}

impl<'a> Lazy<'a> {
    pub(super) fn new(dynamics: &'a Dynamics<'a>, has_novelty: bool, looks_ahead: bool) -> Self {
        let mut queues = std::array::from_fn(|_| OpenList::new());
        queues[ALL].push((None, 0), Entry::State(ROOT));
        Self {
            dynamics,
            heuristic: Subgoaling::new(dynamics),
            novelty: has_novelty.then(|| Novelty::new(dynamics)),
            looks_ahead,
            states: States::new(&dynamics.initial()),
            queues,
            turns_taken: [0; 4],
            lowest: [f64::INFINITY; 2],
            statistics: Statistics::default(),
            effort: 0,
            operators: Vec::new(),
            buffers: Default::default(),
        }
    }

    /// The first new state that the best entry of a queue has left.
    fn take(&mut self, queue: usize) -> Option<StateId> {
        let entry = *self.queues[queue].first_mut()?;
        let id = match entry {
            Entry::State(id) => Some(id),
            Entry::Move(parent, step) => self.follow(parent, step),
            Entry::Successors(parent, next) => {
                self.effort +=
                    2 * self.dynamics.applicable(self.states.get(parent), &mut self.operators);
                for at in next..self.operators.len() as u32 {
                    if let Some(id) = self.follow(parent, Move::once(self.operators[at as usize])) {
                        *self.queues[queue].first_mut()? = Entry::Successors(parent, at + 1);
                        return Some(id);
                    }
                }
                None
            }
        };
        self.queues[queue].pop();
        id
    }

    /// The state that a move leads to, as far as it can be made, if that is new.
    fn follow(&mut self, parent: StateId, step: Move) -> Option<StateId> {
        self.states.get(parent).clone_into(&mut self.buffers[0]);
        let made = Move { times: self.repeat(step), ..step };
        self.statistics.generated += 1;
        let (id, is_new) = self.states.insert(&self.buffers[0], parent, &[made]);
        is_new.then_some(id)
    }

    /// Makes a move from the state in the first buffer, and returns how often it applied.
    fn repeat(&mut self, Move { operator, times }: Move) -> u32 {
        let [state, successor] = &mut self.buffers;
        let mut made = 0;
        while made < times.min(MOST_REPEATS)
            && self.dynamics.allows(state, operator)
            && self.dynamics.apply(state, operator, successor).is_some()
        {
            swap(state, successor);
            made += 1;
        }
        self.effort += 4 + u64::from(made) * (8 + state.len() as u64 / 4);
        made
    }

    /// Carries out as much of the relaxed plan as applies, in as many passes as make progress (Vidal, 2004).
    fn look_ahead(&mut self, from: StateId) -> Option<StateId> {
        self.states.get(from).clone_into(&mut self.buffers[0]);
        let (mut left, mut made) = (self.heuristic.plan.clone(), Vec::new());
        loop {
            let before = left.len();
            left.retain(|&step| {
                let times = self.repeat(step);
                made.extend((times > 0).then_some(Move { times, ..step }));
                times == 0
            });
            if left.len() == before {
                break;
            }
        }
        // A single move is among the helpful ones.
        let (id, is_new) =
            made.get(1).map(|_| self.states.insert(&self.buffers[0], from, &made))?;
        is_new.then_some(id)
    }

    fn expand(&mut self, id: StateId, Estimates { additive, length }: Estimates) {
        self.statistics.expansions += 1;
        if length < self.lowest[0] || additive < self.lowest[1] {
            self.lowest = [self.lowest[0].min(length), self.lowest[1].min(additive)];
            self.turns_taken[..ALL].iter_mut().for_each(|turns| *turns -= BOOST);
        }
        let keys =
            [(HELPFUL, (None, length.to_bits())), (HELPFUL_BY_SUM, (None, additive.to_bits()))];
        let ahead = self.looks_ahead.then(|| self.look_ahead(id)).flatten();
        if let Some(ahead) = ahead {
            self.queues[HELPFUL]
                .push((None, (length - 0.5).max(0.0).to_bits()), Entry::State(ahead));
        }
        let state = self.states.get(id);
        for &step in
            self.heuristic.plan.iter().filter(|it| self.dynamics.allows(state, it.operator))
        {
            for (queue, key) in keys {
                if step.times > 1 {
                    self.queues[queue].push(key, Entry::Move(id, step));
                }
                self.queues[queue].push(key, Entry::Move(id, Move::once(step.operator)));
            }
        }
        self.queues[ALL].push((None, length.to_bits()), Entry::Successors(id, 0));
        let parent = self.states.get(self.states.parent(id));
        if let news @ Some(_) =
            self.novelty.as_mut().and_then(|it| it.record(parent, state, length))
        {
            self.queues[NOVEL].push((news, length.to_bits()), Entry::Successors(id, 0));
        }
    }
}

impl Search for Lazy<'_> {
    fn step(&mut self) -> Step {
        let filled = (0..self.queues.len()).filter(|&queue| !self.queues[queue].is_empty());
        let Some(queue) = filled.min_by_key(|&queue| self.turns_taken[queue]) else {
            return Step::Break(Ending::Unsolvable);
        };
        let Some(id) = self.take(queue) else { return GO_ON };
        self.turns_taken[queue] += 1;
        let state = self.states.get(id);
        if self.dynamics.is_goal(state) {
            return Step::Break(Ending::Solved(self.states.plan(id)));
        }
        let estimates = self.heuristic.relaxed_plan(state);
        self.statistics.record(estimates.as_ref().map(|it| it.length as Cost));
        if let Some(estimates) = estimates {
            self.expand(id, estimates);
        }
        GO_ON
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }
}

impl Teammate for Lazy<'_> {
    fn effort(&self) -> u64 {
        self.effort + self.heuristic.effort
    }
}
