//! What a portfolio is learned for, and how it is run.

use std::{fmt, str::FromStr};

use bdl_runs::Run;
use bdl_stats::Score;
use serde::{
    Deserialize, Serialize,
    de::{IntoDeserializer, value},
};

/// The decisions that come before any learning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Goal {
    /// What to be good at.
    pub target: Target,
    /// What a schedule is made for, if not what the method is known for.
    pub scope: Option<Scope>,
    /// The most planners in a schedule, which is at least one.
    pub size: Option<usize>,
    /// For methods that draw random numbers.
    pub seed: u64,
}

/// What a portfolio should be good at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    /// Solving many tasks.
    #[default]
    Coverage,
    /// Solving them soon.
    Time,
    /// Finding cheap plans. The schedule goes on after the first one.
    Quality,
}

/// What one schedule is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// All domains.
    All,
    /// One domain.
    Domain,
    /// One task, which is known by its features.
    Task,
}

/// How the planners of a schedule share the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// One after the other, each with all its time at once.
    Sequence,
    /// By turns, between which a planner is suspended.
    RoundRobin,
    /// On several cores, each with a sequence of its own.
    Parallel,
}

impl Target {
    /// The score of each of a task's runs, from 0 to 1.
    pub(crate) fn scores(self, runs: &[Run], limit: f64) -> Vec<f64> {
        let score = match self {
            Self::Coverage => Score::Coverage,
            Self::Time => Score::Speed(limit),
            Self::Quality => Score::Quality,
        };
        score.of_row(runs).map(Option::unwrap_or_default).collect()
    }

    /// The score of a portfolio's run on the task on which its planners made these `runs`.
    pub(crate) fn score(self, run: Run, runs: &[Run], limit: f64) -> f64 {
        let cheapest = Run { cost: runs.iter().filter_map(|run| run.cost).reduce(f64::min), ..run };
        self.scores(&[run, cheapest], limit)[0]
    }
}

/// These are written and typed as they are stored.
macro_rules! spelled_as_stored {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(formatter)
            }
        }

        impl FromStr for $name {
            type Err = value::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                Self::deserialize(name.into_deserializer())
            }
        }
    )*};
}

spelled_as_stored!(Target, Scope, Mode);
