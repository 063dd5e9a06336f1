//! Greedy best-first search. Helpful actions get more turns but prune nothing, so it stays complete.

use bdl_ground::Cost;

use super::{
    explorer::{Explorer, HELPFUL, explore},
    open_list::OpenList,
};
use crate::{
    heuristics::{COSTS, HEURISTIC},
    search::{Ending, GO_ON, Search, SearchComponent, Statistics, Step},
    space::{Edge, ROOT, StateId, Successor, push_gently},
};

pub(super) const EAGER: SearchComponent = SearchComponent {
    name: "gbfs",
    description: "Greedy best-first search that evaluates a state when it is generated",
    options: &[(&HEURISTIC, "ff"), (&HELPFUL, "false"), (&COSTS, "unit")],
    prunes: true,
    is_optimal: |_| false,
    run: |task, options, monitor| {
        explore(task, options, |explorer| {
            monitor.run(Eager::new(explorer, options.is_on(&HELPFUL)))
        })
    },
};

pub(super) const LAZY: SearchComponent = SearchComponent {
    name: "lazy-gbfs",
    description: "Greedy best-first search that evaluates a state when it is expanded",
    options: &[(&HEURISTIC, "ff"), (&HELPFUL, "true"), (&COSTS, "unit")],
    prunes: true,
    is_optimal: |_| false,
    run: |task, options, monitor| {
        explore(task, options, |explorer| monitor.run(Lazy::new(explorer, options.is_on(&HELPFUL))))
    },
};

/// The turns that helpful actions gain with each new best estimate, as in LAMA.
const BOOST: u64 = 1000;

/// Evaluates each state when it is generated.
pub(super) struct Eager<'a> {
    explorer: Explorer<'a>,
    helpful: bool,
    open: Alternation<StateId>,
    is_closed: Vec<bool>,
    successors: Vec<Successor>,
}

impl<'a> Eager<'a> {
    pub(super) fn new(mut explorer: Explorer<'a>, helpful: bool) -> Self {
        let mut open = Alternation::new();
        if let Some(estimate) = explorer.evaluate() {
            open.push(estimate, ROOT, false);
        }
        Self { explorer, helpful, open, is_closed: vec![false], successors: Vec::new() }
    }
}

impl Search for Eager<'_> {
    fn step(&mut self) -> Step {
        let Self { explorer, open, successors, .. } = self;
        let Some(parent) = open.pop() else { return Step::Break(Ending::Unsolvable) };
        if std::mem::replace(&mut self.is_closed[parent as usize], true) {
            return GO_ON;
        }
        explorer.space.visit(parent);
        explorer.check_goal()?;
        explorer.expand();
        explorer.space.successors(&explorer.operators, successors);
        successors.retain(|successor| successor.is_new);
        let mut is_helpful = Vec::new();
        if self.helpful && explorer.evaluate().is_some() {
            is_helpful
                .extend(successors.iter().map(|to| explorer.heuristic.is_helpful(to.operator)));
        }
        for (index, successor) in successors.iter().enumerate() {
            push_gently(&mut self.is_closed, false);
            explorer.space.visit(successor.id);
            explorer.check_goal()?;
            if let Some(estimate) = explorer.evaluate() {
                open.push(estimate, successor.id, is_helpful.get(index) == Some(&true));
            }
        }
        GO_ON
    }

    fn statistics(&self) -> Statistics {
        self.explorer.statistics
    }
}

/// Queues each edge under its parent's estimate, and evaluates a state only to expand it.
pub(super) struct Lazy<'a> {
    pub(super) explorer: Explorer<'a>,
    helpful: bool,
    open: Alternation<Edge>,
}

impl<'a> Lazy<'a> {
    pub(super) fn new(explorer: Explorer<'a>, helpful: bool) -> Self {
        Self { explorer, helpful, open: Alternation::new() }
    }
}

impl Search for Lazy<'_> {
    fn step(&mut self) -> Step {
        let Self { explorer, open, .. } = self;
        explorer.check_goal()?;
        if let Some(estimate) = explorer.evaluate() {
            explorer.expand();
            for &operator in &explorer.operators {
                let is_helpful = self.helpful && explorer.heuristic.is_helpful(operator);
                open.push(
                    estimate,
                    Edge { parent: explorer.space.current(), operator },
                    is_helpful,
                );
            }
        }
        while let Some(edge) = open.pop() {
            if explorer.space.follow(edge) {
                return GO_ON;
            }
        }
        Step::Break(Ending::Unsolvable)
    }

    fn statistics(&self) -> Statistics {
        self.explorer.statistics
    }
}

/// An open list of all entries and one of the helpful entries, which take turns.
struct Alternation<Entry> {
    all: OpenList<Cost, Entry>,
    helpful: OpenList<Cost, Entry>,
    helpful_turns: u64,
    best: Cost,
}

impl<Entry: Copy> Alternation<Entry> {
    fn new() -> Self {
        Self { all: OpenList::new(), helpful: OpenList::new(), helpful_turns: 0, best: Cost::MAX }
    }

    fn push(&mut self, estimate: Cost, entry: Entry, is_helpful: bool) {
        if estimate < self.best {
            self.best = estimate;
            self.helpful_turns += BOOST;
        }
        self.all.push(estimate, entry);
        if is_helpful {
            self.helpful.push(estimate, entry);
        }
    }

    fn pop(&mut self) -> Option<Entry> {
        let popped = if self.helpful_turns > 0 && !self.helpful.is_empty() {
            self.helpful_turns -= 1;
            self.helpful.pop()
        } else {
            self.helpful_turns += 1;
            self.all.pop()
        };
        popped.map(|(_, entry)| entry)
    }
}
