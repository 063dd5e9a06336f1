//! A set that is chosen from existing tasks.
//!
//! There are no seeds to keep apart, so the planners are measured on the very tasks that may be
//! chosen, and the set depends on them. Its notes say so.

mod designer;
mod sequences;

pub use designer::PoolDesigner;
pub use sequences::PoolEntry;
