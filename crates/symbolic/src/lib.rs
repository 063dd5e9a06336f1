//! Optimal planning by bidirectional uniform-cost search on sets of states, held as BDDs.
//!
//! The method is that of Torralba, Alcázar, Kissmann and Edelkamp, "Efficient symbolic search for
//! cost-optimal planning" (AIJ 2017), but all effort is counted in steps and none on the clock.
//!
//! `diagrams` and `relation` put a meter on the BDD library. `regrouping`, `order`, `encoding`,
//! `constraints` and `transitions` turn a task into an `encoded` one. A `side` searches in one
//! direction, `search` lets two of them meet, and `reordering` tries out what `sifting` proposes.

mod constraints;
mod diagrams;
mod encoded;
mod encoding;
mod order;
mod regrouping;
mod relation;
mod reordering;
mod search;
mod side;
mod sifting;
#[cfg(test)]
mod tests;
mod transitions;

pub use regrouping::regrouped;
pub use relation::Direction;
pub use search::{Search, TooLarge};
