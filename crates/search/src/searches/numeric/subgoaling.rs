//! The heuristics of the subgoaling relaxation: an admissible maximum, a sum, and a relaxed plan in
//! which operators repeat (Scala, Saetti, Serina and Gerevini, 2020).

use std::{cmp::Reverse, collections::BinaryHeap};

use bdl_ground::{Inequality, TOLERANCE, Test};

use super::{
    dynamics::Dynamics,
    relaxation::{Node, Relaxation, Rise, Rule},
    states::Move,
};

pub(super) struct Subgoaling<'a> {
    dynamics: &'a Dynamics<'a>,
    relaxation: Relaxation,
    prices: Vec<Price>,
    is_goal: Vec<bool>,
    /// For each rule, the conditions that are not reached yet, and the cost of those that are.
    progress: Vec<(u32, f64)>,
    frontier: Frontier,
    /// What each inequality lacks.
    deficits: Vec<f64>,
    /// The last relaxed plan, in an order in which it might be carried out.
    pub(super) plan: Vec<Move>,
    pub(super) effort: u64,
}

/// The sum of the goals' costs, and the length of the relaxed plan. Both count each operator as 1.
pub(super) struct Estimates {
    pub(super) additive: f64,
    pub(super) length: f64,
}

/// What bounds the cost of raising an inequality's surplus.
#[derive(Clone, Copy)]
struct Price {
    /// This and the next two are of the constant rises.
    per_unit: f64,
    largest_rise: f64,
    per_step: f64,
    /// Of the cheapest rule whose rise varies.
    otherwise: f64,
    /// The least deficit that a reset leaves.
    after_reset: f64,
}

struct Frontier {
    costs: Vec<f64>,
    /// The rule that reached each node, and how often it is applied.
    supporters: Vec<(u32, u32)>,
    /// Costs are not negative, so their bits have their order.
    queue: BinaryHeap<Reverse<(u64, Node)>>,
    /// The nodes that hold, and have not been followed up.
    holding: Vec<Node>,
}

impl<'a> Subgoaling<'a> {
    pub(super) fn new(dynamics: &'a Dynamics<'a>) -> Self {
        let relaxation = Relaxation::new(dynamics.task);
        let dear = Price {
            per_unit: f64::INFINITY,
            largest_rise: 0.0,
            per_step: f64::INFINITY,
            otherwise: f64::INFINITY,
            after_reset: f64::INFINITY,
        };
        let mut prices = vec![dear; relaxation.inequalities.len()];
        for Rule { cost, rises, .. } in &relaxation.rules {
            for (at, rise) in rises {
                let price = &mut prices[*at as usize];
                match *rise {
                    Rise::Constant(rise) => {
                        price.per_unit = price.per_unit.min(cost / rise);
                        price.largest_rise = price.largest_rise.max(rise);
                        price.per_step = price.per_step.min(*cost);
                    }
                    Rise::Varying(_) => price.otherwise = price.otherwise.min(*cost),
                    Rise::Reset(surplus) => {
                        let left = deficit(&relaxation.inequalities[*at as usize], surplus);
                        price.after_reset = price.after_reset.min(left);
                    }
                }
            }
        }
        let nodes = relaxation.len();
        let mut is_goal = vec![false; nodes];
        relaxation.goal.iter().for_each(|&node| is_goal[node as usize] = true);
        let frontier = Frontier {
            costs: vec![0.0; nodes],
            supporters: vec![(0, 0); nodes],
            queue: BinaryHeap::new(),
            holding: Vec::new(),
        };
        let (progress, deficits) = (Vec::new(), vec![0.0; prices.len()]);
        Self {
            dynamics,
            relaxation,
            prices,
            is_goal,
            progress,
            frontier,
            deficits,
            plan: Vec::new(),
            effort: 0,
        }
    }

    /// A lower bound on the cost to the goal, or `None` if there is no way there.
    pub(super) fn lower_bound(&mut self, state: &[u64]) -> Option<f64> {
        self.explore::<true>(state)?;
        Some(self.goal_costs().fold(0.0, f64::max))
    }

    /// Finds a relaxed plan, or that there is no way to the goal.
    pub(super) fn relaxed_plan(&mut self, state: &[u64]) -> Option<Estimates> {
        self.explore::<false>(state)?;
        let additive = self.goal_costs().fold(0.0, |sum, cost| sum + cost);
        let (mut open, mut steps) = (self.relaxation.goal.clone(), Vec::new());
        while let Some(node) = open.pop() {
            // A node that has been seen to counts as holding from now on.
            if std::mem::take(&mut self.frontier.costs[node as usize]) > 0.0 {
                let (rule, times) = self.frontier.supporters[node as usize];
                open.extend(&self.relaxation.conditions[rule]);
                let operator = self.relaxation.rules[rule as usize].operator;
                steps
                    .extend(operator.map(|operator| {
                        (self.progress[rule as usize].1, Move { operator, times })
                    }));
            }
        }
        steps.sort_unstable_by_key(|(_, it)| (it.operator, Reverse(it.times)));
        steps.dedup_by_key(|(_, it)| it.operator);
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        self.effort += 8 * steps.len() as u64;
        self.plan.clear();
        self.plan.extend(steps.into_iter().map(|(_, step)| step));
        Some(Estimates {
            additive,
            length: self.plan.iter().fold(0.0, |sum, it| sum + f64::from(it.times)),
        })
    }

    fn goal_costs(&self) -> impl Iterator<Item = f64> {
        self.relaxation.goal.iter().map(|&node| self.frontier.costs[node as usize])
    }

    /// Dijkstra's algorithm, as far as the goal.
    fn explore<const IS_BOUND: bool>(&mut self, state: &[u64]) -> Option<()> {
        self.begin(state);
        for rule in 0..self.progress.len() as u32 {
            if self.progress[rule as usize].0 == 0 {
                self.fire::<IS_BOUND>(rule, state);
            }
        }
        let mut goals_left = self.relaxation.goal.len();
        while goals_left > 0 {
            let (cost, node) = self.frontier.pop()?;
            goals_left -= usize::from(self.is_goal[node as usize]);
            let users = self.relaxation.users[node].len();
            self.effort += 2 + users as u64;
            for user in 0..users {
                let rule = self.relaxation.users[node][user];
                let (missing, so_far) = &mut self.progress[rule as usize];
                (*missing, *so_far) = (*missing - 1, if IS_BOUND { cost } else { *so_far + cost });
                if *missing == 0 {
                    self.fire::<IS_BOUND>(rule, state);
                }
            }
        }
        Some(())
    }

    fn begin(&mut self, state: &[u64]) {
        let Self { dynamics, relaxation, frontier, deficits, .. } = self;
        frontier.costs.fill(f64::INFINITY);
        frontier.queue.clear();
        frontier.holding.clear();
        for atom in 0..dynamics.task.initial_atoms.len() as u32 {
            frontier.reach(
                relaxation.node(Test::Atom(atom, dynamics.is_true(state, atom))),
                0.0,
                (0, 0),
            );
        }
        for ((node, inequality), lack) in
            (relaxation.first_inequality..).zip(&relaxation.inequalities).zip(deficits)
        {
            let surplus = dynamics.value(state, &inequality.surplus);
            *lack = deficit(inequality, surplus);
            if inequality.holds_at(surplus) {
                frontier.reach(node, 0.0, (0, 0));
            }
        }
        self.progress.clear();
        self.progress.extend(relaxation.conditions.iter().map(|it| (it.len() as u32, 0.0)));
        self.effort += (self.progress.len() + 2 * relaxation.len()) as u64;
    }

    #[inline]
    fn fire<const IS_BOUND: bool>(&mut self, rule: u32, state: &[u64]) {
        let Rule { operator, cost, achieved, rises } = &self.relaxation.rules[rule as usize];
        let (before, cost) = (
            self.progress[rule as usize].1,
            if IS_BOUND { *cost } else { f64::from(operator.is_some()) },
        );
        self.effort += (1 + achieved.len() + rises.len()) as u64;
        achieved.iter().for_each(|&node| self.frontier.reach(node, before + cost, (rule, 1)));
        for (at, rise) in rises {
            let (node, deficit) =
                (self.relaxation.first_inequality + at, self.deficits[*at as usize]);
            if self.frontier.costs[node as usize] <= before + cost {
                continue;
            }
            let rise = match rise {
                Rise::Constant(_) if deficit.is_nan() => continue,
                Rise::Reset(_) if !deficit.is_nan() => continue,
                Rise::Constant(rise) => *rise,
                // Once a subgoal has made it positive, we know no more of it.
                Rise::Varying(rise) => Some(self.dynamics.value(state, rise))
                    .filter(|&it| it > TOLERANCE)
                    .unwrap_or(1.0),
                Rise::Reset(_) => 1.0,
            };
            let times = ((deficit / rise) as u32).saturating_add(1);
            let all = if IS_BOUND {
                self.prices[*at as usize].of(deficit).max(cost)
            } else {
                f64::from(times)
            };
            self.frontier.reach(node, before + all, (rule, times));
        }
    }
}

/// What a surplus lacks for its inequality to hold.
fn deficit(inequality: &Inequality, surplus: f64) -> f64 {
    -surplus + if inequality.is_strict { TOLERANCE } else { -TOLERANCE }
}

impl Price {
    /// It bounds the cost of the rises after the last reset, from the first of them on.
    fn of(self, deficit: f64) -> f64 {
        if deficit.is_nan() {
            return 0.0;
        } else if self.largest_rise == 0.0 {
            return self.otherwise;
        }
        let deficit = deficit.min(self.after_reset);
        (deficit * self.per_unit)
            .max((deficit / self.largest_rise).ceil() * self.per_step)
            .min(self.otherwise)
    }
}

impl Frontier {
    #[inline]
    fn reach(&mut self, node: Node, cost: f64, supporter: (u32, u32)) {
        if cost < self.costs[node as usize] {
            (self.costs[node as usize], self.supporters[node as usize]) = (cost, supporter);
            if cost == 0.0 {
                self.holding.push(node)
            } else {
                self.queue.push(Reverse((cost.to_bits(), node)))
            }
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<(f64, Node)> {
        if let Some(node) = self.holding.pop() {
            return Some((0.0, node));
        }
        loop {
            let Reverse((bits, node)) = self.queue.pop()?;
            if self.costs[node as usize].to_bits() == bits {
                return Some((f64::from_bits(bits), node));
            }
        }
    }
}
