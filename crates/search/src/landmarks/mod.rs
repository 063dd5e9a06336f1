//! Landmarks: facts, or small sets of alternatives, that every plan makes true at some point.
//!
//! `labels` finds those of each fact, `graph` collects those of the goal, `reasonable` orders them,
//! and `count` says how many a path still has to achieve.

mod count;
mod graph;
mod labels;
mod reasonable;

pub(crate) use count::{LandmarkCount, Reached};
