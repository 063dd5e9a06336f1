//! How to read what a planner prints, and its exit code.

use std::{collections::BTreeMap, sync::OnceLock};

use bdl_runs::Outcome;
use bdl_store::Digest;
use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reading {
    /// For each figure, a pattern whose first group is a number.
    pub(crate) figures: BTreeMap<String, Pattern>,
    /// The first of these that a run shows is what the planner says about it.
    pub(crate) claims: Vec<(Sign, Claim)>,
    /// These come before the claims. They are no part of a planner's identity, so a preset can learn
    /// to read more and keep its saved runs.
    #[serde(default)]
    pub(crate) refinements: Vec<(Sign, Claim)>,
    #[serde(skip)]
    version: OnceLock<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Sign {
    ExitCode(i32),
    /// A text in the log.
    Says(String),
}

/// What a planner can say about a run that has no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Claim {
    Unsolvable,
    GaveUp,
    Unsupported,
    OutOfMemory,
    OutOfTime,
}

impl Claim {
    pub(crate) fn outcome(self) -> Outcome {
        match self {
            Self::Unsolvable => Outcome::Unsolvable,
            Self::GaveUp => Outcome::GaveUp,
            Self::Unsupported => Outcome::Unsupported,
            Self::OutOfMemory => Outcome::OutOfMemory,
            Self::OutOfTime => Outcome::OutOfTime,
        }
    }
}

impl Reading {
    pub(crate) fn built_in(figures: &[(&str, &str)], claims: Vec<(Sign, Claim)>) -> Self {
        let figure = |&(name, pattern): &(&str, &str)| {
            (name.to_owned(), pattern.to_owned().try_into().expect("built-in patterns are valid"))
        };
        Self { figures: figures.iter().map(figure).collect(), claims, ..Self::default() }
    }

    /// Planners that report as they go have their final figures last.
    pub(crate) fn figures(&self, log: &[u8]) -> Vec<(String, f64)> {
        let figure =
            |(name, pattern): (&String, &Pattern)| Some((name.clone(), pattern.last_number(log)?));
        self.figures.iter().filter_map(figure).collect()
    }

    /// Changes with the patterns, so that figures can be read again without making the run again.
    pub(crate) fn version(&self) -> u64 {
        *self.version.get_or_init(|| Digest::of(&self.figures).short())
    }

    pub(crate) fn claim(&self, exit_code: Option<i32>, log: &str) -> Option<Claim> {
        let shows = |sign: &Sign| match sign {
            Sign::ExitCode(code) => exit_code == Some(*code),
            Sign::Says(text) => log.contains(text),
        };
        self.refinements
            .iter()
            .chain(&self.claims)
            .find(|(sign, _)| shows(sign))
            .map(|&(_, claim)| claim)
    }
}

/// A regular expression over bytes, with at least one group.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Pattern(Regex);

impl Pattern {
    pub(crate) fn last_number(&self, log: &[u8]) -> Option<f64> {
        let last = self.0.find_iter(log).last()?;
        let group = self.0.captures_at(log, last.start())?.get(1)?;
        str::from_utf8(group.as_bytes()).ok()?.trim().parse().ok().filter(|it: &f64| it.is_finite())
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match RegexBuilder::new(&text).multi_line(true).unicode(false).build() {
            Ok(regex) if regex.captures_len() > 1 => Ok(Self(regex)),
            Ok(_) => {
                Err(r"the pattern needs a group around the number, as in 'Expanded (\d+)'".into())
            }
            Err(error) => {
                let error = error.to_string();
                let cause = error.rsplit("error: ").next().unwrap_or_default();
                Err(format!("this is not a regular expression: {cause}"))
            }
        }
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.0.as_str().to_owned()
    }
}
