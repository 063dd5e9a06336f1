//! The `set.json` format, and other tools' files.

pub mod autoscale;
mod compressed;
pub mod results;
pub mod set;
pub mod suite;

pub use compressed::open;
