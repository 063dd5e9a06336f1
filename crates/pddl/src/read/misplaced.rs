//! Naming the cause when what stands in the place of a predicate is none.

use super::{Expr, List, ReadError};
use crate::Domain;

/// Where an atom is expected.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Condition,
    Effect,
    /// Within `not`, in an effect.
    Deletion,
    Init,
}

const CONNECTIVES: [&str; 8] = ["and", "or", "not", "imply", "exists", "forall", "when", "="];

const UPDATES: [&str; 5] = ["increase", "decrease", "assign", "scale-up", "scale-down"];

const TRAJECTORY_OPERATORS: [&str; 7] = [
    "always",
    "sometime",
    "within",
    "at-most-once",
    "sometime-after",
    "sometime-before",
    "always-within",
];

/// The error for a list whose head is no predicate of the domain.
pub(super) fn no_predicate(
    domain: &Domain,
    place: Place,
    head: Expr<'_>,
    arguments: List<'_>,
) -> ReadError {
    let word = head.text();
    let is_nested = { arguments }.any(Expr::is_list);
    let misplaced = |message: &str, hint: &str| head.error(message).hint(hint).into();
    match place {
        _ if head.is_list() => {
            let error = head.mismatch("a predicate");
            error.hint("is an `and` missing, or a pair of parentheses too many?").into()
        }
        Place::Init if is_nested && matches!(word, "unknown" | "oneof") => {
            ReadError::unsupported(head, "uncertain initial states")
        }
        Place::Init if CONNECTIVES.contains(&word) => misplaced(
            &format!("`:init` takes no `{word}`"),
            "list each fact that is true on its own, as in `(:init (at a x) (at b y))`",
        ),
        Place::Deletion if CONNECTIVES.contains(&word) => misplaced(
            &format!("in an effect, `not` takes one atom and no `{word}`"),
            "give each atom that is deleted its own `(not ...)`",
        ),
        Place::Condition if word == "when" || UPDATES.contains(&word) && is_nested => misplaced(
            &format!("`{word}` is an effect, and cannot be part of a condition"),
            "move it to `:effect`; for a condition that depends on another, use `imply`",
        ),
        _ if is_nested && TRAJECTORY_OPERATORS.contains(&word) => {
            ReadError::unsupported(head, "trajectory constraints")
        }
        _ if is_nested && is_timed(word, arguments) => {
            ReadError::unsupported(head, "timed conditions and effects")
        }
        _ if is_nested => {
            let error = head.error(format!("unknown keyword `{word}`"));
            let error = error.label("a predicate would have no list among its arguments");
            error.suggest(word, CONNECTIVES.into_iter().chain(UPDATES)).into()
        }
        _ if domain.functions.find(word).is_some() => misplaced(
            &format!("`{word}` is a function, not a predicate"),
            &format!("it gets its value in `:init`, as in `(= ({word} ...) 3)`"),
        ),
        _ if domain.types.find(word).is_some() => misplaced(
            &format!("`{word}` is a type, not a predicate"),
            &format!("give the type where a name is declared, as in `x - {word}`"),
        ),
        _ => {
            let error = head.error(format!("unknown predicate `{word}`")).label("not declared");
            error.suggest(word, domain.predicates.names()).into()
        }
    }
}

/// `(at start ...)`, `(at end ...)` and `(over all ...)`.
pub(super) fn is_timed(word: &str, arguments: List<'_>) -> bool {
    let first = arguments.peek().map(Expr::text);
    matches!((word, first), ("at", Some("start" | "end")) | ("over", Some("all")))
}
