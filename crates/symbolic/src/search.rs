//! The two sides taking turns, and where they meet.

use std::ops::ControlFlow;

use bdl_ground::{Cost, Operator, Task};

use crate::{
    constraints::Constraints,
    diagrams::{Bdd, pick},
    encoded::Encoded,
    encoding::Encoding,
    order::order,
    relation::Direction,
    reordering::Reordering,
    side::{Distance, Progress, Side},
};

/// The library numbers its variables with 16 bits, and each bit of a state takes two.
const MAX_BITS: u32 = 32_000;

/// The task's states have more than 32,000 bits.
#[derive(Clone, Copy, Debug)]
pub struct TooLarge;

/// A step may always take this long, so that small ones are not cut short.
const MIN_BUDGET: u64 = 10_000;

/// A step is cut short when it has taken this many times what the other side expects to need.
const PATIENCE: u64 = 3;

/// A search in progress.
pub struct Search<'a> {
    encoded: Encoded<'a>,
    /// Forward, then backward.
    sides: [Side; 2],
    only: Option<Direction>,
    reordering: Reordering,
    /// The steps of both sides so far.
    effort: u64,
    cheapest_operator: Distance,
    best: Option<Meeting>,
}

/// A state that both sides have reached, and its distance on each.
struct Meeting {
    state: Vec<bool>,
    distances: [Distance; 2],
}

impl<'a> Search<'a> {
    /// Encodes the task. `only` restricts the search to one direction.
    pub fn new(task: &'a Task, only: Option<Direction>) -> Result<Self, TooLarge> {
        if Encoding::state_bits(task) > MAX_BITS {
            return Err(TooLarge);
        }
        let encoded = Encoded::new(task, &order(task));
        let Encoded { diagrams, encoding, .. } = &encoded;
        let invariants = Constraints::new(task, encoding).invariants(diagrams);
        let [initial, goal] =
            [&task.initial, &task.goal].map(|it| encoding.all(task, it, &[], diagrams));
        let sides = [
            Side::new(Direction::Forward, initial.clone(), Vec::new(), &encoded),
            Side::new(Direction::Backward, goal, invariants, &encoded),
        ];
        let cheapest_operator = task.costs.iter().copied().min().unwrap_or_default().into();
        let reordering = Reordering::new(&encoded);
        let mut search =
            Self { encoded, sides, only, reordering, effort: 0, cheapest_operator, best: None };
        search.meet_frontier(0, 0, &initial);
        Ok(search)
    }

    /// Gives a turn to the side that should need less for it. Ends with a cheapest plan, or with
    /// `None` if there is no plan.
    pub fn advance(&mut self) -> ControlFlow<Option<Vec<Operator>>> {
        if self.is_done() {
            return ControlFlow::Break(self.best.as_ref().map(|meeting| self.plan(meeting)));
        }
        // Once the sides have met, the search is nearly over.
        if self.best.is_none() {
            self.reordering.attempt(self.effort, &mut self.sides, &mut self.encoded);
        }
        let forecasts = self.sides.each_ref().map(Side::forecast);
        let (own, budget) = match self.only {
            Some(way) => (way as usize, u64::MAX),
            None => {
                let own = usize::from(forecasts[1] < forecasts[0]);
                (own, forecasts[1 - own].saturating_mul(PATIENCE).max(MIN_BUDGET))
            }
        };
        let (start, bound) = (self.encoded.diagrams.steps(), self.upper_bound());
        match self.sides[own].step(budget, bound, &self.encoded) {
            Progress::Nothing => {}
            Progress::Spread(states) => {
                self.meet_frontier(own, self.sides[own].distance, &states);
                self.meet_open(own, &states);
            }
            Progress::Expanded(successors) => {
                let expanded = self.encoded.diagrams.steps();
                for (distance, states) in &successors {
                    self.meet_frontier(own, *distance, states);
                }
                if !self.is_done() {
                    self.sides[own].advance(successors, &self.encoded);
                    self.meet_open(own, &self.sides[own].frontier.clone());
                }
                self.sides[own].charge(self.encoded.diagrams.steps() - expanded);
            }
        }
        self.effort += self.encoded.diagrams.steps() - start;
        ControlFlow::Continue(())
    }

    fn is_done(&self) -> bool {
        self.sides.iter().any(|side| side.frontier.is_false())
            || self.lower_bound() >= self.upper_bound()
    }

    fn upper_bound(&self) -> Distance {
        self.best.as_ref().map_or(Distance::MAX, |it| it.distances[0] + it.distances[1])
    }

    /// A plan that has not been found either has an operator between the two frontiers, or a state
    /// that is open on both sides.
    fn lower_bound(&self) -> Distance {
        let [forward, backward] = &self.sides;
        let apart = forward.distance + backward.distance + self.cheapest_operator;
        let open = forward.open.keys().zip(backward.open.keys()).next();
        open.map_or(apart, |(forward, backward)| apart.min(forward + backward))
    }

    /// Looks for newly generated states in the other side's frontier. Those that the other side has
    /// expanded need no look, since it has then generated their parents.
    fn meet_frontier(&mut self, own: usize, distance: Distance, states: &Bdd) {
        let Side { frontier, distance: other, .. } = &self.sides[1 - own];
        self.meet(own, [(distance, states.clone()), (*other, frontier.clone())]);
    }

    /// Looks for newly closed states among the other side's open ones.
    fn meet_open(&mut self, own: usize, states: &Bdd) {
        for other in self.sides[1 - own].open.clone() {
            self.meet(own, [(self.sides[own].distance, states.clone()), other]);
        }
    }

    fn meet(&mut self, own: usize, mut sets: [(Distance, Bdd); 2]) {
        sets.rotate_left(own);
        if sets[0].0 + sets[1].0 < self.upper_bound()
            && let Some(state) = pick(&self.encoded.diagrams.and(&sets[0].1, &sets[1].1))
        {
            self.best = Some(Meeting { state, distances: sets.map(|it| it.0) });
        }
    }

    fn plan(&self, Meeting { state, distances }: &Meeting) -> Vec<Operator> {
        let [mut first, second] = [0, 1].map(|side| {
            let path = self.sides[side].trace(state, distances[side], &self.encoded);
            let decode = |state| self.encoded.encoding.decode(self.encoded.task, state);
            let mut near = decode(state);
            let operators = path.iter().map(|(cost, far)| {
                let mut ends = [decode(far), std::mem::replace(&mut near, decode(far))];
                ends.rotate_left(side);
                operator_between(self.encoded.task, &ends, *cost)
            });
            operators.collect::<Vec<_>>()
        });
        first.reverse();
        [first, second].concat()
    }
}

fn operator_between(task: &Task, [from, to]: &[Vec<u32>; 2], cost: Cost) -> Operator {
    let hold = |facts: &[u32]| facts.iter().all(|&fact| task.holds(from, fact));
    let leads_there = |&operator: &Operator| {
        let mut state = Vec::new();
        task.apply(from, operator, &mut state);
        to.starts_with(&state)
    };
    (0..task.costs.len() as Operator)
        .filter(|&it| task.costs[it as usize] == cost && hold(&task.operators.conditions[it]))
        .find(leads_there)
        .expect("every transition is an operator's")
}
