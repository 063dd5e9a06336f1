//! The `set.json` format, and other tools' files.

pub mod set;
pub mod suite;
