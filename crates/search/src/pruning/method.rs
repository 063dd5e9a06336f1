//! What a pruning method provides.

use bdl_ground::{Fact, Operator, Task};

use crate::options::Parameter;

/// A switch of every search that expands single states. It is off by default.
pub(crate) struct PruningComponent {
    pub(crate) switch: Parameter,
    /// Gives `None` for a task on which the method is unsound, or can prune nothing.
    pub(crate) build: for<'a> fn(&'a Task) -> Option<Box<dyn Pruning + 'a>>,
}

pub(crate) trait Pruning {
    /// Removes some of a state's applicable operators, but keeps one that starts a cheapest plan.
    fn prune(&mut self, state: &[Fact], operators: &mut Vec<Operator>);
}
