//! The best of all allotments, by branch and bound.
//!
//! This is the integer program of Núñez, Borrajo and Linares López. A general solver sees tens of
//! thousands of binary variables in it. We branch on each planner's range of steps instead, and
//! bound with the [relaxation](super::relaxation), which needs no linear program.

use std::{cmp::Ordering, collections::BinaryHeap, rc::Rc};

use super::{
    Allotment, Demand, Demands, STEPS, greedy,
    relaxation::{Relaxation, relax},
    within_size,
};

/// The first bound starts from nothing; later ones start from their parent's prices.
const ROOT_ROUNDS: usize = 400;
const NODE_ROUNDS: usize = 30;
/// Where worths are fractions, allotments that differ by less are equally good.
const TOLERANCE: f64 = 1e-4;

/// The best allotment found.
pub(crate) struct Optimum {
    pub(crate) allotment: Allotment,
    pub(crate) worth: f64,
    /// No allotment earns more. It equals `worth` unless the search was cut off.
    pub(crate) bound: f64,
}

/// The best allotment to at most `size` planners. The search ends after looking at `effort`
/// demands, not after a time, so that it gives the same answer on every machine.
pub(crate) fn optimal(demands: &Demands, size: usize, effort: u64) -> Optimum {
    let none = Allotment::none(demands.planners());
    let start = within_size(demands, size, |demands| greedy(demands, none.clone(), STEPS));
    let mut search = Search::new(demands, STEPS, size, effort);
    search.consider(start);
    let bound = search.run();
    let allotment = search.best.unwrap_or(none);
    let worth = demands.worth(&allotment);
    Optimum { allotment, worth, bound: bound.map_or(worth, |bound| bound.max(worth)) }
}

/// The allotment with the fewest steps that earns on every task what this one does.
pub(crate) fn shortest(
    demands: &Demands,
    mut allotment: Allotment,
    size: usize,
    mut effort: u64,
) -> Allotment {
    let earned = demands.earnings(&allotment);
    let mut needed = demands.filter(|demand| {
        let earned = earned[demand.task as usize];
        earned > 0.0 && demand.worth >= earned
    });
    needed.by_planner.iter_mut().flatten().for_each(|demand| demand.worth = 1.0);
    let all = needed.worth(&allotment);
    while let Some(budget) = allotment.total().checked_sub(1) {
        let mut search = Search::new(&needed, budget, size, effort);
        search.goal = all - TOLERANCE;
        search.run();
        let Some(shorter) = search.best else { break };
        (allotment, effort) = (shorter, search.effort);
    }
    allotment
}

struct Search<'a> {
    demands: &'a Demands,
    budget: u32,
    size: usize,
    effort: u64,
    /// Whether all worths are whole numbers, so that a bound may be rounded down.
    whole: bool,
    best: Option<Allotment>,
    /// What an allotment must earn to be of interest.
    goal: f64,
}

/// The allotments that give each planner from `least` to `most` steps.
#[derive(Clone)]
struct Node {
    bound: f64,
    least: Allotment,
    most: Allotment,
    /// By task. Only those above zero are listed, since many nodes wait at once.
    prices: Rc<[(u32, f32)]>,
}

impl<'a> Search<'a> {
    fn new(demands: &'a Demands, budget: u32, size: usize, effort: u64) -> Self {
        let whole = demands.by_planner.iter().flatten().all(|demand| demand.worth.fract() == 0.0);
        Self { demands, budget, size, effort, whole, best: None, goal: 0.0 }
    }

    /// Searches, the most promising node first. Gives a bound if the effort did not suffice.
    fn run(&mut self) -> Option<f64> {
        let planners = self.demands.planners();
        let most = Allotment(vec![self.budget; planners]);
        let bound = self.demands.worth(&most);
        let root = Node { bound, least: Allotment::none(planners), most, prices: Rc::new([]) };
        let mut open = BinaryHeap::from([root]);
        let mut rounds = ROOT_ROUNDS;
        while let Some(node) = open.pop().filter(|node| node.bound >= self.goal) {
            if self.effort == 0 {
                return Some(if self.whole {
                    (node.bound + TOLERANCE).floor()
                } else {
                    node.bound
                });
            }
            open.extend(self.expand(node, rounds));
            rounds = NODE_ROUNDS;
        }
        None
    }

    fn consider(&mut self, allotment: Allotment) {
        let worth = self.demands.worth(&allotment);
        if worth >= self.goal && allotment.members().count() <= self.size {
            self.goal = worth + if self.whole { 1.0 - TOLERANCE } else { TOLERANCE };
            self.best = Some(allotment);
        }
    }

    fn expand(&mut self, mut node: Node, rounds: usize) -> Vec<Node> {
        let members = node.least.members().count();
        let Some(left) =
            self.budget.checked_sub(node.least.total()).filter(|_| members <= self.size)
        else {
            return Vec::new();
        };
        for (most, &least) in node.most.0.iter_mut().zip(&node.least.0) {
            let is_barred = least == 0 && members == self.size;
            *most = if is_barred { 0 } else { (least + left).min(*most) };
        }
        let rest = Rest::new(self.demands, &node);
        let goal = self.goal - rest.secured;
        let mut relaxation = relax(&rest.demands, left, rest.prices(&node), goal, rounds);
        let work = self.demands.len() + relaxation.rounds * (rest.demands.len() + rest.tasks.len());
        self.effort = self.effort.saturating_sub(work as u64);
        if relaxation.bound < goal {
            return Vec::new();
        }

        let added = greedy(&rest.demands, relaxation.rounded.clone(), left);
        if rest.demands.worth(&added) >= goal {
            self.consider(Allotment(
                node.least.0.iter().zip(added.0).map(|(a, b)| a + b).collect(),
            ));
        }
        let goal = self.goal - rest.secured;
        if relaxation.bound < goal || rest.tasks.is_empty() {
            return Vec::new();
        }

        node.bound = node.bound.min(rest.secured + relaxation.bound);
        let prices = rest.tasks.iter().zip(&relaxation.prices).filter(|(_, price)| **price > 0.0);
        node.prices = prices.map(|(&task, &price)| (task, price as f32)).collect();
        let base = node.least.clone();
        for (planner, base) in base.0.iter().enumerate() {
            let (least, most) = relaxation.viable_steps(&rest.demands, planner, goal);
            (node.least.0[planner], node.most.0[planner]) = (base + least, base + most);
            relaxation.shares[planner].0 += f64::from(*base);
        }
        self.branch(node, &relaxation)
    }

    /// Splits the range of the planner on whose steps the relaxation wavers most.
    fn branch(&self, node: Node, relaxation: &Relaxation) -> Vec<Node> {
        let shares = &relaxation.shares;
        let (least, most) = (&node.least.0, &node.most.0);
        let free = (0..least.len()).filter(|&planner| least[planner] < most[planner]);
        // The relaxation knows nothing of the size limit, so who is a member is settled first.
        let crowded = shares.iter().filter(|(mean, _)| *mean >= 0.5).count() > self.size;
        let newcomers = free.clone().filter(|&planner| crowded && least[planner] == 0);
        let (planner, at) = match newcomers.max_by(|&a, &b| shares[a].0.total_cmp(&shares[b].0)) {
            Some(planner) => (planner, 0),
            None => match free.max_by(|&a, &b| shares[a].1.total_cmp(&shares[b].1)) {
                Some(wavering) => {
                    let mean = shares[wavering].0 as u32;
                    (wavering, mean.clamp(least[wavering], most[wavering] - 1))
                }
                None => return vec![node],
            },
        };
        let next = self.demands.by_planner[planner][self.demands.within(planner, at).len()].steps;
        let (mut shorter, mut longer) = (node.clone(), node);
        shorter.most.0[planner] = at;
        longer.least.0[planner] = next;
        vec![shorter, longer]
    }
}

/// What is left to decide in a node: further steps, for further worth, on fewer tasks.
struct Rest {
    secured: f64,
    demands: Demands,
    /// The original number of each task that is left.
    tasks: Vec<u32>,
    /// The new number of each original task.
    numbers: Vec<Option<u32>>,
}

impl Rest {
    fn new(all: &Demands, node: &Node) -> Self {
        let earned = all.earnings(&node.least);
        let (mut tasks, mut numbers) = (Vec::new(), vec![None; all.tasks]);
        let mut by_planner = Vec::new();
        for (planner, (&least, &most)) in node.least.0.iter().zip(&node.most.0).enumerate() {
            let open = all.within(planner, most).iter().filter(|demand| demand.gain(&earned) > 0.0);
            let rest = open.map(|demand| {
                let task = *numbers[demand.task as usize].get_or_insert_with(|| {
                    tasks.push(demand.task);
                    tasks.len() as u32 - 1
                });
                Demand { steps: demand.steps - least, task, worth: demand.gain(&earned) }
            });
            by_planner.push(rest.collect());
        }
        let demands = Demands { tasks: tasks.len(), by_planner };
        Self { secured: earned.iter().sum(), demands, tasks, numbers }
    }

    fn prices(&self, node: &Node) -> Vec<f64> {
        let mut prices = vec![0.0; self.tasks.len()];
        for &(task, price) in node.prices.iter() {
            if let Some(number) = self.numbers[task as usize] {
                prices[number as usize] = price.into();
            }
        }
        prices
    }
}

impl Ord for Node {
    fn cmp(&self, other: &Self) -> Ordering {
        self.bound.total_cmp(&other.bound)
    }
}

impl PartialOrd for Node {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Node {}
