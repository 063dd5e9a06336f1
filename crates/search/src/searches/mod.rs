//! The searches. Each advances a step at a time, so that it can be stopped or share its turn.

mod astar;
mod climbing;
mod greedy;
mod novelty;
mod open_list;
mod width;

use std::{cell::OnceCell, ops::ControlFlow};

use bdl_ground::{Cost, Operator, Task};

use crate::{
    Ending, Planner, Statistics,
    heuristics::{Blind, Estimate, Heuristic, LandmarkCut, Relaxation, RelaxedPlan},
    planner::{HeuristicKind, Options, SearchKind},
    space::{Space, Transitions},
};

type Step = ControlFlow<Ending>;

const GO_ON: Step = Step::Continue(());

pub(crate) trait Search {
    /// Expands at most one state.
    fn step(&mut self) -> Step;

    fn statistics(&self) -> Statistics;
}

pub(crate) fn start<'a>(planner: &Planner, shared: &'a Shared<'a>) -> Box<dyn Search + 'a> {
    let options = planner.options;
    let explorer = || Explorer::new(shared, options);
    match planner.search {
        SearchKind::AStar => Box::new(astar::AStar::new(explorer())),
        SearchKind::EagerGreedy => Box::new(greedy::Eager::new(explorer(), options.helpful)),
        SearchKind::LazyGreedy => Box::new(greedy::Lazy::new(explorer(), options.helpful)),
        SearchKind::HillClimbing => Box::new(climbing::Plain::new(explorer(), options)),
        SearchKind::EnforcedHillClimbing => {
            Box::new(climbing::Enforced::new(explorer(), options.helpful))
        }
        SearchKind::Width => {
            let guide = RelaxedPlan::new(shared.relaxation(options), Estimate::Ff);
            let partner = options.greedy.then(|| greedy::Lazy::new(explorer(), true));
            Box::new(width::Width::new(Explorer::with(shared, Box::new(guide)), partner))
        }
    }
}

/// What is compiled from the task once, for all parts of a planner.
pub(crate) struct Shared<'a> {
    transitions: Transitions<'a>,
    relaxation: OnceCell<Relaxation>,
}

impl<'a> Shared<'a> {
    pub(crate) fn new(task: &'a Task) -> Self {
        Self { transitions: Transitions::new(task), relaxation: OnceCell::new() }
    }

    fn relaxation(&self, options: Options) -> &Relaxation {
        self.relaxation.get_or_init(|| Relaxation::new(self.transitions.task, options.costs))
    }
}

/// A state space and a heuristic, with a count of their use. It works on the current state.
struct Explorer<'a, H: ?Sized = dyn Heuristic + 'a> {
    space: Space<'a>,
    heuristic: Box<H>,
    statistics: Statistics,
    /// What `expand` found.
    operators: Vec<Operator>,
}

impl<'a> Explorer<'a> {
    fn new(shared: &'a Shared<'a>, options: Options) -> Self {
        let relaxed = |estimate| Box::new(RelaxedPlan::new(shared.relaxation(options), estimate));
        let heuristic: Box<dyn Heuristic> = match options.heuristic {
            HeuristicKind::Blind => Box::new(Blind::new(shared.transitions.task, options.costs)),
            HeuristicKind::LandmarkCut => Box::new(LandmarkCut::new(shared.relaxation(options))),
            HeuristicKind::Max => relaxed(Estimate::Max),
            HeuristicKind::Add => relaxed(Estimate::Add),
            HeuristicKind::Ff => relaxed(Estimate::Ff),
        };
        Self::with(shared, heuristic)
    }
}

impl<'a, H: Heuristic + ?Sized> Explorer<'a, H> {
    fn with(shared: &'a Shared<'a>, heuristic: Box<H>) -> Self {
        let space = Space::new(&shared.transitions);
        Self { space, heuristic, statistics: Statistics::default(), operators: Vec::new() }
    }

    #[inline]
    fn evaluate(&mut self) -> Option<Cost> {
        let estimate = self.heuristic.evaluate(self.space.facts());
        let statistics = &mut self.statistics;
        if statistics.evaluations == 0 {
            statistics.initial_estimate = estimate;
        }
        statistics.evaluations += 1;
        match estimate {
            None => statistics.dead_ends += 1,
            Some(new) => {
                statistics.best_estimate = Some(statistics.best_estimate.unwrap_or(new).min(new));
            }
        }
        estimate
    }

    /// Lists the applicable operators in `operators`.
    fn expand(&mut self) {
        self.space.applicable(&mut self.operators);
        self.statistics.expansions += 1;
        self.statistics.generated += self.operators.len() as u64;
    }

    /// Ends the search if the state is a goal.
    fn check_goal(&self) -> Step {
        if self.space.is_goal() { Step::Break(Ending::Solved(self.space.path())) } else { GO_ON }
    }

    /// A stand-in for CPU time that is the same on every machine.
    fn effort(&self) -> u64 {
        const PER_SUCCESSOR: u64 = 40;
        const PER_EXPANSION: u64 = 100;
        let Statistics { expansions, generated, .. } = self.statistics;
        let per_expansion = PER_EXPANSION + self.space.facts().len() as u64 / 2;
        self.heuristic.effort() + PER_SUCCESSOR * generated + per_expansion * expansions
    }
}
