//! Greedy best-first search. Helpful actions get more turns but prune nothing, so it stays complete.

use bdl_ground::Cost;

use super::{
    edges::{EdgeList, EdgeStore},
    explorer::{Explorer, HELPFUL, explore},
    open_list::OpenList,
    team::Teammate,
};
use crate::{
    heuristics::{COSTS, HEURISTIC},
    search::{Ending, GO_ON, Search, SearchComponent, Statistics, Step},
    space::{ROOT, StateId, Successor, push_gently},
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
pub(super) const BOOST: u64 = 1000;

/// Evaluates each state when it is generated.
struct Eager<'a> {
    explorer: Explorer<'a>,
    helpful: bool,
    /// All states, and those that a helpful action led to.
    open: [OpenList<Cost, StateId>; 2],
    turns: Turns,
    is_closed: Vec<bool>,
    successors: Vec<Successor>,
}

impl<'a> Eager<'a> {
    fn new(mut explorer: Explorer<'a>, helpful: bool) -> Self {
        let (mut open, mut turns) = ([OpenList::new(), OpenList::new()], Turns::new());
        if let Some(estimate) = explorer.evaluate() {
            turns.note(estimate);
            open[0].push(estimate, ROOT);
        }
        Self { explorer, helpful, open, turns, is_closed: vec![false], successors: Vec::new() }
    }
}

impl Search for Eager<'_> {
    fn step(&mut self) -> Step {
        let Self { explorer, open, turns, successors, .. } = self;
        let list = usize::from(turns.take(!open[1].is_empty()));
        let Some((_, parent)) = open[list].pop() else { return Step::Break(Ending::Unsolvable) };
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
                turns.note(estimate);
                open[0].push(estimate, successor.id);
                if is_helpful.get(index) == Some(&true) {
                    open[1].push(estimate, successor.id);
                }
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
    explorer: Explorer<'a>,
    helpful: bool,
    store: EdgeStore,
    /// All edges, and the helpful ones.
    open: [EdgeList<Cost>; 2],
    turns: Turns,
}

impl<'a> Lazy<'a> {
    pub(super) fn new(explorer: Explorer<'a>, helpful: bool) -> Self {
        let open = [EdgeList::new(), EdgeList::new()];
        Self { explorer, helpful, store: EdgeStore::default(), open, turns: Turns::new() }
    }
}

impl Search for Lazy<'_> {
    fn step(&mut self) -> Step {
        let Self { explorer, store, open, turns, .. } = self;
        explorer.check_goal()?;
        if let Some(estimate) = explorer.evaluate() {
            explorer.expand();
            let (parent, operators) =
                (explorer.space.current(), explorer.operators.iter().copied());
            if !explorer.operators.is_empty() {
                turns.note(estimate);
            }
            open[0].push(estimate, store.add(parent, operators.clone()));
            if self.helpful {
                let helpful = operators.filter(|&it| explorer.heuristic.is_helpful(it));
                open[1].push(estimate, store.add(parent, helpful));
            }
        }
        while let Some(edge) = open[usize::from(turns.take(!open[1].is_empty()))].pop(store) {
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

impl Teammate for Lazy<'_> {
    fn effort(&self) -> u64 {
        self.explorer.effort()
    }
}

/// Shares the turns between an open list of all entries and one of the helpful entries.
struct Turns {
    helpful: u64,
    best: Cost,
}

impl Turns {
    fn new() -> Self {
        Self { helpful: 0, best: Cost::MAX }
    }

    fn note(&mut self, estimate: Cost) {
        if estimate < self.best {
            self.best = estimate;
            self.helpful += BOOST;
        }
    }

    /// Takes a turn, and says whether it is the helpful list's.
    fn take(&mut self, has_helpful: bool) -> bool {
        let is_helpful = self.helpful > 0 && has_helpful;
        self.helpful = if is_helpful { self.helpful - 1 } else { self.helpful + 1 };
        is_helpful
    }
}
