//! The heuristic that knows only that one more operator is needed.

use bdl_ground::{Cost, Fact, Operator, Task};

use super::{
    costs::Costs,
    heuristic::{Heuristic, HeuristicComponent},
};

pub(super) const BLIND: HeuristicComponent = HeuristicComponent {
    name: "blind",
    description: "The cost of the cheapest action, or 0 in a goal",
    options: &[],
    is_admissible: true,
    build: |inputs| Ok(Box::new(Blind::new(inputs.task, Costs::chosen(inputs.options)))),
};

struct Blind<'a> {
    task: &'a Task,
    cheapest: Option<Cost>,
}

impl<'a> Blind<'a> {
    fn new(task: &'a Task, costs: Costs) -> Self {
        let cheapest = task.costs.iter().map(|&cost| costs.of(cost)).min();
        Self { task, cheapest }
    }
}

impl Heuristic for Blind<'_> {
    fn evaluate(&mut self, state: &[Fact]) -> Option<Cost> {
        let is_goal = self.task.goal.iter().all(|&fact| self.task.holds(state, fact));
        if is_goal { Some(0) } else { self.cheapest }
    }

    fn is_helpful(&mut self, _: Operator) -> bool {
        true
    }
}
