//! Checked `.bdl` specs and their sequences.
//!
//! A [`Spec`] offers a space of [`Attribute`]s. A [`Configuration`] picks a point in it, and
//! [`Spec::sequence`] unfolds that point into the [`Parameters`] of ever larger tasks. An optimiser
//! does so many thousands of times, so the checker settles every name and type beforehand, and what
//! is left to run is arithmetic on numbered slots. This crate does no I/O.
//!
//! ```
//! use bdl_source::Source;
//! use bdl_spec::{Configuration, Setting, Spec, Track};
//!
//! let text = "domain ferry\nparam cars = linear(base 2..10, slope 0.5..4)";
//! let spec = Spec::parse(&Source::new("ferry.bdl", text)).unwrap();
//! let configuration = Configuration(vec![Setting::Linear { base: 5, slope: 134 }]);
//! let tasks = spec.sequence(&configuration, Track::Optimal, 30).unwrap();
//! assert_eq!(spec.describe(&tasks[3]), "cars=9");
//! ```

mod check;
mod evaluate;
mod grid;
mod origin;
mod parameters;
mod real;
mod rules;
mod sample;
mod sequence;
mod space;
mod spec;
mod template;
#[cfg(test)]
mod tests;
mod track;
mod value;

pub use check::Formula;
pub use origin::{Call, Command, Origin, Output, Pool};
pub use parameters::{Param, Parameters, Typed};
pub use real::{ArithmeticError, NotANumber, Real};
pub use rules::Quota;
pub use sequence::Excluded;
pub use space::{Attribute, Configuration, Range, Setting, Slopes};
pub use spec::{ParameterError, Spec};
pub use track::{Track, UnknownTrack};
pub use value::{Type, Value};
