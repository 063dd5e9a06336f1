//! The words of a planner's command. They are split first and filled in later, so no name or path
//! is ever read as more than one word, or by a shell.

use std::{ffi::OsString, fmt, path::Path};

use bdl_source::{closest, split_command};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The name of the domain's file in a run's folder.
pub const DOMAIN_FILE: &str = "domain.pddl";
/// The name of the problem's file in a run's folder.
pub const PROBLEM_FILE: &str = "problem.pddl";
/// The name that Fast Downward made usual.
pub(crate) const PLAN_FILE: &str = "sas_plan";

/// One argument: text, with slots that each run fills.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Word(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Part {
    Text(String),
    Slot(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Slot {
    Domain,
    Problem,
    Plan,
    Folder,
    Seed,
    TimeLimit,
    MemoryLimit,
    Bound,
    /// The limits for Fast Downward's driver to share out among the parts of its own portfolios.
    DriverTimeLimit,
    DriverMemoryLimit,
    /// The file with a portfolio's [`Assignment`](crate::Assignment).
    Assignment,
}

pub(crate) const SLOTS: [(&str, Slot); 8] = [
    ("domain", Slot::Domain),
    ("problem", Slot::Problem),
    ("plan", Slot::Plan),
    ("folder", Slot::Folder),
    ("seed", Slot::Seed),
    ("time_limit", Slot::TimeLimit),
    ("memory_limit", Slot::MemoryLimit),
    ("bound", Slot::Bound),
];

impl Word {
    /// Reads `{name}` as a slot, and `{{name}}` as the text `{name}`.
    pub(crate) fn parse(word: &str) -> Result<Self> {
        let part = |piece| match piece {
            Piece::Text(text) | Piece::Escaped(text) => Ok(Part::Text(text.to_owned())),
            Piece::Name(name) => match SLOTS.iter().find(|(known, _)| *known == name) {
                Some(&(_, slot)) => Ok(Part::Slot(slot)),
                None => Err(unknown(name)),
            },
        };
        pieces(word).into_iter().map(part).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn text(text: &str) -> Self {
        Self(vec![Part::Text(text.to_owned())])
    }

    pub(crate) fn path(path: &Path) -> Self {
        Self::text(&path.to_string_lossy())
    }

    pub(crate) fn slot(slot: Slot) -> Self {
        Self(vec![Part::Slot(slot)])
    }

    /// The word, if it is the same in every run.
    pub(crate) fn as_text(&self) -> Option<String> {
        self.0
            .iter()
            .map(|part| if let Part::Text(text) = part { Some(text.as_str()) } else { None })
            .collect()
    }

    pub(crate) fn has(&self, slot: Slot) -> bool {
        self.0.contains(&Part::Slot(slot))
    }

    /// The word for a run whose files are in a folder below the usual one.
    pub(crate) fn moved_into(&self, folder: &str, plan_file: &str) -> Self {
        let below = |path: String| vec![Part::Slot(Slot::Folder), Part::Text(path)];
        let moved = |part: &Part| match part {
            Part::Slot(Slot::Folder) => below(format!("/{folder}")),
            Part::Slot(Slot::Domain) => below(format!("/{folder}/{DOMAIN_FILE}")),
            Part::Slot(Slot::Problem) => below(format!("/{folder}/{PROBLEM_FILE}")),
            Part::Slot(Slot::Plan) => below(format!("/{folder}/{plan_file}")),
            part => vec![part.clone()],
        };
        Self(self.0.iter().flat_map(moved).collect())
    }

    pub(crate) fn fill(&self, value: impl Fn(Slot) -> OsString) -> OsString {
        let part = |part: &Part| match part {
            Part::Text(text) => text.into(),
            Part::Slot(slot) => value(*slot),
        };
        self.0.iter().map(part).collect::<Vec<OsString>>().join(OsString::new().as_os_str())
    }
}

/// With each slot as a placeholder.
impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |slot| match slot {
            Slot::DriverTimeLimit => "driver_time_limit",
            Slot::DriverMemoryLimit => "driver_memory_limit",
            Slot::Assignment => "assignment",
            _ => SLOTS.iter().find(|known| known.1 == slot).map_or("", |known| known.0),
        };
        self.fill(|slot| format!("{{{}}}", name(slot)).into()).display().fmt(formatter)
    }
}

fn unknown(name: &str) -> Error {
    let hint = match closest(name, SLOTS.map(|(name, _)| name)) {
        Some(meant) => format!("did you mean `{{{meant}}}`?"),
        None => format!(
            "known are {}, and the planner's options; `{{{{{name}}}}}` keeps the braces",
            SLOTS.map(|(name, _)| format!("{{{name}}}")).join(", ")
        ),
    };
    Error::Setup(format!("unknown placeholder `{{{name}}}`\nhelp: {hint}"))
}

pub(crate) fn split(command: &str) -> Result<Vec<String>> {
    split_command(command).map_err(|it| Error::Setup(format!("{}\nhelp: {}", it.message, it.hint)))
}

/// Replaces one placeholder, and leaves all else as it is.
pub(crate) fn replace(text: &str, placeholder: &str, value: &str) -> String {
    let replace = |piece| match piece {
        Piece::Text(text) => text.to_owned(),
        Piece::Name(name) if name == placeholder => value.to_owned(),
        Piece::Name(text) | Piece::Escaped(text) => format!("{{{text}}}"),
    };
    pieces(text).into_iter().map(replace).collect()
}

pub(crate) fn mentions(text: &str, placeholder: &str) -> bool {
    pieces(text).contains(&Piece::Name(placeholder))
}

#[derive(PartialEq)]
enum Piece<'a> {
    Text(&'a str),
    Name(&'a str),
    /// The inner `{name}` of `{{name}}`.
    Escaped(&'a str),
}

/// Other braces, such as a shell's `${HOME}` or JSON, are plain text.
fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = text.split_once('{') {
        let in_name = |char: char| char.is_alphanumeric() || "_-".contains(char);
        let inner = after.strip_prefix('{').unwrap_or(after);
        let (name, rest) = inner.split_at(inner.find(|char| !in_name(char)).unwrap_or(inner.len()));
        let doubled = inner.len() < after.len();
        let rest = rest.strip_prefix(if doubled { "}}" } else { "}" });
        match rest.filter(|_| name.starts_with(char::is_alphabetic) && !before.ends_with('$')) {
            Some(rest) => {
                let piece = if doubled {
                    Piece::Escaped(&after[..name.len() + 2])
                } else {
                    Piece::Name(name)
                };
                pieces.extend([Piece::Text(before), piece]);
                text = rest;
            }
            None => {
                pieces.push(Piece::Text(&text[..=before.len()]));
                text = after;
            }
        }
    }
    pieces.push(Piece::Text(text));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_in_single_braces_are_slots() {
        let fill = |word: &str| {
            let word = replace(word, "h", "ff({seed})");
            Word::parse(&word).unwrap().fill(|slot| format!("<{slot:?}>").into())
        };
        assert_eq!(fill("--out={plan}.{seed}"), "--out=<Plan>.<Seed>");
        assert_eq!(fill("{h} {{h}} {{plan}}"), "ff(<Seed>) {h} {plan}");
        assert_eq!(fill(r#"${HOME} {} {1} {"a": {seed}} {"#), r#"${HOME} {} {1} {"a": <Seed>} {"#);
    }
}
