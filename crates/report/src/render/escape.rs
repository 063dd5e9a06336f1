//! Users' text, kept from being read as a format's own syntax.

use std::{
    collections::BTreeMap,
    fmt::{self, Display, Formatter, Write},
    path::Path,
};

use bdl_runs::canonical;

/// Text that is safe in an element or a quoted attribute, in HTML and in SVG.
pub(crate) struct Xml<'a>(pub(crate) &'a str);

/// Text that pdflatex prints as it is, with its default fonts.
pub(super) struct Tex<'a>(pub(super) &'a str);

/// A path as an address. With all punctuation escaped, no name can make it a script or another host's.
pub(super) struct Address<'a>(pub(super) &'a Path);

/// A name or a heading in LaTeX: what the user has given for it, or else the text itself.
pub(super) fn tex_name(text: &str, given: &BTreeMap<String, String>) -> String {
    // The legend of a cactus plot has a number after each name.
    let name = text.rsplit_once(" (").filter(|_| !given.contains_key(text)).map_or(text, |it| it.0);
    match given.get(name) {
        Some(latex) if name == text => format!("{{{latex}}}"),
        Some(latex) => format!("{{{latex}}} {}", Tex(&text[name.len()..])),
        None => Tex(text).to_string(),
    }
}

impl Display for Address<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut previous = 0;
        self.0.as_os_str().as_encoded_bytes().iter().try_for_each(|&byte| {
            match (std::mem::replace(&mut previous, byte), byte) {
                (b'/', b'/') => Ok(()),
                (_, b'/' | b'.' | b'-' | b'_') => out.write_char(byte.into()),
                _ if byte.is_ascii_alphanumeric() => out.write_char(byte.into()),
                _ => write!(out, "%{byte:02X}"),
            }
        })
    }
}

impl Display for Xml<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            // XML has no way to write these.
            _ if character.is_control() => out.write_char(' '),
            _ => out.write_char(character),
        })
    }
}

impl Display for Tex<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (text, mut previous) = (canonical(self.0), None);
        let text = text.trim_start_matches(|first: char| first == ' ' || first.is_control());
        text.chars().try_for_each(|character| match (previous.replace(character), character) {
            (_, '&' | '%' | '#' | '_') => write!(out, "\\{character}"),
            (_, '$') => out.write_str(r"{\char36}"),
            (_, '{' | '}') => write!(out, "$\\{character}$"),
            (_, '<' | '>' | '|') => write!(out, "${character}$"),
            (_, '\\') => out.write_str(r"$\backslash$"),
            (_, '~' | '^') => write!(out, "\\{character}{{}}"),
            (_, '×') => out.write_str(r"$\times$"),
            // At the start of a row these would be arguments to the line break or rule before it.
            (None, '[' | '*' | '(') => write!(out, "{{{character}}}"),
            // These would join the character before them.
            (Some('-'), '-') | (Some('!' | '?'), '`') => write!(out, "\\/{character}"),
            (_, 'Ð' | 'Þ' | 'ð' | 'þ' | '÷' | '\u{7f}'..'À' | '\u{100}'..) => {
                write!(out, "{{[U+{:04X}]}}", u32::from(character))
            }
            _ if character.is_control() => out.write_char(' '),
            _ => out.write_char(character),
        })
    }
}
