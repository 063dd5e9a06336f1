//! Users' text files, and errors that point into them.
//!
//! Specs, PDDL, plans and settings all enter through [`Source`], so they agree on encodings, and
//! all their errors are a [`Diagnostic`], so they look alike. Inner code knows only byte spans; the
//! caller that holds the text renders them.

mod command;
mod diagnostic;
mod stored;

use std::{io, path::Path};

pub use command::{BadCommand, split_command};
pub use diagnostic::{Diagnostic, SourceError, Span, closest};
pub use stored::StoredFormat;

/// A text, and the name under which errors show it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// Usually the file's path, as the user gave it.
    pub name: String,
    /// The content, without a byte order mark.
    pub text: String,
}

impl Source {
    /// Names a text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads a file as [`Source::decode`] does. An error names the path.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        Ok(Self::decode(path.display().to_string(), &fs_err::read(path)?))
    }

    /// Takes bytes as UTF-8, or as what their byte order mark says. Bad bytes become U+FFFD, which
    /// does no harm in a comment and is reported with its place anywhere else.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::new(name, encoding_rs::UTF_8.decode(bytes).0)
    }
}
