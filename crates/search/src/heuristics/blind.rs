//! The heuristic that knows only that one more operator is needed.

use bdl_ground::{Cost, Fact, Operator, Task};

use super::Heuristic;
use crate::{planner::Costs, space::holds};

pub(crate) struct Blind<'a> {
    task: &'a Task,
    cheapest: Option<Cost>,
}

impl<'a> Blind<'a> {
    pub(crate) fn new(task: &'a Task, costs: Costs) -> Self {
        let cheapest = task.costs.iter().map(|&cost| costs.of(cost)).min();
        Self { task, cheapest }
    }
}

impl Heuristic for Blind<'_> {
    fn evaluate(&mut self, state: &[Fact]) -> Option<Cost> {
        let is_goal = self.task.goal.iter().all(|&fact| holds(self.task, state, fact));
        if is_goal { Some(0) } else { self.cheapest }
    }

    fn is_helpful(&mut self, _: Operator) -> bool {
        true
    }
}
