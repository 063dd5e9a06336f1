//! What a heuristic provides.

use std::cell::OnceCell;

use bdl_ground::{Cost, Fact, Operator, Task};

use super::{
    costs::{Costs, INFINITE},
    relaxation::Relaxation,
};
use crate::options::{Defaults, Options};

/// A value of the option `heuristic`.
pub(crate) struct HeuristicComponent {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    /// What a search takes beside its own options when it uses this heuristic.
    pub(crate) options: Defaults,
    pub(crate) is_admissible: bool,
    pub(crate) build: for<'a> fn(&'a Inputs<'a>) -> Built<'a>,
}

/// A heuristic, or the feature of the task that it cannot take, named in the plural.
pub(crate) type Built<'a> = Result<Box<dyn Heuristic + 'a>, &'static str>;

/// What the heuristics of one planner are built from.
pub(crate) struct Inputs<'a> {
    pub(crate) task: &'a Task,
    pub(crate) options: &'a Options,
    relaxation: OnceCell<Relaxation>,
}

impl<'a> Inputs<'a> {
    pub(crate) fn new(task: &'a Task, options: &'a Options) -> Self {
        Self { task, options, relaxation: OnceCell::new() }
    }

    pub(crate) fn relaxation(&self) -> &Relaxation {
        self.relaxation.get_or_init(|| Relaxation::new(self.task, Costs::chosen(self.options)))
    }
}

/// Methods other than `evaluate` speak of the state that was evaluated last.
pub(crate) trait Heuristic {
    /// The estimate for a state, or `None` if no plan starts there.
    fn evaluate(&mut self, state: &[Fact]) -> Option<Cost>;

    /// Whether an applicable operator looks like a step towards the goal.
    fn is_helpful(&mut self, operator: Operator) -> bool;

    /// Whether `fall` knows enough to stand in for an evaluation.
    fn bounds_successors(&self) -> bool {
        false
    }

    /// By how much the estimate must be lowered to stay admissible after an operator.
    fn fall(&self, _operator: Operator) -> Cost {
        INFINITE
    }

    /// Tells of a state that is being expanded, and of the search's effort so far.
    fn improve(&mut self, _state: &[Fact], _effort: u64) {}

    /// Whether `improve` may raise estimates.
    fn improves(&self) -> bool {
        false
    }

    /// The effort of all evaluations so far, in steps of an inner loop, if it is counted.
    fn effort(&self) -> u64 {
        0
    }
}
