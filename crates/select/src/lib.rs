//! Which parts of which sequences form a set.
//!
//! A [`program::Problem`] is plain data about ranges, costs, rules and conflicts. Its solver knows
//! nothing about planning, so every definition of a good set can use it.

pub mod program;
