//! The two kinds of planning that a benchmark set can be made for.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// What planners are asked for.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Track {
    /// A cheapest plan.
    #[default]
    Optimal,
    /// Any plan, as fast as possible.
    #[serde(alias = "satisficing")]
    Agile,
}

impl Track {
    /// Both tracks.
    pub const ALL: [Self; 2] = [Self::Optimal, Self::Agile];

    /// The value of `track` in a spec.
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Agile => "agile",
        }
    }
}

impl fmt::Display for Track {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A text names no track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the tracks are `optimal` and `agile` (or `satisficing`)")]
pub struct UnknownTrack;

impl FromStr for Track {
    type Err = UnknownTrack;

    fn from_str(text: &str) -> Result<Self, UnknownTrack> {
        match text {
            "optimal" => Ok(Self::Optimal),
            "agile" | "satisficing" => Ok(Self::Agile),
            _ => Err(UnknownTrack),
        }
    }
}
