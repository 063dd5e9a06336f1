//! What a run that a budget has left out is expected to give.

use serde::{Deserialize, Serialize};

/// The forecast for a missing run. It is no measurement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    /// Whether the run would find a plan.
    pub draws: Draws,
    /// The CPU time that it is expected to take.
    pub seconds: f64,
}

/// Whether a run is solved, in each of some equally likely outcomes of its planner's runs. Adding
/// up draw by draw gives the distribution of the coverage on any tasks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Draws([u128; 2]);

impl Forecast {
    /// The key under which a run of `properties` has it. The number is the version of the format.
    pub const KEY: &str = "forecast_1";
}

impl Draws {
    /// So many give a chance to within a few percent.
    pub const COUNT: usize = 256;
    /// The run is sure to be solved.
    pub const ALL: Self = Self([u128::MAX; 2]);

    /// Marks the run as solved in one draw.
    pub fn set_solved(&mut self, draw: usize) {
        self.0[draw / 128] |= 1 << (draw % 128);
    }

    /// The draws in which it is solved.
    pub fn solved(self) -> impl Iterator<Item = usize> {
        (0..Self::COUNT).filter(move |draw| self.0[draw / 128] >> (draw % 128) & 1 == 1)
    }
}

impl From<Draws> for String {
    fn from(Draws([low, high]): Draws) -> Self {
        format!("{high:032x}{low:032x}")
    }
}

impl TryFrom<String> for Draws {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let halves = text.split_at_checked(32).filter(|(_, low)| low.len() == 32);
        let half = |text| u128::from_str_radix(text, 16).ok();
        let draws = halves.and_then(|(high, low)| Some(Self([half(low)?, half(high)?])));
        draws.ok_or("expected 64 hexadecimal digits")
    }
}
