//! The encoding file: JSON with a version, and an encoding for each of some domains.

use std::collections::BTreeMap;

use bdl_source::{Source, SourceError, StoredFormat};
use serde::{Deserialize, Serialize};

use crate::Encoding;

const FORMAT: StoredFormat = StoredFormat {
    noun: "encoding",
    writer: "bdl reformulation learn",
    key: "encoding_version",
    version: 1,
};

/// What an encoding file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encodings {
    encoding_version: u32,
    /// By the name that the domain has in PDDL.
    domains: BTreeMap<String, Encoding>,
}

impl Encodings {
    /// Reads an encoding file.
    pub fn parse(source: &Source) -> Result<Self, SourceError> {
        FORMAT.parse(source)
    }

    /// The text of the file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("all keys are strings") + "\n"
    }

    /// The encoding for the domain that has this name in PDDL.
    pub fn get(&self, domain: &str) -> Option<&Encoding> {
        self.domains.iter().find(|(name, _)| name.eq_ignore_ascii_case(domain)).map(|each| each.1)
    }

    /// Whether any domain has an entanglement. If none has, each task keeps its cheapest plan.
    pub fn has_entanglements(&self) -> bool {
        self.domains.values().any(|encoding| !encoding.entanglements.is_empty())
    }
}

impl FromIterator<(String, Encoding)> for Encodings {
    fn from_iter<T: IntoIterator<Item = (String, Encoding)>>(domains: T) -> Self {
        Self { encoding_version: FORMAT.version, domains: domains.into_iter().collect() }
    }
}
