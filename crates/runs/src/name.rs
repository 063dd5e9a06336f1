//! When two names are the same.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The form in which names are compared. Unicode has two spellings of `é`, and macOS uses the one
/// that keyboards do not.
pub fn canonical(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}
