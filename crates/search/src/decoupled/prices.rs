//! The tables of prices that the leaves have had, each stored once.
//!
//! Most of a table says nothing about the future. What does is the price of the goal, and the
//! *frontier*: the states from which a cheaper way to the goal could still start (Torralba, Gnad,
//! Dubbert and Hoffmann, IJCAI 2016). Tables that agree on those count as one.

use bdl_ground::{Fact, bits};
use rustc_hash::FxHashMap;

use super::{
    fork::Fork,
    leaf::{Price, UNREACHED, spread},
};
use crate::space::Registry;

/// The number of a table. Those of all leaves are numbered together.
pub(crate) type TableId = u32;

pub(crate) struct PriceTables<'a> {
    fork: &'a Fork,
    tables: Vec<Table>,
    numbers: FxHashMap<Outlook, TableId>,
    /// The sets of guards that have held together, and what each has made of a table.
    guard_sets: Registry,
    successors: FxHashMap<(TableId, u32), TableId>,
}

/// All that decides what a leaf will cost.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Outlook {
    leaf: usize,
    goal_price: Price,
    frontier: Vec<(u32, Price)>,
}

struct Table {
    outlook: Outlook,
    prices: Vec<Price>,
    /// The guards that would change it.
    awaited: Vec<u32>,
    /// The facts of the frontier, and the goal if that is reached.
    facts: Vec<Fact>,
    least_goal_price: Price,
}

impl<'a> PriceTables<'a> {
    /// Also returns each leaf's table before any operator is applied.
    pub(crate) fn new(fork: &'a Fork) -> (Self, Vec<TableId>) {
        let guard_sets = Registry::new(fork.open_guards(&fork.centre.initial).len());
        let (tables, numbers, successors) = Default::default();
        let mut all = Self { fork, tables, numbers, guard_sets, successors };
        let leaves = fork.leaves.iter().enumerate();
        let initial =
            leaves.map(|(index, leaf)| all.insert(index, leaf.initial_prices())).collect();
        (all, initial)
    }

    /// A number for the set of guards that hold in a state of the centre.
    pub(crate) fn guard_set(&mut self, state: &[Fact]) -> u32 {
        self.guard_sets.insert(&self.fork.open_guards(state)).0
    }

    /// The table after its leaf has made every move that a set of guards allows.
    pub(crate) fn advance(&mut self, id: TableId, guard_set: u32) -> TableId {
        let (table, open) = (&self.tables[id as usize], self.guard_sets.get(guard_set));
        if !table.awaited.iter().any(|&guard| bits::contains(open, guard)) {
            return id;
        }
        if let Some(&known) = self.successors.get(&(id, guard_set)) {
            return known;
        }
        let (leaf, mut prices) = (table.outlook.leaf, table.prices.clone());
        let sources = table.outlook.frontier.iter().map(|&(state, _)| state);
        spread(&self.fork.leaves[leaf].transitions, &mut prices, sources, Some(open), |_, _| {});
        let successor = self.insert(leaf, prices);
        self.successors.insert((id, guard_set), successor);
        successor
    }

    /// The cheapest price of the leaf's goal so far.
    pub(crate) fn goal_price(&self, id: TableId) -> Price {
        self.tables[id as usize].outlook.goal_price
    }

    /// What that price can fall to at best.
    pub(crate) fn least_goal_price(&self, id: TableId) -> Price {
        self.tables[id as usize].least_goal_price
    }

    /// The facts that a cheapest way to the leaf's goal may go on from.
    pub(crate) fn facts(&self, id: TableId) -> &[Fact] {
        &self.tables[id as usize].facts
    }

    /// The most that a leaf's goal can come to cost more with one table than with another, whatever
    /// the centre does next. It is `None` if there is no such bound.
    #[inline]
    pub(crate) fn excess(&self, id: TableId, other: TableId) -> Option<Price> {
        if id == other {
            return Some(0);
        }
        let (Table { outlook, prices, .. }, other) =
            (&self.tables[id as usize], &self.tables[other as usize].outlook);
        let distances = &self.fork.leaves[outlook.leaf].distances;
        let is_bounded = |excess: &Price| *excess < UNREACHED / 2;
        let at_goal = (other.goal_price < UNREACHED).then(|| outlook.goal_price - other.goal_price);
        let on_the_way = other.frontier.iter().map(|&(state, price)| {
            prices[state as usize].min(outlook.goal_price - distances[state as usize]) - price
        });
        let mut all = at_goal.into_iter().chain(on_the_way);
        all.try_fold(Price::MIN, |most, excess| Some(most.max(excess)).filter(is_bounded))
    }

    fn insert(&mut self, index: usize, prices: Vec<Price>) -> TableId {
        let leaf = &self.fork.leaves[index];
        let goal_prices = leaf.goal_states.iter().map(|&state| prices[state as usize]);
        let goal_price = goal_prices.min().unwrap_or(UNREACHED);
        let (mut frontier, mut awaited) = (Vec::new(), Vec::new());
        for (state, &price) in (0..).zip(&prices).filter(|&(_, &price)| price < goal_price) {
            let useful = leaf.transitions[state as usize].iter().filter(|it| {
                let (offer, target) = (price + Price::from(it.cost), it.target as usize);
                offer < prices[target] && offer + leaf.distances[target] < goal_price
            });
            let count = awaited.len();
            awaited.extend(useful.map(|transition| transition.guard));
            if awaited.len() > count {
                frontier.push((state, price));
            }
        }
        let outlook = Outlook { leaf: index, goal_price, frontier };
        *self.numbers.entry(outlook).or_insert_with_key(|outlook| {
            let frontier = outlook.frontier.iter();
            let bounds = frontier.clone().map(|&(it, price)| price + leaf.distances[it as usize]);
            let reached_goal = leaf.goal.iter().filter(|_| goal_price < UNREACHED);
            let facts = frontier.flat_map(|&(state, _)| &leaf.states[state]).chain(reached_goal);
            self.tables.push(Table {
                outlook: outlook.clone(),
                prices,
                awaited: without_repeats(awaited),
                facts: without_repeats(facts.copied().collect()),
                least_goal_price: bounds.fold(goal_price, Price::min),
            });
            self.tables.len() as TableId - 1
        })
    }
}

fn without_repeats(mut numbers: Vec<u32>) -> Vec<u32> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers.shrink_to_fit();
    numbers
}
