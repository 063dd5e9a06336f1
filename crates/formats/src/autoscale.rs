//! The databases of planner runs and sequences that Autoscale records while it tunes.

use std::{collections::BTreeMap, io::Read, path::Path};

use bdl_scaling::PerRole;
use bdl_source::Source;
use bdl_spec::{Attribute, Configuration, Range, Setting, Spec};
use serde::Deserialize;
use serde_json::Value;

use crate::{open, results::ReadError};

/// The limit of every run in a database, in seconds.
pub const TIME_LIMIT: f64 = 180.0;

/// A database is told from other results by the first so many bytes.
const OPENING_BYTES: u64 = 4096;

/// What was recorded, by the name of its domain.
pub type Database = BTreeMap<String, Domain>;

/// What was recorded for one domain.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "StoredDomain")]
pub struct Domain {
    /// The tasks that each role was run on.
    pub runs: PerRole<Vec<RecordedRuns>>,
    /// The sequences that were tried, in order. The same one may come again.
    pub sequences: Vec<Sequence>,
}

/// Some runs with equal parameters and different seeds. The same parameters may come again.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "(BTreeMap<String, Value>, Vec<Time>)")]
pub struct RecordedRuns {
    /// As typed on a command line. Beside the generator's own, there may be Autoscale's helpers.
    pub parameters: BTreeMap<String, String>,
    /// `None` is a run that reached [`TIME_LIMIT`], ran out of memory or crashed.
    pub seconds: Vec<Option<f64>>,
}

/// A point in Autoscale's search space. Its stored penalty and times are left out, since they came
/// from only a part of the runs.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "StoredSequence")]
pub struct Sequence {
    lines: Vec<(String, Line)>,
    choices: Vec<(String, String)>,
}

/// The setting of a linear or a grid attribute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// The first value, or the sides of the first grid.
    pub base: i64,
    /// As stored, which may be 0.30000000000000004.
    pub slope: f64,
    /// Whether 0 stands in for the slope.
    pub is_off: bool,
    skew: Option<i64>,
}

impl Sequence {
    /// The same point in a spec's space, with slopes rounded to hundredths, if its ranges have it.
    /// Attributes are matched by name, and those that the spec lacks are ignored.
    pub fn configuration(&self, spec: &Spec) -> Option<Configuration> {
        let settings = spec.attributes().iter().map(|attribute| {
            self.setting(attribute).filter(|&setting| attribute.range.allows(setting))
        });
        settings.collect::<Option<_>>().map(Configuration)
    }

    /// The linear or grid attribute of this name.
    pub fn line(&self, name: &str) -> Option<Line> {
        named(&self.lines, name).copied()
    }

    /// The value of the enum attribute of this name, as typed on a command line.
    pub fn choice(&self, name: &str) -> Option<&str> {
        named(&self.choices, name).map(String::as_str)
    }

    fn setting(&self, Attribute { name, range }: &Attribute) -> Option<Setting> {
        if let Range::Choice(values) = range {
            let text = if name == Attribute::ACCELERATION { "0" } else { self.choice(name)? };
            let chosen = values[0].ty().parse(text)?;
            return values.iter().position(|value| *value == chosen).map(Setting::Choice);
        }
        let Line { base, slope, is_off, skew } = self.line(name)?;
        let slope = if is_off { 0 } else { (slope * 100.0).round() as i64 };
        Some(match skew {
            Some(skew) => Setting::Grid { base, slope, skew },
            None => Setting::Linear { base, slope },
        })
    }
}

fn named<'a, T>(list: &'a [(String, T)], name: &str) -> Option<&'a T> {
    list.iter().find(|(known, _)| known == name).map(|(_, value)| value)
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
    serde_json::from_str(&json).map_err(|error| damaged(&error))
}

#[derive(Deserialize)]
struct StoredDomain {
    baseline_runtimes: Vec<RecordedRuns>,
    sart_runtimes: Vec<RecordedRuns>,
    #[serde(default)]
    sequences: Vec<Sequence>,
}

impl From<StoredDomain> for Domain {
    fn from(StoredDomain { baseline_runtimes, sart_runtimes, sequences }: StoredDomain) -> Self {
        let runs = PerRole { baseline: baseline_runtimes, state_of_the_art: sart_runtimes };
        Self { runs, sequences }
    }
}

#[derive(Deserialize)]
struct StoredSequence {
    config: BTreeMap<String, Value>,
}

impl TryFrom<StoredSequence> for Sequence {
    type Error = String;

    /// A line `n` is spread over `n_m`, `n_optional_m` and `n_b`, or `n_x` and `n_maxdiff`.
    fn try_from(StoredSequence { mut config }: StoredSequence) -> Result<Self, String> {
        let slopes = Vec::from_iter(config.iter().filter_map(|(key, value)| {
            Some((key.strip_suffix("_m")?.to_owned(), value.as_f64()?))
        }));
        let line = |(name, slope): (String, f64)| {
            let mut take = |suffix: &str| config.remove(&[&name, suffix].concat());
            take("_m");
            let base = take("_b").or_else(|| take("_x")).and_then(|base| base.as_i64());
            let base = base.ok_or_else(|| format!("`{name}` has a slope, but no whole start"))?;
            let is_off = take("_optional_m").is_some_and(|switch| switch == "true");
            let skew = take("_maxdiff").and_then(|skew| skew.as_i64());
            Ok((name, Line { base, slope, is_off, skew }))
        };
        let lines = slopes.into_iter().map(line).collect::<Result<_, String>>()?;
        Ok(Self { lines, choices: config.into_iter().map(as_typed).collect() })
    }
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

impl From<(BTreeMap<String, Value>, Vec<Time>)> for RecordedRuns {
    fn from((mut parameters, times): (BTreeMap<String, Value>, Vec<Time>)) -> Self {
        // It is only that of the last run.
        parameters.remove("seed");
        Self {
            parameters: parameters.into_iter().map(as_typed).collect(),
            seconds: times.into_iter().map(|Time(seconds)| seconds).collect(),
        }
    }
}

fn as_typed((name, value): (String, Value)) -> (String, String) {
    match value {
        Value::String(text) => (name, text),
        other => (name, other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATABASE: &str = r#"{"snake": {
        "baseline_runtimes": [],
        "sart_runtimes": [[{"x": 4, "apples": "40%", "r": 0.5, "seed": 7}, [1.5, 2, "unsolved"]]],
        "sequences": [{"penalty": 3, "config": {
            "grid_x": 3, "grid_m": 0.30000000000000004, "grid_maxdiff": 2, "r": 1,
            "n_b": 2, "n_m": 1.5, "n_optional_m": "true", "helper_b": 1, "helper_m": 0}}]}}"#;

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
        let task = RecordedRuns { parameters, seconds: vec![Some(1.5), Some(2.0), None] };
        let runs = PerRole { baseline: vec![], state_of_the_art: vec![task] };
        assert_eq!(database["snake"].runs, runs);
    }

    #[test]
    fn a_sequence_is_a_configuration_of_the_specs_that_have_room_for_it() {
        let sequence = &read(file(DATABASE).path()).unwrap()["snake"].sequences[0];
        let text = "domain snake
            param (x, y) = grid(base 3..8, slope 0.1..3)
            param r = choice(0.5, 1.0)
            param n = linear(base 1..5, slope 0 or 1..2)";
        let under = |text: &str| {
            let spec = Spec::parse(&Source::new("snake.bdl", text)).unwrap();
            sequence.configuration(&spec).map(|it| spec.describe_configuration(&it))
        };
        let expected = "grid: base 3, slope 0.3, skew 2; r: 1; n: base 2, slope 0";
        assert_eq!(under(text).as_deref(), Some(expected));
        for (old, new) in [("3..8", "4..8"), ("1.0", "2.0"), ("0 or", ""), ("param n", "param m")] {
            assert_eq!(under(&text.replace(old, new)), None, "with {new}");
        }
        assert_eq!(sequence.line("grid").unwrap().slope, 0.1 + 0.2);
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
