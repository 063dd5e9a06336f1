//! A*, with reopening, and ties broken towards the goal.
//!
//! Where the heuristic bounds a state's successors, they enter the open list with that bound and are
//! evaluated only when they come up. Most states beyond the cost of the plan never do. Where the
//! heuristic improves during the search, a state that comes up is evaluated again.
//!
//! Most stored states are never expanded. Once there are many, the search can therefore expand
//! partially (Yoshizumi, Miura and Ishida, 2000), which trades time for memory.

use bdl_ground::{Cost, Fact};

use super::{
    explorer::{Explorer, explore},
    open_list::OpenList,
};
use crate::{
    heuristics::{self, HEURISTIC},
    options::{Options, Parameter, Values},
    search::{Ending, GO_ON, Search, SearchComponent, Statistics, Step},
    space::{Edge, ROOT, StateId, Successor, push_gently},
};

pub(super) const ASTAR: SearchComponent = SearchComponent {
    name: "astar",
    description: "A* with reopening",
    options: &[(&HEURISTIC, "lmcut"), (&PARTIAL, "0")],
    prunes: true,
    is_optimal: |options| heuristics::chosen(options).is_some_and(|it| it.is_admissible),
    run: |task, options, monitor| {
        explore(task, options, |explorer| monitor.run(AStar::new(explorer, options)))
    },
};

const PARTIAL: Parameter = Parameter {
    name: "partial",
    values: Values::Number,
    description: "Once so many states are stored, store only those that are about to be expanded. \
                  0 means never",
};

/// The estimate of a dead end, and the distance of a state that has no way to it yet.
const INFINITE: Cost = Cost::MAX;

pub(super) struct AStar<'a> {
    explorer: Explorer<'a>,
    nodes: Vec<Node>,
    /// For a heuristic that bounds successors, whether each state has come up.
    has_come_up: Vec<bool>,
    open: OpenList<u64, StateId>,
    successors: Vec<Successor>,
    last_evaluated: Option<(StateId, Cost)>,
    /// Whether a path was dropped because its cost does not fit a `Cost`.
    overflowed: bool,
    /// The number of states from which on expansions are partial.
    partial_from: u64,
    /// For a partial expansion: a successor's facts, and the estimates of those that are stored.
    peeked: Vec<Fact>,
    estimates: Vec<Cost>,
}

#[derive(Clone, Copy, PartialEq)]
struct Node {
    g: Cost,
    h: Cost,
}

impl Node {
    /// Orders by `g + h`, then by `h`. An entry whose key is not its node's is out of date.
    fn key(self) -> Option<u64> {
        let f = self.g.checked_add(self.h).filter(|&f| f < INFINITE)?;
        Some(u64::from(f) << 32 | u64::from(self.h))
    }
}

impl<'a> AStar<'a> {
    pub(super) fn new(mut explorer: Explorer<'a>, options: &Options) -> Self {
        let h = explorer.evaluate().unwrap_or(INFINITE);
        let mut search = Self {
            explorer,
            nodes: vec![Node { g: 0, h }],
            has_come_up: vec![true],
            open: OpenList::new(),
            successors: Vec::new(),
            last_evaluated: Some((ROOT, h)),
            overflowed: false,
            partial_from: options.number(&PARTIAL).checked_sub(1).unwrap_or(u64::MAX),
            peeked: Vec::new(),
            estimates: Vec::new(),
        };
        search.update(ROOT, Node { g: 0, h });
        search
    }

    #[inline]
    fn update(&mut self, id: StateId, node: Node) {
        self.nodes[id as usize] = node;
        match node.key() {
            Some(key) => self.open.push(key, id),
            None => self.overflowed |= node.h != INFINITE,
        }
    }

    /// The heuristic's value for the current state, which it then also bounds the successors of.
    fn evaluate_deferred(&mut self, id: StateId) -> Cost {
        self.has_come_up[id as usize] = true;
        let known = self.last_evaluated.filter(|last| last.0 == id).map(|last| last.1);
        let estimate = known.unwrap_or_else(|| self.explorer.evaluate().unwrap_or(INFINITE));
        self.last_evaluated = Some((id, estimate));
        estimate
    }

    /// The current state's new estimate, if the heuristic is one that improves.
    fn evaluate_improved(&mut self) -> Option<Cost> {
        self.explorer.heuristic.improves().then(|| self.explorer.evaluate().unwrap_or(INFINITE))
    }

    /// Stores only the successors of the current state whose `f` is at most its own. It goes back to
    /// the open list with the lowest `f` of the others. `slack` lets some of those in as well.
    fn expand_partially(&mut self, parent: StateId, node: Node, slack: Cost) {
        let Explorer { space, heuristic, statistics, operators, .. } = &mut self.explorer;
        let mut least_left_out = None;
        self.estimates.clear();
        operators.retain(|&operator| {
            space.peek(operator, &mut self.peeked);
            let estimate = heuristic.evaluate(&self.peeked);
            statistics.record(estimate);
            let Some(h) = estimate else { return false };
            let through = h.saturating_add(space.task.costs[operator as usize]).min(INFINITE - 1);
            let is_due = through <= node.h.saturating_add(slack);
            match is_due {
                true => self.estimates.push(h),
                false => least_left_out = Some(through.min(least_left_out.unwrap_or(through))),
            }
            is_due
        });
        space.successors(operators, &mut self.successors);
        if let Some(h) = least_left_out {
            self.update(parent, Node { h, ..node });
        }
        for index in 0..self.successors.len() {
            let Successor { operator, id, is_new } = self.successors[index];
            let g = node.g.saturating_add(self.explorer.space.task.costs[operator as usize]);
            // A state that is reached more cheaply loses what partial expansions added to its `h`.
            let new = Node { g, h: self.estimates[index] };
            if is_new {
                push_gently(&mut self.nodes, new);
            } else if g < self.nodes[id as usize].g {
                self.explorer.space.reroute(id, Edge { parent, operator });
            } else {
                continue;
            }
            self.update(id, new);
        }
    }
}

impl Search for AStar<'_> {
    fn step(&mut self) -> Step {
        let Some((key, parent)) = self.open.pop() else {
            return Step::Break(if self.overflowed { Ending::GaveUp } else { Ending::Unsolvable });
        };
        let node = self.nodes[parent as usize];
        if node.key() != Some(key) {
            return GO_ON;
        }
        self.explorer.space.visit(parent);
        self.explorer.check_goal()?;
        let defers = self.explorer.heuristic.bounds_successors();
        let deferred = defers.then(|| self.evaluate_deferred(parent));
        let latest = deferred.or_else(|| self.evaluate_improved());
        if let Some(h) = latest.filter(|&h| h > node.h) {
            self.update(parent, Node { h, ..node });
            return GO_ON;
        }

        self.explorer.expand();
        if !defers && self.nodes.len() as u64 > self.partial_from {
            // With many different costs, a state would otherwise come up once for each successor.
            let slack = (node.h - latest.unwrap_or(node.h)) / 2;
            self.expand_partially(parent, node, slack);
            return GO_ON;
        }
        self.explorer.space.successors(&self.explorer.operators, &mut self.successors);
        for index in 0..self.successors.len() {
            let Successor { operator, id, is_new } = self.successors[index];
            let cost = self.explorer.space.task.costs[operator as usize];
            if is_new {
                let mut h = 0;
                if defers {
                    push_gently(&mut self.has_come_up, false);
                } else {
                    self.explorer.space.visit(id);
                    h = self.explorer.evaluate().unwrap_or(INFINITE);
                }
                push_gently(&mut self.nodes, Node { g: INFINITE, h });
            }
            let old = self.nodes[id as usize];
            let mut new = Node { g: old.g.min(node.g.saturating_add(cost)), h: old.h };
            if let Some(estimate) = deferred.filter(|_| !self.has_come_up[id as usize]) {
                let bound = estimate.saturating_sub(self.explorer.heuristic.fall(operator));
                new.h = new.h.max(bound).max(node.h.saturating_sub(cost));
            }
            if new.g < old.g && !is_new {
                self.explorer.space.reroute(id, Edge { parent, operator });
            }
            if new != old || is_new {
                self.update(id, new);
            }
        }
        GO_ON
    }

    fn statistics(&self) -> Statistics {
        self.explorer.statistics
    }
}
