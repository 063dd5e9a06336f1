//! How an encoding names an action or an atom.

use std::{fmt, iter, str::FromStr};

use bdl_pddl::{Action, Atom, Domain, Term};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A name with arguments, as in PDDL: `(stack ?a ?b)`. The variables' names are the encoding's own,
/// and need not be the domain's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Pattern {
    pub(crate) name: String,
    pub(crate) arguments: Vec<String>,
}

impl Pattern {
    /// An action with its parameters.
    pub(crate) fn of_action(name: &str, action: &Action) -> Self {
        let arguments = action.parameters.iter().map(|each| each.name.to_string()).collect();
        Self { name: name.to_owned(), arguments }
    }

    /// An atom of the action that this pattern names.
    pub(crate) fn show_atom(&self, domain: &Domain, atom: &Atom) -> Self {
        let argument = |term: &Term| match *term {
            Term::Variable(slot) => self.arguments[slot as usize].clone(),
            Term::Object(constant) => domain.constants.name(constant).to_owned(),
        };
        let name = domain.predicates.name(atom.symbol).to_owned();
        Self { name, arguments: atom.terms.iter().map(argument).collect() }
    }
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Variables' names are written into PDDL, so each must be one word there.
        let is_word = |word: &String| {
            let name = word.strip_prefix('?').unwrap_or(word);
            !name.is_empty() && name.chars().all(|c| c.is_ascii_graphic() && !"();?".contains(c))
        };
        let inside = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let words = inside.unwrap_or_default().split_whitespace().map(str::to_ascii_lowercase);
        match words.collect_vec().split_first() {
            Some((name, arguments)) if is_word(name) && arguments.iter().all(is_word) => {
                Ok(Self { name: name.clone(), arguments: arguments.to_vec() })
            }
            _ => Err(format!("expected a form such as `(stack ?a ?b)`, found `{text}`")),
        }
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.to_string()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({})", iter::once(&self.name).chain(&self.arguments).format(" "))
    }
}
