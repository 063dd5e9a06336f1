//! What a file defines, as its first words tell.

/// The beginning of a definition. Names are in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Header {
    /// `(define (domain NAME)`.
    Domain {
        /// Its name.
        name: String,
    },
    /// `(define (problem NAME) (:domain DOMAIN)`.
    Problem {
        /// The name of its domain, if that comes next.
        domain: Option<String>,
    },
}

impl Header {
    /// Reads the beginning of a text, whose rest may be missing, faulty or not classical.
    pub fn parse(text: &str) -> Option<Self> {
        let code = text.split(['\n', '\r']).filter_map(|line| line.split(';').next());
        let is_gap = |character: char| character.is_whitespace() || "()".contains(character);
        let words = code.flat_map(|line| line.split(is_gap)).filter(|word| !word.is_empty());
        let mut words = words.map(str::to_ascii_lowercase);
        // Files of the first competition begin by naming their Lisp package.
        let first = words.next()?;
        let first = if first == "in-package" { words.nth(1)? } else { first };
        if first != "define" {
            return None;
        }
        match (words.next()?.as_str(), words.next()?) {
            ("domain", name) => Some(Self::Domain { name }),
            ("problem", _) => {
                let domain =
                    words.next().filter(|word| word == ":domain").and_then(|_| words.next());
                Some(Self::Problem { domain })
            }
            _ => None,
        }
    }
}
