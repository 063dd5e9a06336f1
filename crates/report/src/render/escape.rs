//! Users' text, kept from being read as a format's own syntax.

use std::fmt::{self, Display, Formatter, Write};

use bdl_runs::canonical;

/// Text that is safe in an element or a quoted attribute, in HTML and in SVG.
pub(crate) struct Xml<'a>(pub(crate) &'a str);

/// Text that pdflatex prints as it is, with its default fonts.
pub(super) struct Tex<'a>(pub(super) &'a str);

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
