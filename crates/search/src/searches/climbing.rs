//! Hill-climbing as in HSP, and enforced hill-climbing as in FF.
//!
//! Both commit to their moves, and here helpful actions prune all others, so both may give up on a
//! task that has a plan.

use std::collections::VecDeque;

use bdl_ground::{Cost, Operator};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::explorer::{Explorer, HELPFUL, explore};
use crate::{
    heuristics::{COSTS, HEURISTIC},
    options::{Options, Parameter, Values},
    search::{Ending, GO_ON, Search, SearchComponent, Statistics, Step},
    space::{Edge, ROOT, StateId, Successor},
};

pub(super) const PLAIN: SearchComponent = SearchComponent {
    name: "hc",
    description: "Hill-climbing with restarts",
    options: &[
        (&HEURISTIC, "hadd"),
        (&HELPFUL, "false"),
        (&COSTS, "unit"),
        (&RESTARTS, "1000"),
        (&SEED, "0"),
    ],
    prunes: true,
    is_optimal: |_| false,
    run: |task, options, monitor| {
        explore(task, options, |explorer| monitor.run(Plain::new(explorer, options)))
    },
};

pub(super) const ENFORCED: SearchComponent = SearchComponent {
    name: "ehc",
    description: "Enforced hill-climbing",
    options: &[(&HEURISTIC, "ff"), (&HELPFUL, "true"), (&COSTS, "unit")],
    prunes: true,
    is_optimal: |_| false,
    run: |task, options, monitor| {
        explore(task, options, |explorer| {
            monitor.run(Enforced::new(explorer, options.is_on(&HELPFUL)))
        })
    },
};

const RESTARTS: Parameter = Parameter {
    name: "restarts",
    values: Values::Number,
    description: "How often to start again before giving up",
};

const SEED: Parameter =
    Parameter { name: "seed", values: Values::Number, description: "The seed for breaking ties" };

/// A climb is abandoned after this many moves without a new best estimate.
const MAX_PLATEAU: u32 = 100;

/// Moves to a best successor that is not on its path, with ties broken at random.
struct Plain<'a> {
    explorer: Explorer<'a>,
    helpful: bool,
    restarts_left: u64,
    random: ChaCha8Rng,
    on_path: Vec<bool>,
    best: Cost,
    plateau: u32,
    successors: Vec<Successor>,
}

impl<'a> Plain<'a> {
    fn new(mut explorer: Explorer<'a>, options: &Options) -> Self {
        explorer.evaluate();
        Self {
            explorer,
            helpful: options.is_on(&HELPFUL),
            restarts_left: options.number(&RESTARTS),
            random: ChaCha8Rng::seed_from_u64(options.number(&SEED)),
            on_path: vec![true],
            best: Cost::MAX,
            plateau: 0,
            successors: Vec::new(),
        }
    }

    fn restart(&mut self) -> Step {
        if self.restarts_left == 0 {
            return Step::Break(Ending::GaveUp);
        }
        self.restarts_left -= 1;
        self.explorer.space.visit(ROOT);
        self.explorer.space.restart();
        (self.on_path, self.best, self.plateau) = (vec![true], Cost::MAX, 0);
        GO_ON
    }
}

impl Search for Plain<'_> {
    fn step(&mut self) -> Step {
        let Self { explorer, successors, on_path, .. } = self;
        if explorer.statistics.initial_estimate.is_none() {
            return Step::Break(Ending::Unsolvable);
        }
        explorer.check_goal()?;
        let parent = explorer.space.current();
        if self.helpful {
            explorer.evaluate();
        }
        list_successors(explorer, self.helpful, successors);
        on_path.resize(on_path.len() + successors.iter().filter(|to| to.is_new).count(), false);
        let mut rated = Vec::new();
        for &successor in successors.iter().filter(|to| !on_path[to.id as usize]) {
            explorer.space.visit(successor.id);
            rated.extend(explorer.evaluate().map(|estimate| (estimate, successor)));
        }
        let lowest = rated.iter().map(|each| each.0).min();
        rated.retain(|each| Some(each.0) == lowest);
        let Some(&(estimate, Successor { operator, id, .. })) = rated.choose(&mut self.random)
        else {
            return self.restart();
        };
        explorer.space.reroute(id, Edge { parent, operator });
        explorer.space.visit(id);
        on_path[id as usize] = true;
        self.plateau = if estimate < self.best { 0 } else { self.plateau + 1 };
        self.best = self.best.min(estimate);
        if self.plateau > MAX_PLATEAU { self.restart() } else { GO_ON }
    }

    fn statistics(&self) -> Statistics {
        self.explorer.statistics
    }
}

/// Searches breadth first for a state with a better estimate, and starts afresh from there.
struct Enforced<'a> {
    explorer: Explorer<'a>,
    helpful: bool,
    /// The operators that lead to the root of the present search.
    committed: Vec<Operator>,
    best: Cost,
    queue: VecDeque<StateId>,
    successors: Vec<Successor>,
}

impl<'a> Enforced<'a> {
    fn new(explorer: Explorer<'a>, helpful: bool) -> Self {
        let (committed, successors) = (Vec::new(), Vec::new());
        Self { explorer, helpful, committed, best: Cost::MAX, queue: [ROOT].into(), successors }
    }
}

impl Search for Enforced<'_> {
    fn step(&mut self) -> Step {
        let Self { explorer, successors, committed, .. } = self;
        let Some(id) = self.queue.pop_front() else {
            let is_hopeless = explorer.statistics.initial_estimate.is_none();
            return Step::Break(if is_hopeless { Ending::Unsolvable } else { Ending::GaveUp });
        };
        explorer.space.visit(id);
        if explorer.space.is_goal() {
            return Step::Break(Ending::Solved([&committed[..], &explorer.space.path()].concat()));
        }
        let Some(estimate) = explorer.evaluate() else { return GO_ON };
        if estimate < self.best {
            self.best = estimate;
            committed.extend(explorer.space.path());
            explorer.space.restart();
            self.queue.clear();
        }
        list_successors(explorer, self.helpful, successors);
        self.queue.extend(successors.iter().filter(|to| to.is_new).map(|to| to.id));
        GO_ON
    }

    fn statistics(&self) -> Statistics {
        self.explorer.statistics
    }
}

/// With `only_helpful`, the current state must be the one that was evaluated last.
fn list_successors(
    explorer: &mut Explorer<'_>,
    only_helpful: bool,
    successors: &mut Vec<Successor>,
) {
    explorer.expand();
    if only_helpful {
        explorer.operators.retain(|&operator| explorer.heuristic.is_helpful(operator));
    }
    explorer.space.successors(&explorer.operators, successors);
}
