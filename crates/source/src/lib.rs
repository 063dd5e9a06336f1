//! Users' text files, and errors that point into them.
//!
//! Specs, PDDL, plans and settings all enter through [`Source`], so they agree on encodings, and
//! all their errors are a [`Diagnostic`], so they look alike. Inner code knows only byte spans; the
//! caller that holds the text renders them.

mod command;
mod diagnostic;
mod stored;

use std::{
    io::{self, ErrorKind, Read},
    path::Path,
};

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
    /// No file that is read whole may be larger.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// Names a text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads a file of at most [`Source::MAX_BYTES`], as [`Source::decode`] does. An error names the
    /// path.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::read_at_most(path, Self::MAX_BYTES)
    }

    /// The same with a lower limit, for a format that takes much memory to parse.
    pub fn read_at_most(path: impl AsRef<Path>, limit: u64) -> io::Result<Self> {
        let path = path.as_ref();
        let file = fs_err::File::open(path)?;
        let length = within(limit, path, file.metadata()?.len())?;
        // A pipe or a device states no length.
        let mut bytes = Vec::with_capacity(length as usize);
        within(limit, path, file.take(limit + 1).read_to_end(&mut bytes)? as u64)?;
        Ok(Self::decode(path.display().to_string(), &bytes))
    }

    /// Refuses, without reading it, a file that is too large for [`Source::read`].
    pub fn check_size(path: &Path) -> io::Result<()> {
        // Whoever opens a missing file says so.
        within(Self::MAX_BYTES, path, path.metadata().map_or(0, |file| file.len())).map(drop)
    }

    /// Takes bytes as UTF-8, or as what their byte order mark says. Bad bytes become U+FFFD, which
    /// does no harm in a comment and is reported with its place anywhere else.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::new(name, encoding_rs::UTF_8.decode(bytes).0)
    }
}

fn within(limit: u64, path: &Path, length: u64) -> io::Result<u64> {
    if length > limit {
        let message =
            format!("`{}` is larger than the limit of {} MiB", path.display(), limit >> 20);
        return Err(io::Error::new(ErrorKind::InvalidData, message));
    }
    Ok(length)
}
