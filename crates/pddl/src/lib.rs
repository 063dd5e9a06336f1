//! Classical and numeric PDDL: reading, type-checking and writing tasks, and validating plans.
//!
//! Reading resolves every name to an index, so later stages never meet an undeclared name, a wrong
//! number of arguments or a span. The validator works on this lifted form and shares no code with
//! the grounder, so a fault in one cannot hide in the other.

mod facts;
mod fingerprint;
mod formula;
mod ids;
mod numeric;
mod plan;
mod read;
mod show;
mod table;
mod task;
mod term;
mod validate;
mod write;

pub use facts::Facts;
pub use formula::{Condition, Effect, round_cost};
pub use ids::{ObjectId, TypeId};
pub use numeric::{Arithmetic, Comparator, Expression, Metric, Update};
pub use plan::{Step, read_plan};
pub use read::{Header, MAX_BYTES, ReadError, is_beyond_reach, read_task};
pub use table::Table;
pub use task::{Action, Axiom, Domain, Object, Predicate, Problem, Type};
pub use term::{Atom, Term, Variable};
pub use validate::{Flaw, Verdict, validate};
pub use write::Omitted;
