//! The heuristics h-max, h-add and FF, which differ only in how they combine costs.

use bdl_ground::{Cost, Fact, Operator};

use super::{
    costs::{INFINITE, sum},
    heuristic::{Heuristic, HeuristicComponent},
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
        let start: Vec<_> = (relaxation.rules.conditions.iter().zip(&relaxation.costs))
            .map(|(conditions, &cost)| Progress { missing: conditions.len() as u32, cost })
            .collect();
        Self {
            relaxation,
            estimate,
            labels: vec![Label { cost: INFINITE, achiever: NO_RULE }; relaxation.facts()],
            progress: start.clone(),
            queue: Queue::new(),
            fired: vec![0; start.len()],
            plan: Vec::new(),
            in_plan: vec![false; start.len()],
            start,
            effort: 0,
        }
    }

    /// The facts that the relaxed plan has to achieve, some perhaps twice. Those of the relaxation's
    /// own are among them.
    pub(crate) fn subgoals(&mut self) -> impl Iterator<Item = Fact> {
        self.extract_plan();
        let needed = self.plan.iter().flat_map(|&rule| &self.relaxation.rules.conditions[rule]);
        needed.copied().filter(|&fact| self.labels[fact as usize].achiever != NO_RULE)
    }

    /// Labels facts in order of cost, until the goal rule fires.
    fn explore<const ADDITIVE: bool>(&mut self, state: &[Fact]) -> Option<Cost> {
        let Relaxation { rules, users, truth, goal, .. } = self.relaxation;
        let (labels, progress) = (&mut self.labels[..], &mut self.progress[..]);
        labels.fill(Label { cost: INFINITE, achiever: NO_RULE });
        progress.copy_from_slice(&self.start);
        self.effort += (labels.len() + progress.len()) as u64 / 8;
        self.queue.clear();
        for &fact in state.iter().chain([truth]) {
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
        self.plan.push(self.labels[self.relaxation.goal as usize].achiever);
        let mut next = 0;
        while let Some(&rule) = self.plan.get(next) {
            next += 1;
            for &fact in &self.relaxation.rules.conditions[rule] {
                let achiever = self.labels[fact as usize].achiever;
                if achiever != NO_RULE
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
        match self.estimate {
            Estimate::Max => self.explore::<false>(state),
            Estimate::Add => self.explore::<true>(state),
            Estimate::Ff => {
                self.explore::<true>(state)?;
                self.extract_plan();
                Some(
                    self.plan.iter().map(|&rule| self.relaxation.costs[rule as usize]).fold(0, sum),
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
