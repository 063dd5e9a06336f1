//! One error at one place in a text, rendered as rustc would.

use std::{fmt, ops::Range};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::Source;

/// A range of bytes in a [`Source`].
pub type Span = Range<usize>;

/// What is wrong, where, and what to try.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The underlined text.
    pub span: Span,
    /// The headline: lower case, no full stop.
    pub message: String,
    /// A few words beside the underline.
    pub label: Option<String>,
    /// Each is shown on a `help:` line.
    pub hints: Vec<String>,
}

impl Diagnostic {
    /// A diagnostic without label or hints.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), label: None, hints: Vec::new() }
    }

    /// Sets the words beside the underline.
    #[must_use]
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Adds a `help:` line.
    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Asks "did you mean ...?" if one of the `known` names is close to `name`.
    #[must_use]
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(name, known) {
            Some(meant) => self.hint(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    /// Turns this into an error that no longer needs its source.
    pub fn locate(&self, source: &Source) -> SourceError {
        SourceError(self.render(Level::ERROR.no_name(), source))
    }

    /// The text of this diagnostic as a warning, which begins with `warning: `.
    pub fn warning(&self, source: &Source) -> String {
        self.render(Level::WARNING, source)
    }

    fn render(&self, level: Level<'_>, source: &Source) -> String {
        let text = &source.text;
        let start = text.floor_char_boundary(self.span.start);
        let end = text.ceil_char_boundary(self.span.end).max(start);
        let underline = AnnotationKind::Primary.span(start..end).label(self.label.as_deref());
        let unseen = text[start..].chars().next().filter(|&it| is_invisible(it)).map(|it| {
            format!("there is an invisible character here (U+{:04X}); type it again", u32::from(it))
        });
        let hints = self.hints.iter().chain(unseen.as_ref().filter(|_| self.hints.is_empty()));
        let group = level
            .primary_title(&self.message)
            .element(Snippet::source(text).path(&source.name).annotation(underline))
            .elements(hints.map(|hint| Level::HELP.message(hint)));
        Renderer::plain().render(&[group])
    }
}

/// Spaces and marks without width, which come along with text that is copied from a page.
fn is_invisible(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// A rendered [`Diagnostic`]: message, file, line, underline and hints. As with any Rust error,
/// whoever prints it puts `error: ` in front.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceError(String);

impl fmt::Display for SourceError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for SourceError {}

/// The known name that `name` is most likely a slip for, if any is near enough.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let slips_allowed = name.chars().count().div_ceil(3);
    known
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(slips, _)| slips <= slips_allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_shows_its_place_and_a_suggestion() {
        let source = Source::decode("ferry.bdl", b"\xef\xbb\xbfdomain ferry\r\nsize crs + 1");
        let error = Diagnostic::new(19..22, "unknown name `crs`")
            .label("not declared")
            .suggest("crs", ["ports", "cars"])
            .locate(&source);
        insta::assert_snapshot!(error, @"
        unknown name `crs`
         --> ferry.bdl:2:6
          |
        2 | size crs + 1
          |      ^^^ not declared
          |
          = help: did you mean `cars`?
        ");
    }

    #[test]
    fn an_error_at_an_invisible_character_names_it() {
        let error = Diagnostic::new(1..3, "expected `=`").locate(&Source::new("t", "a\u{a0}= 1"));
        assert!(error.to_string().ends_with("invisible character here (U+00A0); type it again"));
    }

    #[test]
    fn a_distant_name_is_not_suggested() {
        assert_eq!(closest("boats", ["ports", "cars"]), Some("ports"));
        assert_eq!(closest("ferries", ["ports", "cars"]), None);
    }
}
