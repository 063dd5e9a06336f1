//! Which planner runs for how long.

use serde::{Deserialize, Serialize};

/// A run that needs just its slice must not be lost to rounding.
pub(crate) const ROUNDING: f64 = 1e-9;

/// Planners taking turns on one core. One that has a second slice goes on where it stopped.
///
/// As in Fast Downward, a slice is a share of the time that is left: what a planner leaves unused
/// by ending early goes to those after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schedule<Planner = String> {
    /// In the order in which they run. Together they take the whole time limit.
    pub slices: Vec<Slice<Planner>>,
}

/// One turn in a [`Schedule`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slice<Planner = String> {
    /// Who runs.
    pub planner: Planner,
    /// For how long.
    pub seconds: f64,
}

impl<Planner: PartialEq + Clone> Schedule<Planner> {
    /// Joins neighbouring turns of one planner, and leaves out empty ones.
    pub(crate) fn new(turns: impl IntoIterator<Item = (Planner, f64)>) -> Self {
        let mut slices: Vec<Slice<Planner>> = Vec::new();
        for (planner, seconds) in turns.into_iter().filter(|(_, seconds)| *seconds > 0.0) {
            match slices.last_mut() {
                Some(last) if last.planner == planner => last.seconds += seconds,
                _ => slices.push(Slice { planner, seconds }),
            }
        }
        Self { slices }
    }

    /// One slice of the same length for each planner.
    pub(crate) fn equal(planners: &[Planner], limit: f64) -> Self {
        Self::new(planners.iter().map(|planner| (planner.clone(), limit / planners.len() as f64)))
    }

    /// As many of the turns as fit the limit. They must not run out before it is reached.
    pub(crate) fn up_to(limit: f64, turns: impl IntoIterator<Item = (Planner, f64)>) -> Self {
        Self::new(turns.into_iter().scan(limit, |left, (planner, seconds)| {
            let seconds = seconds.min(*left);
            (*left > limit * ROUNDING).then(|| {
                *left -= seconds;
                (planner, seconds)
            })
        }))
    }

    /// The same time for each planner, in one slice each.
    #[must_use]
    pub fn merged(&self) -> Self {
        let mut slices: Vec<Slice<Planner>> = Vec::new();
        for slice in &self.slices {
            match slices.iter_mut().find(|earlier| earlier.planner == slice.planner) {
                Some(earlier) => earlier.seconds += slice.seconds,
                None => slices.push(slice.clone()),
            }
        }
        Self { slices }
    }

    /// The same proportions in so many seconds.
    pub(crate) fn stretched(&self, seconds: f64) -> Self {
        let factor = seconds / self.seconds();
        Self::new(self.slices.iter().map(|slice| (slice.planner.clone(), slice.seconds * factor)))
    }

    /// The time of all slices together.
    pub fn seconds(&self) -> f64 {
        self.slices.iter().map(|slice| slice.seconds).sum()
    }
}

impl Schedule<usize> {
    pub(crate) fn named(&self, planners: &[String]) -> Schedule {
        Schedule::new(
            self.slices.iter().map(|slice| (planners[slice.planner].clone(), slice.seconds)),
        )
    }
}
