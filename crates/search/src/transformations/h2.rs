//! Pruning the task with h² mutexes, which [`bdl_ground::h2`] finds.

use bdl_ground::{Task, h2};

use super::transformation::Transformation;
use crate::{
    options::{Parameter, Values},
    search::Ending,
};

pub(super) const H2: Transformation = Transformation {
    switch: Parameter {
        name: "h2",
        values: Values::Switch,
        description: "Whether to remove the operators and facts that h² mutexes, found forwards and \
                      backwards, show to be in no plan",
    },
    solve,
};

fn solve(task: &Task, search: &mut dyn FnMut(&Task) -> Ending) -> Ending {
    let Some(pruned) = h2::prune(task) else { return Ending::Unsolvable };
    let mut ending = search(&pruned.task);
    if let Ending::Solved(plan) = &mut ending {
        plan.iter_mut().for_each(|step| *step = pruned.original_operators[*step as usize]);
    }
    ending
}
