//! The parameters of one task, and how they are read and written by name.

use std::{collections::BTreeSet, ops::Deref, sync::Arc};

use bdl_source::Span;

use crate::{Type, Value};

/// One value for each of a spec's [`Param`]s, in their order. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Parameters(pub(crate) Arc<[Value]>);

impl Deref for Parameters {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl FromIterator<Value> for Parameters {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

/// The declaration of something that the generator receives.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Whether it depends on a `linear` or a `grid`. If not, it keeps one of its
    /// [levels](crate::Spec::levels) through a sequence.
    pub grows: bool,
    /// Where its name is declared.
    pub span: Span,
    /// The attributes that it depends on, also through other names.
    pub(crate) attributes: BTreeSet<usize>,
}

/// A struct with a field for each param of a spec. The `spec!` macro writes it.
pub trait Typed: Sized {
    /// The domain's name.
    const NAME: &'static str;
    /// The name of the spec's file.
    const FILE: &'static str;
    /// The spec's text.
    const SPEC: &'static str;

    /// Succeeds for all parameters that pass [`Spec::require`](crate::Spec::require).
    fn from_parameters(parameters: &Parameters) -> Option<Self>;
}
