//! The heuristics h-max, h-add and FF, which differ only in how they combine costs.

use bdl_ground::{Cost, Fact, Operator};

use rand::{Rng, seq::SliceRandom};

use super::{
    costs::{INFINITE, sum},
    factoring::Factored,
    heuristic::{Heuristic, HeuristicComponent},
    network::Network,
    queue::Queue,
    relaxation::Relaxation,
};

pub(super) const H_MAX: HeuristicComponent = HeuristicComponent {
    name: "hmax",
    description: "The cost of the dearest goal if nothing is ever deleted",
    options: &[],
    is_admissible: true,
    build: |inputs| Ok(Box::new(RelaxedPlan::new(inputs.relaxation(), Estimate::Max))),
};

pub(super) const H_ADD: HeuristicComponent = HeuristicComponent {
    name: "hadd",
    description: "The summed costs of the goals if nothing is ever deleted",
    options: &[],
    is_admissible: false,
    build: |inputs| Ok(Box::new(RelaxedPlan::new(inputs.relaxation(), Estimate::Add))),
};

pub(super) const FF: HeuristicComponent = HeuristicComponent {
    name: "ff",
    description: "The cost of a plan that would work if nothing were ever deleted",
    options: &[],
    is_admissible: false,
    build: |inputs| Ok(Box::new(RelaxedPlan::new(inputs.relaxation(), Estimate::Ff))),
};

/// Factoring takes about as long as this many evaluations, so a short search is better off without.
const EVALUATIONS_BEFORE_FACTORING: u64 = 30;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Estimate {
    /// A set of facts costs as much as its dearest.
    Max,
    /// A set of facts costs the sum of their costs.
    Add,
    /// The cost of the relaxed plan that the cheapest achievers under `Add` form.
    Ff,
}

pub(crate) struct RelaxedPlan<'a> {
    relaxation: &'a Relaxation,
    /// What stands in for the relaxation's network, once enough evaluations have paid for it.
    factored: Option<&'a Factored>,
    estimate: Estimate,
    labels: Vec<Label>,
    progress: Vec<Progress>,
    /// `progress` before any fact is reached.
    start: Vec<Progress>,
    queue: Queue,
    fired: Vec<u32>,
    /// The rules of the relaxed plan. Empty until it is asked for.
    plan: Vec<u32>,
    in_plan: Vec<bool>,
    /// The order in which the variables' facts enter the queue.
    order: Vec<u32>,
    evaluations: u64,
    effort: u64,
}

/// The cheapest way to a fact.
#[derive(Clone, Copy)]
struct Label {
    cost: Cost,
    achiever: u32,
}

/// The achiever of the facts that hold in the state.
const NO_RULE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Progress {
    missing: u32,
    /// The rule's own cost and what its conditions have added so far.
    cost: Cost,
}

impl<'a> RelaxedPlan<'a> {
    pub(crate) fn new(relaxation: &'a Relaxation, estimate: Estimate) -> Self {
        let mut heuristic = Self {
            relaxation,
            factored: None,
            estimate,
            labels: Vec::new(),
            progress: Vec::new(),
            start: Vec::new(),
            queue: Queue::new(),
            fired: Vec::new(),
            plan: Vec::new(),
            in_plan: vec![false; relaxation.network.rules.len()],
            order: (0..relaxation.variable_of.last().map_or(0, |last| last + 1)).collect(),
            evaluations: 0,
            effort: 0,
        };
        heuristic.make_room();
        heuristic
    }

    /// Breaks ties between achievers in another way from now on.
    pub(crate) fn shuffle(&mut self, random: &mut impl Rng) {
        self.order.shuffle(random);
    }

    fn network(&self) -> &'a Network {
        self.factored.map_or(&self.relaxation.network, |factored| &factored.network)
    }

    /// Fits the buffers to the network.
    fn make_room(&mut self) {
        let network = self.network();
        self.start = (network.rules.conditions.iter().zip(&network.costs))
            .map(|(conditions, &cost)| Progress { missing: conditions.len() as u32, cost })
            .collect();
        self.progress = self.start.clone();
        self.fired = vec![0; self.start.len()];
        self.labels = vec![Label { cost: INFINITE, achiever: NO_RULE }; network.facts()];
    }

    /// The rule of the relaxation that is the cheapest way to a fact, unless that holds already.
    fn achiever(&self, fact: Fact) -> Option<u32> {
        let achiever = |fact: Fact| self.labels[fact as usize].achiever;
        let rule = Some(achiever(fact)).filter(|&rule| rule != NO_RULE)?;
        Some(self.factored.map_or(rule, |factored| factored.original_achiever(fact, achiever)))
    }

    /// The facts that the relaxed plan has to achieve, some perhaps twice. Those of the relaxation's
    /// own are among them.
    pub(crate) fn subgoals(&mut self) -> impl Iterator<Item = Fact> {
        self.extract_plan();
        let needed =
            self.plan.iter().flat_map(|&rule| &self.relaxation.network.rules.conditions[rule]);
        needed.copied().filter(|&fact| self.labels[fact as usize].achiever != NO_RULE)
    }

    /// Labels facts in order of cost, until the goal rule fires.
    fn explore<const ADDITIVE: bool>(&mut self, state: &[Fact]) -> Option<Cost> {
        let Relaxation { truth, goal, .. } = self.relaxation;
        let Network { rules, users, .. } = self.network();
        let (labels, progress) = (&mut self.labels[..], &mut self.progress[..]);
        labels.fill(Label { cost: INFINITE, achiever: NO_RULE });
        progress.copy_from_slice(&self.start);
        self.effort += (labels.len() + progress.len()) as u64 / 8;
        self.queue.clear();
        for fact in self.order.iter().map(|&variable| state[variable as usize]).chain([*truth]) {
            labels[fact as usize].cost = 0;
            self.queue.push(0, fact);
        }
        while labels[*goal as usize].cost == INFINITE {
            let (cost, fact) = self.queue.pop()?;
            if labels[fact as usize].cost < cost {
                continue;
            }
            self.effort += users[fact].len() as u64 + 4;
            let fired = select(&users[fact], &mut self.fired, |rule| {
                let progress = &mut progress[rule as usize];
                progress.missing -= 1;
                if ADDITIVE {
                    progress.cost = progress.cost.saturating_add(cost);
                }
                progress.missing == 0
            });
            for &rule in fired {
                // The condition that comes last is the dearest.
                let cost = sum(progress[rule as usize].cost, if ADDITIVE { 0 } else { cost });
                for &effect in &rules.effects[rule] {
                    if cost < labels[effect as usize].cost {
                        labels[effect as usize] = Label { cost, achiever: rule };
                        self.queue.push(cost, effect);
                    }
                }
            }
        }
        Some(labels[*goal as usize].cost)
    }

    fn extract_plan(&mut self) {
        if !self.plan.is_empty() {
            return;
        }
        self.plan.extend(self.achiever(self.relaxation.goal));
        let mut next = 0;
        while let Some(&rule) = self.plan.get(next) {
            next += 1;
            for &fact in &self.relaxation.network.rules.conditions[rule] {
                if let Some(achiever) = self.achiever(fact)
                    && !std::mem::replace(&mut self.in_plan[achiever as usize], true)
                {
                    self.plan.push(achiever);
                }
            }
        }
    }
}

impl Heuristic for RelaxedPlan<'_> {
    fn evaluate(&mut self, state: &[Fact]) -> Option<Cost> {
        self.plan.drain(..).for_each(|rule| self.in_plan[rule as usize] = false);
        self.evaluations += 1;
        if self.evaluations == EVALUATIONS_BEFORE_FACTORING {
            self.factored = self.relaxation.factored();
            self.make_room();
        }
        match self.estimate {
            Estimate::Max => self.explore::<false>(state),
            Estimate::Add => self.explore::<true>(state),
            Estimate::Ff => {
                self.explore::<true>(state)?;
                self.extract_plan();
                Some(
                    self.plan
                        .iter()
                        .map(|&rule| self.relaxation.network.costs[rule as usize])
                        .fold(0, sum),
                )
            }
        }
    }

    fn is_helpful(&mut self, operator: Operator) -> bool {
        self.extract_plan();
        self.in_plan[operator as usize]
    }

    fn effort(&self) -> u64 {
        self.effort
    }
}

/// The rules that pass a test, gathered in `buffer`. Which do is too erratic for the processor to
/// predict, so this does without a branch.
#[inline]
fn select<'a>(
    rules: &[u32],
    buffer: &'a mut [u32],
    mut test: impl FnMut(u32) -> bool,
) -> &'a [u32] {
    let mut count = 0;
    for &rule in rules {
        buffer[count] = rule;
        count += usize::from(test(rule));
    }
    &buffer[..count]
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::{
        heuristics::costs::Costs,
        random_task::{random_state, random_task},
    };

    #[test]
    fn factoring_keeps_costs_and_gives_plans_of_the_original_rules() {
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        let mut checked = 0;
        for _ in 0..300 {
            let relaxation = Relaxation::new(&random_task(random), Costs::Real);
            for estimate in [Estimate::Max, Estimate::Add] {
                let [mut plain, mut factored] =
                    [(); 2].map(|()| RelaxedPlan::new(&relaxation, estimate));
                factored.evaluations = EVALUATIONS_BEFORE_FACTORING - 1;
                for state in (0..10).map(|_| random_state(random)) {
                    let cost = factored.evaluate(&state);
                    assert_eq!(cost, plain.evaluate(&state));
                    if cost.is_some() && factored.factored.is_some() {
                        factored.extract_plan();
                        assert!(reaches_goal(&relaxation, &factored.plan, state));
                        checked += 1;
                    }
                }
            }
        }
        assert!(checked > 1000, "only {checked} plans came from factored rules");
    }

    fn reaches_goal(relaxation: &Relaxation, plan: &[u32], mut facts: Vec<Fact>) -> bool {
        let rules = &relaxation.network.rules;
        facts.push(relaxation.truth);
        for &rule in plan.iter().cycle().take(plan.len().pow(2)) {
            if rules.conditions[rule].iter().all(|fact| facts.contains(fact)) {
                facts.extend(&rules.effects[rule]);
            }
        }
        facts.contains(&relaxation.goal)
    }
}
