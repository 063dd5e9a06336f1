//! Which parts of which sequences form a set.
//!
//! [`select`] states what a good set is, after Torralba, Seipp and Sievers, as a
//! [`program::Problem`]: plain data about ranges, costs, rules and conflicts. The solver of that
//! problem knows nothing about planning, so other definitions of a good set can use it too.

mod good_set;
pub mod program;

pub use good_set::{Miss, Selection, Sequence, Task, Unmet, Wish, Wishes, select};
