//! Grounding: from a PDDL task to variables, facts and operators in flat arrays.
//!
//! The stages, a module each, run in this order:
//!
//! 1. `schema` rewrites actions, conditional effects and axioms as conjunctive rules.
//! 2. `explore` joins them to find the instances that are reachable if nothing is ever deleted.
//! 3. `instantiate` turns each instance into a propositional rule.
//! 4. `invariant` guesses groups of atoms that exclude each other, and `mutex` proves them.
//! 5. `prune` drops what is unreachable or of no use for the goal.
//! 6. `encode` makes a variable of each group.
//!
//! Every stage keeps a cheapest plan, if there is a plan. [`h2`] prunes a ground task further.

pub mod bits;
mod budget;
mod encode;
mod error;
mod explore;
mod groups;
pub mod h2;
mod instantiate;
mod invariant;
mod lists;
mod mutex;
mod propositional;
mod prune;
mod schema;
mod task;

use bdl_pddl::{Domain, Problem};
pub use budget::Limits;
pub use error::GroundError;
use error::Result;
pub use lists::Lists;
pub use task::{Cost, Fact, Operator, Rules, Task};

/// Grounds a task.
pub fn ground(domain: &Domain, problem: &Problem, limits: Limits) -> Result<Task> {
    let mut budget = budget::Budget::new(limits);
    let program = schema::Program::new(domain);
    let reached = explore::explore(&program, problem, &mut budget)?;
    let mut task = instantiate::instantiate(&program, problem, &reached, &mut budget)?;
    let guesses = invariant::guess_groups(&program, &reached);
    drop(reached);
    let groups = mutex::prove(&mut task, &guesses);
    let kept = prune::prune(&mut task)?;
    encode::encode(&task, &kept, &groups)
}
