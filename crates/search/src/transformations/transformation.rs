//! What a transformation of the task provides.

use bdl_ground::Task;

use crate::{options::Parameter, search::Ending};

/// A switch of every search. It is off by default, and keeps the cost of a cheapest plan.
pub(crate) struct Transformation {
    pub(crate) switch: Parameter,
    /// Has the changed task solved by the given function, and turns its plan into one of the task.
    pub(crate) solve: fn(&Task, Solver) -> Ending,
}

type Solver<'a> = &'a mut dyn FnMut(&Task) -> Ending;
