//! Saturated cost partitioning over abstractions that grow with the search.

use bdl_abstraction::OnlineScp;
use bdl_ground::{Cost, Fact, Operator};

use super::{
    costs::Costs,
    heuristic::{Heuristic, HeuristicComponent},
};

pub(super) const SCP: HeuristicComponent = HeuristicComponent {
    name: "scp",
    description: "Saturated cost partitioning over pattern databases and Cartesian abstractions",
    options: &[],
    is_admissible: true,
    build: |inputs| {
        let (task, costs) = (inputs.task, Costs::chosen(inputs.options));
        Ok(Box::new(OnlineScp::new(task, task.costs.iter().map(|&cost| costs.of(cost)))))
    },
};

impl Heuristic for OnlineScp<'_> {
    fn evaluate(&mut self, state: &[Fact]) -> Option<Cost> {
        self.estimate(state)
    }

    fn is_helpful(&mut self, _: Operator) -> bool {
        true
    }

    fn improve(&mut self, state: &[Fact], effort: u64) {
        self.refine(state, effort);
    }

    fn improves(&self) -> bool {
        true
    }

    fn effort(&self) -> u64 {
        self.steps()
    }
}
