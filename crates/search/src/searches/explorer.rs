//! What the searches that expand single states have in common.

use bdl_ground::{Cost, Operator, Task};

use crate::{
    heuristics::{self, Heuristic, Inputs},
    options::{Options, Parameter, Values},
    pruning::{PRUNING, Pruning},
    search::{Ending, GO_ON, Statistics, Step},
    space::{SYMMETRIES, Space, Transitions},
};

pub(super) const HELPFUL: Parameter = Parameter {
    name: "helpful",
    values: Values::Switch,
    description: "Favour the actions that the heuristic finds helpful",
};

/// Runs a search on an explorer with the heuristic that the options name.
pub(super) fn explore(
    task: &Task,
    options: &Options,
    search: impl FnOnce(Explorer<'_>) -> Ending,
) -> Ending {
    let inputs = Inputs::new(task, options);
    let heuristic = heuristics::chosen(options).expect("the search has the option `heuristic`");
    match (heuristic.build)(&inputs) {
        Ok(heuristic) => search(Explorer::new(&Transitions::new(task), options, heuristic)),
        Err(feature) => Ending::Unsupported(feature),
    }
}

/// A state space and a heuristic, with a count of their use. It works on the current state.
pub(super) struct Explorer<'a, H: ?Sized = dyn Heuristic + 'a> {
    pub(super) space: Space<'a>,
    pub(super) heuristic: Box<H>,
    pub(super) statistics: Statistics,
    /// What `expand` found.
    pub(super) operators: Vec<Operator>,
    pruning: Vec<Box<dyn Pruning + 'a>>,
}

impl<'a, H: Heuristic + ?Sized> Explorer<'a, H> {
    pub(super) fn new(
        transitions: &'a Transitions<'a>,
        options: &Options,
        heuristic: Box<H>,
    ) -> Self {
        let chosen = PRUNING.iter().filter(|method| options.is_on(&method.switch));
        Self {
            space: Space::new(transitions, options.is_on(&SYMMETRIES)),
            heuristic,
            statistics: Statistics::default(),
            operators: Vec::new(),
            pruning: chosen.filter_map(|method| (method.build)(transitions.task)).collect(),
        }
    }

    #[inline]
    pub(super) fn evaluate(&mut self) -> Option<Cost> {
        let estimate = self.heuristic.evaluate(self.space.facts());
        self.statistics.record(estimate);
        estimate
    }

    /// Lists the applicable operators that are not pruned in `operators`.
    pub(super) fn expand(&mut self) {
        self.heuristic.improve(self.space.facts(), self.effort());
        self.space.applicable(&mut self.operators);
        for method in &mut self.pruning {
            method.prune(self.space.facts(), &mut self.operators);
        }
        self.statistics.expansions += 1;
        self.statistics.generated += self.operators.len() as u64;
    }

    /// Ends the search if the state is a goal.
    pub(super) fn check_goal(&self) -> Step {
        if self.space.is_goal() { Step::Break(Ending::Solved(self.space.path())) } else { GO_ON }
    }

    /// A stand-in for CPU time that is the same on every machine.
    pub(super) fn effort(&self) -> u64 {
        const PER_SUCCESSOR: u64 = 40;
        const PER_EXPANSION: u64 = 100;
        let Statistics { expansions, generated, .. } = self.statistics;
        let per_expansion = PER_EXPANSION + self.space.facts().len() as u64 / 2;
        let counted = self.heuristic.effort() + self.space.effort();
        counted + PER_SUCCESSOR * generated + per_expansion * expansions
    }
}
