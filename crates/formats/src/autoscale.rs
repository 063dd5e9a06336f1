//! The databases of planner runs that Autoscale records while it tunes.

use std::{collections::BTreeMap, io::Read, path::Path};

use bdl_scaling::PerRole;
use bdl_source::Source;
use serde::Deserialize;
use serde_json::Value;

use crate::{open, results::ReadError};

/// The limit of every run in a database, in seconds.
pub const TIME_LIMIT: f64 = 180.0;

/// A database is told from other results by the first so many bytes.
const OPENING_BYTES: u64 = 4096;

/// The tasks that each role was run on, by the name of their domain.
pub type Database = BTreeMap<String, PerRole<Vec<Task>>>;

/// Some runs with equal parameters and different seeds. The same parameters may come again.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "(BTreeMap<String, Value>, Vec<Time>)")]
pub struct Task {
    /// As typed on a command line. Beside the generator's own, there may be Autoscale's helpers.
    pub parameters: BTreeMap<String, String>,
    /// `None` is a run that reached [`TIME_LIMIT`], ran out of memory or crashed.
    pub seconds: Vec<Option<f64>>,
}

/// Whether a path is that of a database, packed with xz or not.
pub fn is_database(path: &Path) -> bool {
    let mut opening = Vec::new();
    open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening)).is_ok() && {
        // The second word in quotes follows `{"domain": {`.
        let text = Source::decode("", &opening).text;
        let first_key = text.split('"').nth(3);
        text.trim_start().starts_with('{')
            && matches!(first_key, Some("baseline_runtimes" | "sart_runtimes" | "sequences"))
    }
}

/// Reads a database, packed with xz or not.
pub fn read(path: &Path) -> Result<Database, ReadError> {
    let damaged = |error: &dyn std::error::Error| {
        ReadError::Content(format!(
            "cannot read the Autoscale database {}: {error}",
            path.display()
        ))
    };
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    let json = Source::decode("", &bytes).text;
    let domains: BTreeMap<String, Domain> =
        serde_json::from_str(&json).map_err(|error| damaged(&error))?;
    let by_role = |Domain { baseline_runtimes, sart_runtimes }| PerRole {
        baseline: baseline_runtimes,
        state_of_the_art: sart_runtimes,
    };
    Ok(domains.into_iter().map(|(name, domain)| (name, by_role(domain))).collect())
}

/// The stored `sequences` are skipped: they repeat these runs.
#[derive(Deserialize)]
struct Domain {
    baseline_runtimes: Vec<Task>,
    sart_runtimes: Vec<Task>,
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Time(Option<f64>);

impl TryFrom<Value> for Time {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value.as_f64() {
            Some(seconds) if seconds >= 0.0 => Ok(Self(Some(seconds))),
            None if value == "unsolved" => Ok(Self(None)),
            _ => Err(format!("expected seconds or \"unsolved\", found {value}")),
        }
    }
}

impl From<(BTreeMap<String, Value>, Vec<Time>)> for Task {
    fn from((mut parameters, times): (BTreeMap<String, Value>, Vec<Time>)) -> Self {
        // It is only that of the last run.
        parameters.remove("seed");
        let as_typed = |(name, value)| match value {
            Value::String(text) => (name, text),
            other => (name, other.to_string()),
        };
        Self {
            parameters: parameters.into_iter().map(as_typed).collect(),
            seconds: times.into_iter().map(|Time(seconds)| seconds).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATABASE: &str = r#"{"snake": {
        "baseline_runtimes": [],
        "sart_runtimes": [[{"x": 4, "apples": "40%", "r": 0.5, "seed": 7}, [1.5, 2, "unsolved"]]],
        "sequences": [{"config": {}, "penalty": 3}]}}"#;

    fn file(text: &str) -> tempfile::NamedTempFile {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs_err::write(file.path(), text).unwrap();
        file
    }

    #[test]
    fn runs_keep_their_parameters_but_not_the_seed() {
        let database = read(file(&format!("\u{feff}{DATABASE}")).path()).unwrap();
        let parameters = [("apples", "40%"), ("r", "0.5"), ("x", "4")];
        let parameters = parameters.map(|(name, value)| (name.into(), value.into())).into();
        let task = Task { parameters, seconds: vec![Some(1.5), Some(2.0), None] };
        assert_eq!(database["snake"], PerRole { baseline: vec![], state_of_the_art: vec![task] });
    }

    #[test]
    fn other_results_are_not_taken_for_a_database() {
        assert!(is_database(file(DATABASE).path()));
        assert!(!is_database(file(r#"{"a-b-c": {"algorithm": "sequences"}}"#).path()));
        assert!(!is_database(file(r#""domain","sequences""#).path()));
        assert!(!is_database(&std::env::temp_dir()));
    }

    #[test]
    fn a_bad_time_is_named_with_its_place() {
        let error = read(file(&DATABASE.replace("1.5", "-1")).path()).unwrap_err().to_string();
        assert!(error.contains(r#"expected seconds or "unsolved", found -1 at line 3"#), "{error}");
    }
}
