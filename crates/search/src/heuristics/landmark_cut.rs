//! The LM-cut heuristic of Helmert and Domshlak.
//!
//! Each round finds a set of operators of which every plan needs one, and takes the cheapest's cost
//! from all of them. A cut is read off the goal zone alone, without the original's pass forward from
//! the state, and h-max is only repaired after it.

use bdl_ground::{Cost, Fact, Lists, Operator};

use super::{
    costs::{INFINITE, sum},
    heuristic::{Heuristic, HeuristicComponent},
    queue::Queue,
    relaxation::Relaxation,
};

pub(super) const LM_CUT: HeuristicComponent = HeuristicComponent {
    name: "lmcut",
    description: "The summed costs of disjunctive action landmarks",
    options: &[],
    is_admissible: true,
    build: |inputs| Ok(Box::new(LandmarkCut::new(inputs.relaxation()))),
};

pub(crate) struct LandmarkCut<'a> {
    relaxation: &'a Relaxation,
    /// The rules that add each fact.
    achievers: Lists,
    rules: Vec<Rule>,
    /// `rules` before any fact is reached.
    start: Vec<Rule>,
    h_max: Vec<Cost>,
    queue: Queue,
    /// The facts from which free rules lead to the goal, each by a dearest condition.
    zone: Vec<Fact>,
    in_zone: Vec<bool>,
    cut: Vec<u32>,
    in_cut: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Rule {
    missing: u32,
    /// What the cuts so far have left of its cost.
    cost: Cost,
    /// One of its dearest conditions.
    supporter: Fact,
}

/// The supporter of a rule that cannot be reached.
const NO_FACT: Fact = Fact::MAX;

impl<'a> LandmarkCut<'a> {
    pub(crate) fn new(relaxation: &'a Relaxation) -> Self {
        let start: Vec<_> = (relaxation
            .network
            .rules
            .conditions
            .iter()
            .zip(&relaxation.network.costs))
        .map(|(needs, &cost)| Rule { missing: needs.len() as u32, cost, supporter: NO_FACT })
        .collect();
        Self {
            relaxation,
            achievers: relaxation.network.rules.effects.inverted(relaxation.network.facts()),
            rules: start.clone(),
            h_max: vec![INFINITE; relaxation.network.facts()],
            queue: Queue::new(),
            zone: Vec::new(),
            in_zone: vec![false; relaxation.network.facts()],
            cut: Vec::new(),
            in_cut: vec![false; start.len()],
            start,
        }
    }

    fn compute_h_max(&mut self, state: &[Fact]) {
        self.rules.copy_from_slice(&self.start);
        self.h_max.fill(INFINITE);
        self.queue.clear();
        for &fact in state.iter().chain([&self.relaxation.truth]) {
            self.h_max[fact as usize] = 0;
            self.queue.push(0, fact);
        }
        while let Some((cost, fact)) = self.pop() {
            for &id in &self.relaxation.network.users[fact] {
                let rule = &mut self.rules[id as usize];
                rule.missing -= 1;
                if rule.missing == 0 {
                    rule.supporter = fact;
                    let cost = sum(cost, rule.cost);
                    self.offer(id, cost);
                }
            }
        }
    }

    /// Collects the rules that enter the goal zone from outside.
    fn find_cut(&mut self) {
        let conditions = &self.relaxation.network.rules.conditions;
        self.zone.push(self.relaxation.goal);
        let mut next = 0;
        while let Some(&fact) = self.zone.get(next) {
            next += 1;
            for &id in &self.achievers[fact] {
                let Rule { cost, supporter, .. } = self.rules[id as usize];
                if supporter == NO_FACT {
                    continue;
                }
                if cost > 0 {
                    if !std::mem::replace(&mut self.in_cut[id as usize], true) {
                        self.cut.push(id);
                    }
                } else if !conditions[id].iter().any(|&fact| self.in_zone[fact as usize]) {
                    let fact = self.narrowest_condition(id);
                    self.in_zone[fact as usize] = true;
                    self.zone.push(fact);
                }
            }
        }
        // The first rule of a plan to enter the zone needs nothing that is in it.
        self.cut.retain(|&id| {
            self.in_cut[id as usize] = false;
            !conditions[id].iter().any(|&fact| self.in_zone[fact as usize])
        });
        self.zone.drain(..).for_each(|fact| self.in_zone[fact as usize] = false);
    }

    /// Of a free rule's dearest conditions, the one that promises the smallest cut: it draws no more
    /// facts into the zone, and has few achievers. Small cuts leave costs for later rounds.
    fn narrowest_condition(&self, id: u32) -> Fact {
        let supporter = self.rules[id as usize].supporter;
        let is_free = |&id: &u32| {
            let rule = self.rules[id as usize];
            rule.cost == 0 && rule.supporter != NO_FACT
        };
        let mut best = (supporter, (true, usize::MAX));
        for &fact in &self.relaxation.network.rules.conditions[id] {
            if self.h_max[fact as usize] == self.h_max[supporter as usize] {
                let achievers = &self.achievers[fact];
                let could_win = (false, achievers.len()) < best.1;
                let breadth = (!could_win || achievers.iter().any(is_free), achievers.len());
                if breadth < best.1 {
                    best = (fact, breadth);
                }
            }
        }
        best.0
    }

    /// Takes `amount` from each rule of the cut, and passes the savings on.
    fn discount_cut(&mut self, amount: Cost) {
        self.queue.clear();
        while let Some(id) = self.cut.pop() {
            self.rules[id as usize].cost -= amount;
            self.resupport(id);
        }
        while let Some((_, fact)) = self.pop() {
            for &id in &self.relaxation.network.users[fact] {
                if self.rules[id as usize].supporter == fact {
                    self.resupport(id);
                }
            }
        }
    }

    #[inline]
    fn resupport(&mut self, id: u32) {
        let rule = &mut self.rules[id as usize];
        let mut dearest = self.h_max[rule.supporter as usize];
        for &fact in &self.relaxation.network.rules.conditions[id] {
            if self.h_max[fact as usize] > dearest {
                (rule.supporter, dearest) = (fact, self.h_max[fact as usize]);
            }
        }
        let cost = sum(dearest, rule.cost);
        self.offer(id, cost);
    }

    #[inline]
    fn offer(&mut self, rule: u32, cost: Cost) {
        for &effect in &self.relaxation.network.rules.effects[rule] {
            if cost < self.h_max[effect as usize] {
                self.h_max[effect as usize] = cost;
                self.queue.push(cost, effect);
            }
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<(Cost, Fact)> {
        std::iter::from_fn(|| self.queue.pop())
            .find(|&(cost, fact)| self.h_max[fact as usize] == cost)
    }
}

impl Heuristic for LandmarkCut<'_> {
    fn evaluate(&mut self, state: &[Fact]) -> Option<Cost> {
        self.compute_h_max(state);
        let mut total = 0;
        loop {
            match self.h_max[self.relaxation.goal as usize] {
                INFINITE => return None,
                0 => return Some(total),
                _ => self.find_cut(),
            }
            let amount = self.cut.iter().map(|&id| self.rules[id as usize].cost).min();
            let amount = amount.expect("a relaxed plan enters the goal zone");
            total = sum(total, amount);
            self.discount_cut(amount);
        }
    }

    fn is_helpful(&mut self, operator: Operator) -> bool {
        self.rules[operator as usize].cost == 0
    }

    fn bounds_successors(&self) -> bool {
        true
    }

    /// The landmarks that do not contain the operator are still landmarks after it.
    fn fall(&self, operator: Operator) -> Cost {
        self.start[operator as usize].cost - self.rules[operator as usize].cost
    }
}
