//! The kinds of file that we write, and how each is told from a file of the user's.

use std::path::Path;

use bdl_portfolio::Portfolio;
use bdl_source::Source;
use bdl_store::Digest;

/// What a file is to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A plan.
    Plan,
    /// A PDDL domain.
    Domain,
    /// A portfolio.
    Portfolio,
    /// A portfolio for Fast Downward's driver.
    DownwardPortfolio,
    /// Macros and entanglements.
    Encoding,
    /// A report as a page.
    Html,
    /// A report for pdflatex.
    Latex,
    /// A figure.
    Svg,
    /// A report as plain text.
    Text,
    /// A table.
    Csv,
    /// A report for scripts.
    Json,
}

/// Who wrote a file that is in the way.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Author {
    /// It is our own, of the same kind, or it is empty.
    Us,
    /// It was our own, and someone has changed it.
    Editor,
    /// It is of the same kind, and nothing shows whose it is.
    Unknown,
    /// It is the user's, or of another kind.
    Other,
}

/// Begins a last line whose checksum shows that a file is still as we wrote it.
const SEAL: &str = "Written by bdl, checksum ";

impl Kind {
    /// Ends a text with its checksum, in the kinds that have room for a remark.
    pub(super) fn seal(self, text: String) -> String {
        let Some((open, close)) = self.remark() else { return text };
        let checksum = checksum(&text);
        format!("{text}{open}{SEAL}{checksum}{close}\n")
    }

    fn remark(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Html | Self::Svg => Some(("<!-- ", " -->")),
            Self::Latex => Some(("% ", "")),
            Self::DownwardPortfolio => Some(("# ", "")),
            Self::Text => Some(("\n", "")),
            Self::Plan | Self::Domain | Self::Portfolio | Self::Encoding => None,
            Self::Csv | Self::Json => None,
        }
    }

    /// Whether it has no room for a seal, so that a list in its folder has its hash.
    pub(super) fn is_listed(self) -> bool {
        matches!(self, Self::Csv | Self::Json)
    }

    /// As far as the file itself shows.
    pub(super) fn author(self, path: &Path, old: &Source) -> Author {
        let text = old.text.as_str();
        if text.trim().is_empty() {
            return Author::Us;
        }
        if self.remark().is_some()
            && let Some((before, after)) = text.rsplit_once(SEAL)
        {
            let body = before.rsplit_once('\n').map_or("", |(body, _)| body);
            let is_intact = after.starts_with(&checksum(body)) && after.trim().lines().count() == 1;
            return if is_intact { Author::Us } else { Author::Editor };
        }
        let is_ours = match self {
            Self::Plan => is_plan(text),
            Self::Domain => bdl_domains::ALL.iter().any(|generator| generator.domain() == text),
            Self::Portfolio => Portfolio::parse(old).is_ok(),
            _ => false,
        };
        let is_named = |extension| path.extension().is_some_and(|it| it == extension);
        let version_key = first_key(text).filter(|key| VERSION_KEYS.contains(key));
        // Standard output has no seal, and neither have the files of bdl 0.1.
        let is_alike = match self {
            Self::Plan | Self::Portfolio => false,
            // A generator may write a domain for each task, which opens with its usual comment.
            Self::Domain => {
                let mut openings = bdl_domains::ALL.iter().map(|it| it.domain().lines().next());
                text.starts_with(';') && openings.any(|opening| opening == text.lines().next())
            }
            Self::DownwardPortfolio => text.contains(", learned by bdl."),
            Self::Encoding => version_key.is_none_or(|key| key == "encoding_version"),
            Self::Html => text.contains("<link rel=\"icon\" href=\"data:,\">\n<title>"),
            Self::Latex => text.contains("{4pt}\n\\begin{document}\n\\raggedright\n"),
            Self::Svg => text.starts_with("<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\""),
            Self::Text => is_named("txt"),
            Self::Csv => is_named("csv"),
            Self::Json => is_named("json") && version_key.is_none(),
        };
        match (is_ours, is_alike) {
            (true, _) => Author::Us,
            (false, true) => Author::Unknown,
            (false, false) => Author::Other,
        }
    }

    /// Completes "it is not ...".
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Plan => "a plan",
            Self::Domain => "one of the built-in PDDL domains",
            Self::Portfolio => "a portfolio",
            Self::DownwardPortfolio => "a portfolio that bdl exported",
            Self::Encoding => "an encoding",
            Self::Html => "a page that bdl wrote",
            Self::Latex => "LaTeX that bdl wrote",
            Self::Svg => "a figure that bdl drew",
            Self::Text | Self::Csv | Self::Json => "a report of bdl's in this format",
        }
    }
}

/// The first key of each stored format.
const VERSION_KEYS: [&str; 3] = ["format", "version", "encoding_version"];

/// It leaves out white space at the ends of lines, which editors and git change unasked.
fn checksum(text: &str) -> String {
    let lines: String = text.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    format!("{:016x}", Digest::of_bytes(lines.as_bytes()).short())
}

fn first_key(json: &str) -> Option<&str> {
    json.split([',', '{', '"', '\n']).map(str::trim).find(|word| !word.is_empty())
}

/// Whether it is nothing but steps, each on a line and perhaps with a number or times, and comments.
fn is_plan(text: &str) -> bool {
    let is_step = |line: &str| {
        let inside = line.trim_matches(|it: char| it.is_ascii_digit() || " \t.:[]".contains(it));
        let inside = inside.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        inside.is_some_and(|inside| !inside.contains(['(', ')']))
    };
    let lines = text.lines().map(|line| line.split(';').next().unwrap_or_default().trim());
    let mut lines = lines.filter(|line| !line.is_empty()).peekable();
    if lines.peek().is_none() { text.starts_with("; cost = ") } else { lines.all(is_step) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn author(kind: Kind, old: &str) -> Author {
        kind.author("file".as_ref(), &Source::new("file", old))
    }

    #[test]
    fn a_seal_outlasts_other_line_ends_and_no_edit() {
        for kind in [Kind::Html, Kind::Latex, Kind::Svg, Kind::Text, Kind::DownwardPortfolio] {
            let sealed = kind.seal("one\ntwo\n".into());
            for same in [sealed.clone(), sealed.replace('\n', "\r\n"), sealed.trim_end().into()] {
                assert_eq!(author(kind, &same), Author::Us);
            }
            for edited in [sealed.replace("two", "three"), sealed.clone() + "more\n"] {
                assert_eq!(author(kind, &edited), Author::Editor);
            }
            assert_eq!(author(kind, "one\ntwo\n"), Author::Other);
        }
    }

    #[test]
    fn plans_are_told_from_pddl_and_notes() {
        for plan in ["(a b)\n; cost = 1", "0.5: (a) [1.0]\r\n", "1. (a 1) ; (why", "; cost = 0"] {
            assert!(is_plan(plan), "{plan}");
        }
        for other in ["(define (domain d))", "(define\n(domain d)\n)", "; notes", "(a)\nnotes"] {
            assert!(!is_plan(other), "{other}");
        }
    }
}
