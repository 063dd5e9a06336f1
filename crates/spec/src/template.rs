//! Texts with holes: `"empty-{x}x{y}"`, and the words of a command.
//!
//! A spec is checked like a program, so a stray brace is an error. Planners' commands follow looser
//! rules, as they are pasted from a shell with its `${HOME}` and with JSON.

use bdl_source::{Diagnostic, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Piece<Hole> {
    Literal(String),
    Hole(Hole),
}

/// Splits `template` at each `{name}`, which `resolve` gets with its place. `{{` and `}}` stand for
/// braces. The template is all or part of the quoted text at `span` in `source`.
pub(crate) fn parse<Hole>(
    template: &str,
    source: &str,
    span: &Span,
    mut resolve: impl FnMut(&str, Span) -> Result<Hole, Diagnostic>,
) -> Result<Vec<Piece<Hole>>, Diagnostic> {
    // Quoting has moved the characters, so their place is found again by search.
    let place = |part: &str| match source[span.clone()].find(part) {
        Some(offset) => span.start + offset..span.start + offset + part.len(),
        None => span.clone(),
    };
    let mut pieces = Vec::new();
    let mut literal = String::new();
    let mut rest = template;
    while let Some(at) = rest.find(['{', '}']) {
        literal += &rest[..at];
        let (brace, after) = rest[at..].split_at(1);
        if let Some(after) = after.strip_prefix(brace) {
            literal += brace;
            rest = after;
        } else if let ("{", Some((name, after))) = (brace, after.split_once('}')) {
            if !literal.is_empty() {
                pieces.push(Piece::Literal(std::mem::take(&mut literal)));
            }
            pieces.push(Piece::Hole(resolve(name, place(&format!("{{{name}}}")))?));
            rest = after;
        } else {
            return Err(Diagnostic::new(place(&rest[at..]), format!("unmatched `{brace}`"))
                .hint(format!("write `{{name}}` for a value, or `{brace}{brace}` for a brace")));
        }
    }
    literal += rest;
    if !literal.is_empty() {
        pieces.push(Piece::Literal(literal));
    }
    Ok(pieces)
}
