//! The `set.json` format, and other tools' files.

mod compressed;
pub mod results;
pub mod set;
pub mod suite;

pub use compressed::open;
