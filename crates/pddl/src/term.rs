//! Atoms, their arguments, and the variables that those may be.

use crate::{ObjectId, TypeId};

/// A predicate or function with arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    /// The number of the predicate or function.
    pub symbol: u32,
    /// Its arguments.
    pub terms: Vec<Term>,
}

impl Atom {
    /// The atom's arguments under a binding, which are written to `buffer`.
    #[inline]
    pub fn arguments<'a>(
        &self,
        binding: &[ObjectId],
        buffer: &'a mut Vec<ObjectId>,
    ) -> &'a [ObjectId] {
        buffer.clear();
        buffer.extend(self.terms.iter().map(|term| term.object(binding)));
        buffer
    }
}

/// An argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    /// The variable with this slot.
    Variable(u32),
    /// An object or constant.
    Object(ObjectId),
}

impl Term {
    /// The object that the term stands for under a binding.
    #[inline]
    pub fn object(self, binding: &[ObjectId]) -> ObjectId {
        match self {
            Self::Variable(slot) => binding[slot as usize],
            Self::Object(object) => object,
        }
    }
}

/// A parameter or quantified variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// Its name, with the question mark.
    pub name: Box<str>,
    /// Its place in a binding. Parameters come first.
    pub slot: u32,
    /// It ranges over the objects of any of these types. There are several only with `either`.
    pub types: Vec<TypeId>,
}
