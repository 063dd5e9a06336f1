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
//!
//! For a numeric task, `instantiate` makes an atom of each inequality, and `compact` takes the place
//! of the stages after it.

pub mod bits;
mod budget;
mod compact;
mod encode;
mod error;
mod explore;
mod fluents;
mod groups;
pub mod h2;
mod instantiate;
mod invariant;
mod linear;
mod lists;
mod mutex;
mod numeric_task;
mod propositional;
mod prune;
mod schema;
mod task;

use bdl_pddl::{Domain, Problem};
pub use budget::Limits;
pub use error::GroundError;
use error::Result;
pub use fluents::Assignment;
pub use linear::{Inequality, Linear, TOLERANCE};
pub use lists::Lists;
pub use numeric_task::{NumericEffect, NumericTask, Test};
pub use task::{Cost, Fact, Operator, Rules, Task};

/// Grounds a classical task.
pub fn ground(domain: &Domain, problem: &Problem, limits: Limits) -> Result<Task> {
    if problem.is_numeric {
        return Err(GroundError::Unsupported("numeric fluents in a classical search"));
    }
    let program = schema::Program::new(domain);
    let (reached, mut task) = rules(&program, problem, limits)?;
    let guesses = invariant::guess_groups(&program, &reached);
    drop(reached);
    let groups = mutex::prove(&mut task, &guesses);
    let kept = prune::prune(&mut task)?;
    encode::encode(&task, &kept, &groups)
}

/// Grounds a numeric task whose expressions are linear.
pub fn ground_numeric(domain: &Domain, problem: &Problem, limits: Limits) -> Result<NumericTask> {
    if !domain.axioms.is_empty() {
        return Err(GroundError::Unsupported("derived predicates in numeric tasks"));
    }
    compact::compact(rules(&schema::Program::new(domain), problem, limits)?.1, problem)
}

fn rules(
    program: &schema::Program<'_>,
    problem: &Problem,
    limits: Limits,
) -> Result<(explore::Reached, propositional::Propositional)> {
    let mut budget = budget::Budget::new(limits);
    let reached = explore::explore(program, problem, &mut budget)?;
    let task = instantiate::instantiate(program, problem, &reached, &mut budget)?;
    Ok((reached, task))
}
