//! A* on [decoupled states](crate::decoupled): a state of the centre, and a table of prices for each leaf.
//!
//! The estimate has two parts. Each leaf pays the least that its goal can still come to cost, and
//! LM-cut, for which the leaves' operators are free, gives what the centre has yet to pay.

use bdl_ground::{Cost, Fact, Operator, Task};

use super::{astar::AStar, explorer::Explorer, open_list::OpenList};
use crate::{
    decoupled::{Fork, Price, PriceTables, TableId, UNREACHED},
    heuristics::{Heuristic, Inputs, LandmarkCut},
    options::Options,
    search::{Ending, GO_ON, Monitor, Search, SearchComponent, Statistics, Step},
    space::{Edge, ROOT, Registry, Space, StateId, Successor, Transitions, push_gently},
};

pub(super) const FORK: SearchComponent = SearchComponent {
    name: "fork",
    description: "Decoupled A* with LM-cut. On a task without independent parts it is plain A*",
    options: &[],
    prunes: false,
    is_optimal: |_| true,
    run,
};

/// A state is compared with at most this many expanded ones, the latest with its centre. Looking
/// further back takes more time than it saves.
const RIVALS: usize = 30;

fn run(task: &Task, options: &Options, monitor: &mut Monitor<'_>) -> Ending {
    let Some(fork) = Fork::find(task) else {
        let (inputs, transitions) = (Inputs::new(task, options), Transitions::new(task));
        let heuristic: Box<dyn Heuristic> = Box::new(LandmarkCut::new(inputs.relaxation()));
        return monitor.run(AStar::new(Explorer::new(&transitions, options, heuristic), options));
    };
    let mut free_leaves = task.clone();
    free_leaves.costs.fill(0);
    fork.originals.iter().for_each(|&it| free_leaves.costs[it as usize] = task.costs[it as usize]);
    let (inputs, transitions) =
        (Inputs::new(&free_leaves, options), Transitions::new(&fork.centre));
    let heuristic = LandmarkCut::new(inputs.relaxation());
    monitor.run(Decoupled::new(&fork, Space::new(&transitions, false), heuristic))
}

struct Decoupled<'a> {
    fork: &'a Fork,
    /// The states of the centre, and what is known of each.
    space: Space<'a>,
    centres: Vec<Centre>,
    tables: PriceTables<'a>,
    heuristic: LandmarkCut<'a>,
    /// Each row has the state of the centre, and then the table of each leaf.
    states: Registry,
    nodes: Vec<Node>,
    open: OpenList<(Price, Cost), StateId>,
    /// The cost of the cheapest plan so far, and its operators of the centre.
    best: Option<(Price, Vec<Operator>)>,
    statistics: Statistics,
}

struct Centre {
    guard_set: u32,
    /// The states with this centre that were expanded, each with its `g` at the time.
    expanded: Vec<(StateId, Price)>,
}

#[derive(Clone, Copy)]
struct Node {
    /// What the centre has paid, and a bound on what it has yet to pay.
    g: Price,
    h: Cost,
    /// The least that the leaves will have paid in the end.
    leaves: Price,
    origin: Edge,
    is_open: bool,
}

impl Node {
    fn key(&self) -> (Price, Cost) {
        (self.g + self.leaves + Price::from(self.h), self.h)
    }
}

impl<'a> Decoupled<'a> {
    fn new(fork: &'a Fork, space: Space<'a>, heuristic: LandmarkCut<'a>) -> Self {
        let (tables, initial) = PriceTables::new(fork);
        let mut search = Self {
            fork,
            space,
            centres: Vec::new(),
            tables,
            heuristic,
            states: Registry::new(1 + initial.len()),
            nodes: Vec::new(),
            open: OpenList::new(),
            best: None,
            statistics: Statistics::default(),
        };
        search.reach(ROOT, &initial, 0, 0, Edge { parent: ROOT, operator: 0 });
        search
    }

    /// Moves the centre to a state and lets the leaves follow. Opens the result, unless it is known
    /// at no higher `g`.
    fn reach(&mut self, centre: StateId, tables: &[TableId], g: Price, h: Cost, origin: Edge) {
        if centre as usize == self.centres.len() {
            self.space.visit(centre);
            let guard_set = self.tables.guard_set(self.space.facts());
            push_gently(&mut self.centres, Centre { guard_set, expanded: Vec::new() });
        }
        let guard_set = self.centres[centre as usize].guard_set;
        let tables = tables.iter().map(|&table| self.tables.advance(table, guard_set));
        let row: Vec<_> = [centre].into_iter().chain(tables).map(u64::from).collect();
        let Some(leaves) = total(&row, |table| self.tables.least_goal_price(table)) else { return };
        let (id, is_new) = self.states.insert(&row);
        if is_new {
            push_gently(&mut self.nodes, Node { g: UNREACHED, h, leaves, origin, is_open: false });
        }
        let node = &mut self.nodes[id as usize];
        if g < node.g {
            *node = Node { g, h: h.max(node.h), leaves, origin, is_open: true };
            self.open.push(node.key(), id);
        }
    }

    /// Whether an expanded state does at least as well as this one, whatever the centre does next.
    fn is_dominated(&self, row: &[u64], g: Price) -> bool {
        let mut rivals = self.centres[row[0] as usize].expanded.iter().rev().take(RIVALS);
        rivals.any(|&(rival, rival_g)| {
            let pairs = tables(self.states.get(rival)).zip(tables(row));
            let excess: Option<Price> = pairs.map(|(a, b)| self.tables.excess(a, b)).sum();
            excess.is_some_and(|excess| rival_g + excess <= g)
        })
    }

    /// What the centre, which is in the current state, has yet to pay.
    fn evaluate(&mut self, row: &[u64]) -> Option<Cost> {
        let of_leaves = tables(row).flat_map(|table| self.tables.facts(table));
        let of_centre = self.fork.variables.iter().map(|&it| &self.space.facts()[it]);
        let facts: Vec<Fact> = of_centre.chain(of_leaves).copied().collect();
        let estimate = self.heuristic.evaluate(&facts);
        self.statistics.record(estimate);
        estimate
    }

    fn expand(&mut self, id: StateId, row: &[u64], node: Node, estimate: Cost) {
        self.centres[row[0] as usize].expanded.push((id, node.g));
        let (mut operators, mut successors) = (Vec::new(), Vec::new());
        self.space.applicable(&mut operators);
        self.space.successors(&operators, &mut successors);
        self.statistics.expansions += 1;
        self.statistics.generated += successors.len() as u64;
        let tables: Vec<_> = tables(row).collect();
        for Successor { operator, id: centre, .. } in successors {
            let cost = self.fork.centre.costs[operator as usize];
            let fall = self.heuristic.fall(self.fork.originals[operator as usize]);
            let h = estimate.saturating_sub(fall).max(node.h.saturating_sub(cost));
            let origin = Edge { parent: id, operator };
            self.reach(centre, &tables, node.g + Price::from(cost), h, origin);
        }
    }

    /// The centre's operators from the initial state to a state.
    fn path(&self, mut id: StateId) -> Vec<Operator> {
        let mut path = Vec::new();
        while id != ROOT {
            let Edge { parent, operator } = self.nodes[id as usize].origin;
            path.push(operator);
            id = parent;
        }
        path.reverse();
        path
    }
}

impl Search for Decoupled<'_> {
    fn step(&mut self) -> Step {
        let bound = self.best.as_ref().map_or(UNREACHED, |best| best.0);
        let Some((key, id)) = self.open.pop().filter(|&((f, _), _)| f < bound) else {
            let plan = self.best.as_ref().map(|(_, path)| self.fork.complete(path));
            return Step::Break(plan.map_or(Ending::Unsolvable, Ending::Solved));
        };
        let node = self.nodes[id as usize];
        if !node.is_open || node.key() != key {
            return GO_ON;
        }
        self.nodes[id as usize].is_open = false;
        let row = self.states.get(id).to_vec();
        if self.is_dominated(&row, node.g) {
            return GO_ON;
        }
        self.space.visit(row[0] as StateId);
        let Some(h) = self.evaluate(&row) else { return GO_ON };
        if h > node.h {
            self.nodes[id as usize] = Node { h, ..node };
            self.open.push(self.nodes[id as usize].key(), id);
            return GO_ON;
        }
        // More moves of the centre may yet make the leaves cheaper, so the search goes on.
        if self.space.is_goal()
            && let Some(leaves) = total(&row, |table| self.tables.goal_price(table))
            && node.g + leaves < bound
        {
            self.best = Some((node.g + leaves, self.path(id)));
        }
        self.expand(id, &row, node, h);
        GO_ON
    }

    fn statistics(&self) -> Statistics {
        self.statistics
    }
}

fn tables(row: &[u64]) -> impl Iterator<Item = TableId> {
    row[1..].iter().map(|&table| table as TableId)
}

/// The sum of a price over all leaves, unless one of them has none.
fn total(row: &[u64], price: impl Fn(TableId) -> Price) -> Option<Price> {
    tables(row).map(|table| Some(price(table)).filter(|&price| price < UNREACHED)).sum()
}
