//! Other encodings of a planning domain, learned from plans: macro-operators and outer
//! entanglements, as the portfolios PbP and ASAP use them.
//!
//! An [`Encoding`] holds names, and no formulas. Its macros are composed anew from the domain that
//! it is [applied](Encoding::apply) to, so it cannot go stale: whoever edits the domain or the
//! encoding gets either a [`Refusal`], or a task whose plans [map back](Restorer::restore) to
//! plans of the original at the same cost. This crate does no I/O; its caller runs the planners.

mod apply;
mod compose;
mod cost;
mod encoding;
mod entangle;
mod file;
mod learn;
mod misfit;
mod pattern;
mod reformulation;
mod restorer;
mod strips;

pub use apply::Refusal;
pub use encoding::{Anchor, Encoding, Entanglement, Macro};
pub use file::Encodings;
pub use learn::{Candidate, Example, Plans, Rejection, learn_entanglements, learn_macros};
pub use misfit::Misfit;
pub use pattern::Pattern;
pub use reformulation::Reformulation;
pub use restorer::Restorer;
pub use strips::unfit_for_macros;
