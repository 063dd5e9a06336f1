//! What is known of a spec while it is checked. The files beside this one add to it.

use std::collections::BTreeSet;

use bdl_grammar::{Statement, StatementKind};
use bdl_source::Diagnostic;

use crate::{Attribute, Param, Type, evaluate::Program};

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

pub(super) struct Checker<'a> {
    pub(super) text: &'a str,
    /// Every name that the spec declares, also further down.
    pub(super) all_names: Vec<&'a str>,
    pub(super) symbols: Vec<Symbol<'a>>,
    pub(super) params: Vec<Param>,
    pub(super) attributes: Vec<Attribute>,
    pub(super) program: Program,
    /// Where the expression in hand stands, and the slots that it has named so far.
    pub(super) place: Place<'a>,
    pub(super) mentions: BTreeSet<usize>,
}

/// A `param` or a `let`.
pub(super) struct Symbol<'a> {
    pub(super) name: &'a str,
    pub(super) is_param: bool,
    pub(super) ty: Type,
    pub(super) slot: usize,
    /// The attributes that it depends on, also through other names.
    pub(super) attributes: BTreeSet<usize>,
}

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place<'a> {
    /// In the declaration of this name.
    Declaration(&'a str),
    Choice,
    Require,
    Restrict,
    Quota,
    Size,
    /// Outside a spec, where any name is a number.
    Formula,
}

impl<'a> Checker<'a> {
    pub(super) fn new(text: &'a str, statements: &[Statement<'a>]) -> Self {
        let mut all_names = Vec::new();
        let mut params = 0;
        for statement in statements {
            if let StatementKind::Declaration { is_param, names, .. } = &statement.kind {
                all_names.extend(names.iter().map(|name| name.text));
                params += if *is_param { names.len() } else { 0 };
            }
        }
        Self {
            text,
            all_names,
            symbols: Vec::new(),
            params: Vec::new(),
            attributes: Vec::new(),
            program: Program { slots: params, ..Program::default() },
            place: Place::Require,
            mentions: BTreeSet::new(),
        }
    }

    pub(super) fn enter(&mut self, place: Place<'a>) {
        self.place = place;
        self.mentions.clear();
    }

    pub(super) fn new_slots(&mut self, count: usize) -> usize {
        self.program.slots += count;
        self.program.slots - count
    }
}
