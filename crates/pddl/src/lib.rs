//! Classical PDDL: reading, type-checking and writing tasks, and validating plans.
//!
//! Reading resolves every name to an index, so later stages never meet an undeclared name, a wrong
//! number of arguments or a span. The validator works on this lifted form and shares no code with
//! the grounder, so a fault in one cannot hide in the other.

mod facts;
mod fingerprint;
mod formula;
mod ids;
mod plan;
mod read;
mod show;
mod table;
mod task;
mod validate;
mod write;

pub use facts::Facts;
pub use formula::{Amount, Atom, Condition, Effect, Term, Variable, round_cost};
pub use ids::{ObjectId, TypeId};
pub use plan::{Step, read_plan};
pub use read::{Header, MAX_BYTES, ReadError, read_task};
pub use table::Table;
pub use task::{Action, Axiom, Domain, Object, Predicate, Problem, Type};
pub use validate::{Flaw, Verdict, validate};
