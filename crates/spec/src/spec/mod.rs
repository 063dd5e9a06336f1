//! A checked spec. Each file here has one group of the things that it can do.

mod configurations;
mod names;
mod rescale;
mod tasks;

use bdl_source::{Source, Span};

pub use self::names::ParameterError;
use crate::{Attribute, Origin, Param, evaluate::Program, rules::Rules};

/// One domain: what its generator takes, how that may scale, and what must hold.
#[derive(Clone, Debug)]
pub struct Spec {
    pub(crate) source: Source,
    pub(crate) name: String,
    pub(crate) name_span: Span,
    pub(crate) origin: Origin,
    pub(crate) deterministic: bool,
    pub(crate) declarations: Vec<String>,
    pub(crate) params: Vec<Param>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) program: Program,
    pub(crate) rules: Rules,
    pub(crate) original: Option<Box<Original>>,
}

/// The spec that a generator was written for.
#[derive(Clone, Debug)]
pub(crate) struct Original {
    pub(crate) spec: Spec,
    /// For each of its params, the position in the user's spec.
    positions: Vec<usize>,
}

impl Spec {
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

    /// What the generator receives, in the order of the values in [`Parameters`](crate::Parameters).
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// Each `param`, `let` and `accelerate` as it is written.
    pub fn declarations(&self) -> &[String] {
        &self.declarations
    }

    /// The search space, in the order of the settings in a [`Configuration`](crate::Configuration).
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }
}
