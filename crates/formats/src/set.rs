//! `set.json`: what a benchmark set holds, what it rests on, and how to make it again.
//!
//! Users keep these files, so a change that old files do not fit needs a new [`FORMAT`] and a
//! migration in [`Set::parse`]. Times are CPU seconds and memory is in bytes.

use std::{
    io,
    path::{Path, PathBuf},
};

use bdl_runs::Outcome;
pub use bdl_scaling::Role;
use bdl_source::{Source, SourceError, StoredFormat};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The file's name, in the folder of its tasks.
pub const FILE_NAME: &str = "set.json";
/// The version that we write.
pub const FORMAT: u32 = 1;

/// A task's parameters by name, in the spec's order.
pub type NamedValues = serde_json::Map<String, Value>;

/// One domain's benchmark set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Set {
    /// The version of this format.
    pub format: u32,
    /// The domain's name.
    pub domain: String,
    /// What was asked for.
    #[serde(flatten)]
    pub request: Request,
    /// The spec that the set was built from.
    pub spec: StoredSpec,
    /// Whose limits the hard tasks exceed: the baseline's only if no others can be exceeded.
    pub scaled_to: Role,
    /// All planner time that the set rests on. It leaves out `--verify`.
    pub planner_seconds: f64,
    /// What the reader of this set should know, a sentence or two each.
    pub notes: Vec<String>,
    /// The sequences that the tasks come from.
    pub sequences: Vec<Sequence>,
    /// The tasks, easiest first.
    pub tasks: Vec<TaskEntry>,
    /// The runs that the forecasts were fitted to, in the order in which they ended.
    pub probes: Vec<Probe>,
    /// The calls of an outside generator that gave no task, from the smallest parameters up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub generator_failures: Vec<GeneratorFailure>,
}

/// The settings of the build.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// `optimal` or `agile`.
    pub track: String,
    /// `model` or `published`.
    pub method: String,
    /// The seed of the build, from which all others follow.
    pub seed: u64,
    /// The limit that the set is scaled to.
    pub time_limit: f64,
    /// The limit that the set is scaled to.
    pub memory_limit: u64,
    /// The planner time allowed for probes.
    pub budget: f64,
    /// The name of the baseline planner.
    pub baseline: String,
    /// The names of the planners whose fastest is the state of the art.
    pub planners: Vec<String>,
}

/// A `.bdl` file as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredSpec {
    /// Its text.
    pub text: String,
    /// Where its `./` was, seen from the set's folder. A built-in generator needs none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
}

/// A sequence of growing tasks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sequence {
    /// Its bases, slopes and choices, or its group in a pool.
    pub description: String,
    /// How unevenly its runtimes are expected to grow; 0 is ideal.
    pub penalty: f64,
}

/// One task of the set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TaskEntry {
    /// The name of the problem file.
    pub file: String,
    /// The name of its domain file.
    pub domain_file: String,
    /// What the generator was given. Empty in a pool.
    pub parameters: NamedValues,
    /// The generator's seed. 0 in a pool.
    pub seed: u64,
    /// The file that was taken from a pool, seen from the spec's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pool_file: Option<PathBuf>,
    /// The spec's `size`, or else the number of objects.
    pub size: f64,
    /// Its position in [`Set::sequences`].
    pub sequence: usize,
    /// The forecast for the role in [`Set::scaled_to`] as one figure, which is above the time
    /// limit if either limit is expected to be exceeded.
    pub estimated_seconds: f64,
    /// The forecast for the baseline.
    pub baseline: Forecast,
    /// The forecast for the state of the art.
    pub state_of_the_art: Forecast,
    /// The planner of the state of the art that is forecast to be fastest on this task.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fastest: Option<String>,
    /// How we know that it has a plan.
    pub solvable: Solvable,
    /// The cost of a validated plan.
    pub upper_bound: Option<f64>,
    /// Runs on this very task, from `--verify`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measured: Vec<Run>,
    /// The SHA-256 of the problem file, in hexadecimal.
    pub sha256: String,
    /// The same for its domain file.
    pub domain_sha256: String,
}

/// What a model expects of one role on one task. It is not a measurement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    /// The median time, if memory were unlimited.
    pub seconds: f64,
    /// An 80% interval for that time.
    pub interval: (f64, f64),
    /// The median peak memory, where it was modelled.
    pub memory: Option<f64>,
    /// The chance of a plan within both limits.
    pub chance_solved: f64,
}

/// The evidence that a task has a plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Solvable {
    /// The generator gave a plan, and it is valid.
    Witness,
    /// A planner found a plan, and it is valid.
    Planner,
    /// The spec says so.
    Spec,
    /// There is none.
    #[default]
    Unknown,
}

/// A task that was measured while tuning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    /// What the generator was given. Empty in a pool.
    pub parameters: NamedValues,
    /// The generator's seed. 0 in a pool.
    pub seed: u64,
    /// As [`TaskEntry::pool_file`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pool_file: Option<PathBuf>,
    /// As [`TaskEntry::size`].
    pub size: f64,
    /// The run that decided the role's result.
    #[serde(flatten)]
    pub run: Run,
}

/// The seeds on which a generator failed for the same parameters and cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GeneratorFailure {
    /// What it was given.
    pub parameters: NamedValues,
    /// Those of probes and of the set's tasks, in rising order.
    pub seeds: Vec<u64>,
    /// It completes a sentence that begins with "The generator".
    pub cause: String,
}

/// One measured run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The part that the planner played.
    pub role: Role,
    /// Its name.
    pub planner: String,
    /// How the run ended.
    pub outcome: Outcome,
    /// The time used, which is only a bound on the time needed unless the task was solved.
    pub seconds: f64,
    /// Peak memory.
    pub memory: u64,
}

/// Parameters as `bdl generate` takes them: `cars=3 ports=2`.
pub fn describe(parameters: &NamedValues) -> String {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    parameters.iter().map(|(name, value)| format!("{name}={}", text(value))).join(" ")
}

/// What readers call the sequence at this position: A, B and so on.
pub fn letter(sequence: usize) -> char {
    char::from(b'A' + (sequence % 26) as u8)
}

impl Set {
    /// Reads a `set.json`.
    pub fn read(path: &Path) -> io::Result<Self> {
        /// Room for 200,000 probes.
        const MAX_BYTES: u64 = 64 << 20;
        Self::parse(&Source::read_at_most(path, MAX_BYTES)?)
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error.to_string()))
    }

    /// Reads the content of a `set.json`.
    pub fn parse(source: &Source) -> Result<Self, SourceError> {
        StoredFormat { noun: "set", writer: "bdl build", key: "format", version: FORMAT }
            .parse(source)
    }

    /// The content of its `set.json`.
    pub fn to_json(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    /// How many calls of the generator gave no task.
    pub fn failed_calls(&self) -> usize {
        self.generator_failures.iter().map(|failure| failure.seeds.len()).sum()
    }

    /// How many tasks a role is expected to solve.
    pub fn expected_coverage(&self, role: Role) -> f64 {
        self.tasks.iter().map(|task| task.forecast(role).chance_solved).sum()
    }
}

impl TaskEntry {
    /// The forecast for a role.
    pub fn forecast(&self, role: Role) -> &Forecast {
        match role {
            Role::Baseline => &self.baseline,
            Role::StateOfTheArt => &self.state_of_the_art,
        }
    }

    /// What `--verify` measured for a role.
    pub fn measured(&self, role: Role) -> Option<&Run> {
        self.measured.iter().find(|run| run.role == role)
    }
}
