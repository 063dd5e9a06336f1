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
mod rescale;
mod rules;
mod sample;
mod sequence;
mod space;
mod template;
#[cfg(test)]
mod tests;
mod track;
mod value;

use bdl_source::{Source, SourceError, Span};
pub use origin::{Call, Command, Origin, Output, Pool};
pub use parameters::{Param, ParameterError, Parameters, Typed};
pub use real::{ArithmeticError, NotANumber, Real};
pub use rules::Quota;
pub use sequence::Excluded;
pub use space::{Attribute, Configuration, Range, Setting, Slopes};
pub use track::{Track, UnknownTrack};
pub use value::{Type, Value};

use crate::{evaluate::Program, rescale::Original, rules::Rules};

/// One domain: what its generator takes, how that may scale, and what must hold.
#[derive(Clone, Debug)]
pub struct Spec {
    source: Source,
    name: String,
    name_span: Span,
    origin: Origin,
    deterministic: bool,
    params: Vec<Param>,
    attributes: Vec<Attribute>,
    program: Program,
    rules: Rules,
    original: Option<Box<Original>>,
}

impl Spec {
    /// Reads and checks a spec.
    pub fn parse(source: &Source) -> Result<Self, SourceError> {
        bdl_grammar::parse(&source.text)
            .and_then(|statements| check::spec(source, &statements))
            .map_err(|diagnostic| diagnostic.locate(source))
    }

    /// The text that the spec was read from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The domain's name: letters, digits, `_` and `-`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the domain's name stands.
    pub fn name_span(&self) -> Span {
        self.name_span.clone()
    }

    /// Where the tasks come from.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Whether the generator has no randomness, so that a set must not repeat parameters.
    pub fn is_deterministic(&self) -> bool {
        self.deterministic
    }

    /// What the generator receives, in the order of the values in [`Parameters`].
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// The search space, in the order of the settings in a [`Configuration`].
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }
}
