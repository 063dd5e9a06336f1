//! Numbers as they are written.

use bdl_grammar::Token;
use bdl_source::Diagnostic;

use super::Result;
use crate::{Real, Type};

/// The value of a number token, and its type: a point makes it a real.
pub(super) fn literal(token: Token<'_>) -> Result<(Real, Type)> {
    let ty = if token.text.contains('.') { Type::Real } else { Type::Int };
    let too_long = |_| Diagnostic::new(token.span(), "a number may have at most 18 digits");
    Ok((token.text.parse().map_err(too_long)?, ty))
}

pub(super) fn whole(token: Token<'_>, what: &str, least: i64, most: i64) -> Result<i64> {
    let message = match literal(token)?.0.to_int() {
        None => format!("{what} must be a whole number"),
        Some(number) if number < least => format!("{what} must be at least {least}"),
        Some(number) if number > most => format!("{what} must be at most {most}"),
        Some(number) => return Ok(number),
    };
    Err(Diagnostic::new(token.span(), message))
}
