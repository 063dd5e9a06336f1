//! `bdl domains`, `bdl check` and `bdl generate`.

mod built_in;
mod outside;
mod pools;

/// A domain in which a task is a list of lamps to switch on.
const LAMPS: &str = "(define (domain lamps) (:predicates (on ?lamp))
  (:action switch :parameters (?lamp) :effect (on ?lamp)))";
